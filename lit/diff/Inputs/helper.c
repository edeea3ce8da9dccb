// Compiled under two folders, so that two static functions share a symbol and a file name.

#include "../../Inputs/subject.h"

#ifndef NAME
#define NAME first
#define CALLS 1
#endif

static KEPT void helper(void) { WORK(); }

KEPT void NAME(void) { REPEAT(CALLS) helper(); }
