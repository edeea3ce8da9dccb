// A plugin whose function has the name NAME.

#include "../../Inputs/subject.h"

KEPT void NAME(void) { WORK(); }

void run(int Count) {
  REPEAT(Count) NAME();
  WORK();
}
