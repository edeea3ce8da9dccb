// Functions of every shape that a pattern can tell apart. Each is called once.

#include "lib/helper.h"

volatile int Sink;

namespace geo {
struct Point {
  int X;
  [[gnu::noinline]] int operator[](int Index) const { return X + Index + Sink; }
};
[[gnu::noinline]] void scale(int By) { Sink = By; }
[[gnu::noinline]] void scale(const double *By) { Sink = static_cast<int>(*By); }
template <typename Kind> [[gnu::noinline]] Kind twice(Kind Value) { return Value + Value + Sink; }
} // namespace geo

[[gnu::noinline]] void draw(const geo::Point &Where) { Sink = Where.X; }
extern "C" [[gnu::noinline]] void leaf() { Sink = 1; }
extern "C" [[gnu::noinline]] void solve() {
  leaf();
  helper(&Sink);
}

int main() {
  const geo::Point Origin = {0};
  const double Half = 0.5;
  geo::scale(Origin[Sink]);
  geo::scale(&Half);
  Sink = geo::twice<int>(Sink);
  Sink = static_cast<int>(geo::twice<long>(Sink));
  draw(Origin);
  solve();
  return 0;
}
