// Draws a scene on two threads and counts the covered pixels.
//
// Each pixel asks every shape whether it is inside. The report shows that the few stars cost more
// than all the other shapes together.

#include <cmath>
#include <cstdio>
#include <memory>
#include <pthread.h>
#include <thread>
#include <vector>

struct Point {
  double X;
  double Y;
};

struct Shape {
  virtual ~Shape() = default;
  /// The point is relative to the shape's centre.
  virtual bool contains(Point P) const = 0;
  Point Centre{};
};

struct Circle : Shape {
  bool contains(Point P) const override { return P.X * P.X + P.Y * P.Y < 900; }
};

struct Square : Shape {
  bool contains(Point P) const override { return std::fabs(P.X) < 25 && std::fabs(P.Y) < 25; }
};

struct Star : Shape {
  bool contains(Point P) const override {
    return std::hypot(P.X, P.Y) < 40 + 20 * std::cos(5 * std::atan2(P.Y, P.X));
  }
};

using Scene = std::vector<std::unique_ptr<Shape>>;

constexpr int Size = 1400;

template <typename Kind> void scatter(Scene &Shapes, int Count) {
  for (int I = 0; I < Count; ++I) {
    const int Place = static_cast<int>(Shapes.size()) + 1;
    Shapes.push_back(std::make_unique<Kind>());
    Shapes.back()->Centre = {double(Place * 317 % Size), double(Place * 541 % Size)};
  }
}

[[gnu::noinline]] int drawRow(const Scene &Shapes, int Y) {
  int Covered = 0;
  for (int X = 0; X < Size; ++X)
    for (const std::unique_ptr<Shape> &Item : Shapes)
      if (Item->contains({X - Item->Centre.X, Y - Item->Centre.Y})) {
        ++Covered;
        break;
      }
  return Covered;
}

[[gnu::noinline]] void drawHalf(const Scene &Shapes, const char *Name, int Top, int &Covered) {
  pthread_setname_np(pthread_self(), Name);
  for (int Y = Top; Y < Top + Size / 2; ++Y)
    Covered += drawRow(Shapes, Y);
}

int main() {
  Scene Shapes;
  scatter<Circle>(Shapes, 12);
  scatter<Square>(Shapes, 8);
  scatter<Star>(Shapes, 4);

  int Upper = 0;
  int Lower = 0;
  std::thread Helper([&] { drawHalf(Shapes, "lower", Size / 2, Lower); });
  drawHalf(Shapes, "upper", 0, Upper);
  Helper.join();
  std::printf("%d of %d pixels are covered\n", Upper + Lower, Size * Size);
}
