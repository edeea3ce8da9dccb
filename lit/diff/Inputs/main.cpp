// With NEW, it makes more calls, a virtual call for a direct one, and sleeps; one function comes
// and one goes. Its lines move too.

#include "../../Inputs/subject.h"

#include <cstdlib>

#ifdef NEW
#line 500
constexpr bool IsNew = true;
#else
constexpr bool IsNew = false;
#endif

struct Shape {
  __attribute__((noinline)) virtual void draw() { WORK(); }
};

static void *volatile Block;

extern "C" void first();
extern "C" void second();
KEPT void grows() { Block = std::malloc(100); }
KEPT void comes() { WORK(); }
KEPT void goes() { WORK(); }
KEPT void waits() { SLEEP_MS(IsNew ? 1000 : 1); }

KEPT void paint(Shape *volatile One) {
  REPEAT(30) IsNew ? One->draw() : One->Shape::draw();
  WORK();
}

int main(int Count, char ** /*Arguments*/) {
  Shape One;
  paint(&One);
  first();
  second();
  REPEAT(IsNew ? 1100 : 1000) grows();
  IsNew ? comes() : goes();
  if (Count > 1)
    waits();
}
