// Adds up a day's orders from a price list. It is slower than it should be: the tutorial finds why.

#include <cstdio>
#include <map>
#include <vector>

using PriceList = std::map<int, long>;

struct Order {
  int Product;
  int Quantity;
};

constexpr int Products = 500;
constexpr int Orders = 20000;

// Each function is kept out of line, as it would be in a program of several source files.
[[gnu::noinline]] PriceList loadPrices() {
  PriceList Prices;
  for (int Product = 0; Product < Products; ++Product)
    Prices[Product] = 100 + Product * 37 % 900;
  return Prices;
}

[[gnu::noinline]] std::vector<Order> loadOrders() {
  std::vector<Order> Day(Orders);
  for (int I = 0; I < Orders; ++I)
    Day[I] = {I * 7 % Products, 1 + I % 12};
  return Day;
}

[[gnu::noinline]] long priceOf(PriceList Prices, const Order &Item) {
  const long Cents = Prices.find(Item.Product)->second * Item.Quantity;
  return Item.Quantity >= 10 ? Cents * 9 / 10 : Cents;
}

[[gnu::noinline]] long revenue(const PriceList &Prices, const std::vector<Order> &Day) {
  long Cents = 0;
  for (const Order &Item : Day)
    Cents += priceOf(Prices, Item);
  return Cents;
}

int main() { std::printf("revenue: %ld cents\n", revenue(loadPrices(), loadOrders())); }
