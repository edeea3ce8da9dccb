// An inline function that each file compiles in its own way.

#include "../../Inputs/subject.h"

KEPT void leaf();
KEPT void other();
KEPT void twinA();
KEPT void twinB();

inline void folded() { leaf(); }

KEPT inline void shared() {
  folded();
  WORK();
}
