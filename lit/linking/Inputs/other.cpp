// See main.cpp.

#include "shared.h"

KEPT void leaf() { WORK(); }
KEPT void other() { shared(); }
KEPT void twinA() { WORK(); }
KEPT void twinB() { WORK(); }
KEPT void neverCalled() { shared(); }
