// A path tracer in which shapes, materials and textures are all behind virtual calls.

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <memory>
#include <random>
#include <vector>

namespace {

struct Vec {
  double X, Y, Z;
  Vec operator+(Vec O) const { return {X + O.X, Y + O.Y, Z + O.Z}; }
  Vec operator-(Vec O) const { return {X - O.X, Y - O.Y, Z - O.Z}; }
  Vec operator*(double S) const { return {X * S, Y * S, Z * S}; }
  double dot(Vec O) const { return (X * O.X) + (Y * O.Y) + (Z * O.Z); }
  Vec unit() const { return *this * (1 / std::sqrt(dot(*this))); }
};
struct Ray {
  Vec From, Along;
};

std::minstd_rand Random(1);
double noise() { return (static_cast<double>(Random() % 2001) / 1000) - 1; }

} // namespace

struct Material {
  virtual ~Material() = default;
  virtual Vec scatter(Vec In, Vec Normal) const = 0;
  virtual double albedo(Vec /*At*/) const { return 0.8; }
};
struct Matte : Material {
  Vec scatter(Vec /*In*/, Vec Normal) const override {
    return (Normal * 1.8 + Vec{noise(), noise(), noise()}).unit();
  }
};
struct Chequered : Matte {
  double albedo(Vec At) const override { return std::sin(At.X) * std::sin(At.Z) > 0 ? 0.9 : 0.2; }
};
struct Mirror : Material {
  Vec scatter(Vec In, Vec Normal) const override { return In - Normal * (2 * In.dot(Normal)); }
};

struct Hit {
  double Distance = 1e30;
  Vec Normal = {};
  const Material *Surface = nullptr;
};

struct Shape {
  virtual ~Shape() = default;
  virtual void intersect(const Ray &Beam, Hit &Nearest) const = 0;
  Vec Centre = {};
  double Radius = 0;
  const Material *Surface = nullptr;
};
using Shapes = std::vector<std::unique_ptr<Shape>>;

struct Sphere : Shape {
  void intersect(const Ray &Beam, Hit &Nearest) const override {
    Vec To = Centre - Beam.From;
    double Middle = To.dot(Beam.Along);
    double Square = (Middle * Middle) - To.dot(To) + (Radius * Radius);
    double Distance = Square > 0 ? Middle - std::sqrt(Square) : 0;
    if (Distance > 1e-6 && Distance < Nearest.Distance)
      Nearest = {Distance, (Beam.Along * Distance - To).unit(), Surface};
  }
};
struct Disc : Shape {
  void intersect(const Ray &Beam, Hit &Nearest) const override {
    double Distance = (Centre.Y - Beam.From.Y) / Beam.Along.Y;
    Vec Off = Beam.From + Beam.Along * Distance - Centre;
    if (Distance > 1e-6 && Distance < Nearest.Distance && Off.dot(Off) < Radius * Radius)
      Nearest = {Distance, {0, Beam.Along.Y < 0 ? 1.0 : -1.0, 0}, Surface};
  }
};
struct Panel : Shape {
  void intersect(const Ray &Beam, Hit &Nearest) const override {
    double Distance = (Centre.Z - Beam.From.Z) / Beam.Along.Z;
    Vec Off = Beam.From + Beam.Along * Distance - Centre;
    if (Distance > 1e-6 && Distance < Nearest.Distance &&
        std::abs(Off.X) + std::abs(Off.Y) < Radius)
      Nearest = {Distance, {0, 0, Beam.Along.Z < 0 ? 1.0 : -1.0}, Surface};
  }
};

/// A node of a hierarchy of bounding spheres.
struct Group : Shape {
  Group(Shapes::iterator First, Shapes::iterator Last, bool AlongX) {
    std::sort(First, Last, [&](const auto &A, const auto &B) {
      return AlongX ? A->Centre.X < B->Centre.X : A->Centre.Z < B->Centre.Z;
    });
    if (Last - First <= 4) {
      std::move(First, Last, std::back_inserter(Parts));
    } else {
      auto Middle = First + ((Last - First) / 2);
      Parts.push_back(std::make_unique<Group>(First, Middle, !AlongX));
      Parts.push_back(std::make_unique<Group>(Middle, Last, !AlongX));
    }
    Centre = (Parts.front()->Centre + Parts.back()->Centre) * 0.5;
    for (const auto &Part : Parts) {
      Vec Off = Part->Centre - Centre;
      Radius = std::max(Radius, std::sqrt(Off.dot(Off)) + Part->Radius);
    }
  }
  void intersect(const Ray &Beam, Hit &Nearest) const override {
    Vec To = Centre - Beam.From;
    double Middle = To.dot(Beam.Along);
    if (To.dot(To) - (Middle * Middle) > Radius * Radius || Middle + Radius < 0 ||
        Middle - Radius > Nearest.Distance)
      return;
    for (const auto &Part : Parts)
      Part->intersect(Beam, Nearest);
  }
  Shapes Parts;
};

static double trace(const Shapes &World, Ray Beam, int Bounces) {
  Hit Nearest;
  for (const auto &Thing : World)
    Thing->intersect(Beam, Nearest);
  if (!Nearest.Surface || Bounces == 0)
    return Nearest.Surface ? 0 : 0.6 + (0.4 * Beam.Along.Y);
  Vec At = Beam.From + Beam.Along * Nearest.Distance;
  Ray Next = {At, Nearest.Surface->scatter(Beam.Along, Nearest.Normal)};
  return Nearest.Surface->albedo(At) * trace(World, Next, Bounces - 1);
}

static std::unique_ptr<Shape> makeShape(size_t Kind) {
  if (Kind == 0)
    return std::make_unique<Sphere>();
  if (Kind == 1)
    return std::make_unique<Disc>();
  return std::make_unique<Panel>();
}

int main(int Count, char **Arguments) {
  int Rounds = Count > 1 ? std::atoi(Arguments[1]) : 100;
  const Matte Plain;
  const Chequered Board;
  const Mirror Shiny;
  const Material *Materials[] = {&Plain, &Board, &Shiny};
  Shapes Things;
  for (int I = 0; I < 500; ++I) {
    Shape &Thing = *Things.emplace_back(makeShape(Random() % 3));
    Thing.Centre = {15 * noise(), 1.5 + noise(), 20 + (15 * noise())};
    Thing.Radius = 0.5 + (0.2 * noise());
    Thing.Surface = Materials[Random() % 3];
  }
  Shapes World;
  World.push_back(std::make_unique<Group>(Things.begin(), Things.end(), true));
  Shape &Ground = *World.emplace_back(makeShape(1));
  Ground.Radius = 100;
  Ground.Surface = &Board;

  double Light = 0;
  for (int Round = 0; Round < Rounds; ++Round)
    for (int Row = 0; Row < 80; ++Row)
      for (int Column = 0; Column < 100; ++Column) {
        Vec Along = {Column - 50 + noise(), Row - 65 + noise(), 90};
        Light += trace(World, {{0, 6, 0}, Along.unit()}, 5);
      }
  std::printf("%.6f\n", Light);
}
