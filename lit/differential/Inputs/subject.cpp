// Calls of every kind, with the C and C++ libraries, for callgrind and Tally to count.

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct Term {
  virtual ~Term() = default;
  virtual double value() const = 0;
};

struct Number : Term {
  explicit Number(int Held) : Held(Held) {}
  double value() const override {
    if (Held % 97 == 0)
      throw Held;
    return cbrt(Held);
  }
  int Held;
};

struct Sum : Term {
  Sum(Term *Left, Term *Right) : Left(Left), Right(Right) {}
  ~Sum() override {
    delete Left;
    delete Right;
  }
  double value() const override { return Left->value() + Right->value(); }
  Term *Left, *Right;
};

static Term *grow(int First, int Count) {
  if (Count == 1)
    return new Number(First);
  return new Sum(grow(First, Count / 2), grow(First + Count / 2, Count - Count / 2));
}

static int compare(const void *Left, const void *Right) {
  return strcmp(static_cast<const char *>(Left), static_cast<const char *>(Right));
}

int main() {
  static char Texts[400][32];
  int Count = 0;
  for (char *Text : Texts) {
    Term *Tree = grow(++Count, 9);
    try {
      snprintf(Text, sizeof(Texts[0]), "%f", Tree->value());
    } catch (int) {
      memset(Text, 'x', Count % 30);
    }
    delete Tree;
  }
  qsort(Texts, Count, sizeof(Texts[0]), compare);
  puts(Texts[Count / 2]);
}
