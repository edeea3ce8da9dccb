// A query engine's expression evaluator: a dozen classes that call each other through one virtual
// function, over the rows of a table.

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>
#include <functional>
#include <memory>
#include <random>
#include <vector>

using Value = unsigned long;
using Row = std::array<Value, 8>;

struct Expression {
  virtual ~Expression() = default;
  virtual Value evaluate(const Row &Cells) const = 0;
};
using Tree = std::unique_ptr<Expression>;

struct Column final : Expression {
  explicit Column(size_t Index) : Index(Index) {}
  Value evaluate(const Row &Cells) const override { return Cells[Index]; }
  size_t Index;
};

struct Literal final : Expression {
  explicit Literal(Value Number) : Number(Number) {}
  Value evaluate(const Row & /*Cells*/) const override { return Number; }
  Value Number;
};

template <typename Operation> struct Binary final : Expression {
  Binary(Tree Left, Tree Right) : Left(std::move(Left)), Right(std::move(Right)) {}
  Value evaluate(const Row &Cells) const override {
    Value First = Left->evaluate(Cells);
    return Operation()(First, Right->evaluate(Cells));
  }
  Tree Left, Right;
};

struct Least {
  Value operator()(Value A, Value B) const { return std::min(A, B); }
};
struct Remainder {
  Value operator()(Value A, Value B) const { return A % (B | 1); }
};

struct Choice final : Expression {
  Value evaluate(const Row &Cells) const override {
    return (Test->evaluate(Cells) % 2 != 0 ? Then : Else)->evaluate(Cells);
  }
  Tree Test, Then, Else;
};

struct Sum final : Expression {
  Value evaluate(const Row &Cells) const override {
    Value Total = 0;
    for (const Tree &Term : Terms)
      Total += Term->evaluate(Cells);
    return Total;
  }
  std::vector<Tree> Terms;
};

static Tree makeTree(std::minstd_rand &Random, int Depth);

template <typename Operation> static Tree makeBinary(std::minstd_rand &Random, int Depth) {
  Tree Left = makeTree(Random, Depth);
  return std::make_unique<Binary<Operation>>(std::move(Left), makeTree(Random, Depth));
}

static Tree makeChoice(std::minstd_rand &Random, int Depth) {
  auto Made = std::make_unique<Choice>();
  for (Tree *Part : {&Made->Test, &Made->Then, &Made->Else})
    *Part = makeTree(Random, Depth);
  return Made;
}

static Tree makeSum(std::minstd_rand &Random, int Depth) {
  auto Made = std::make_unique<Sum>();
  for (auto Left = 2 + (Random() % 3); Left != 0; --Left)
    Made->Terms.push_back(makeTree(Random, Depth));
  return Made;
}

static Tree makeTree(std::minstd_rand &Random, int Depth) {
  static constexpr std::array Makers = {makeBinary<std::plus<>>,
                                        makeBinary<std::minus<>>,
                                        makeBinary<std::multiplies<>>,
                                        makeBinary<std::bit_xor<>>,
                                        makeBinary<std::less<>>,
                                        makeBinary<std::equal_to<>>,
                                        makeBinary<Least>,
                                        makeBinary<Remainder>,
                                        makeChoice,
                                        makeSum};
  if (Depth != 0 && Random() % 4 != 0)
    return Makers[Random() % Makers.size()](Random, Depth - 1);
  if (Random() % 3 == 0)
    return std::make_unique<Literal>(Random() % 100);
  return std::make_unique<Column>(Random() % Row().size());
}

int main(int Count, char **Arguments) {
  int Rounds = Count > 1 ? std::atoi(Arguments[1]) : 100;
  std::minstd_rand Random(1);
  std::vector<Row> Table(64);
  for (Row &Cells : Table)
    std::generate(Cells.begin(), Cells.end(), [&] { return Random() % 1000; });
  std::vector<Tree> Queries(500);
  for (Tree &Query : Queries)
    Query = makeTree(Random, 6);
  Value Total = 0;
  for (int Round = 0; Round < Rounds; ++Round)
    for (const Row &Cells : Table)
      for (const Tree &Query : Queries)
        Total += Query->evaluate(Cells);
  std::printf("%lu\n", Total);
}
