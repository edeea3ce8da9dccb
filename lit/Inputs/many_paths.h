// level12() makes 4,096 calls of leaf(), each on a call path of its own.

#ifndef TALLY_LIT_MANY_PATHS_H
#define TALLY_LIT_MANY_PATHS_H

#include "subject.h"

KEPT void leaf(void);

#define LEVEL(Name, Below)                                                                         \
  KEPT void Name##Left(void) { Below(), WORK(); }                                                  \
  KEPT void Name##Right(void) { Below(), WORK(); }                                                 \
  KEPT void Name(void) { Name##Left(), Name##Right(), WORK(); }
#define FOUR_LEVELS(Name, Below)                                                                   \
  LEVEL(Name##a, Below) LEVEL(Name##b, Name##a) LEVEL(Name##c, Name##b) LEVEL(Name, Name##c)

FOUR_LEVELS(level4, leaf)
FOUR_LEVELS(level8, level4)
FOUR_LEVELS(level12, level8)

#endif
