/* Tally's public header, for C99 and C++. A program needs nothing from it to be profiled.
 *
 * It works with or without probes; link with -ltally. With TALLY_DISABLE defined it makes no code
 * and needs no library, and the macros do not evaluate their arguments. */

#ifndef TALLY_TALLY_H
#define TALLY_TALLY_H

#include "detail.h"

#define TALLY_VERSION_MAJOR 0
#define TALLY_VERSION_MINOR 1

TALLY_DECLARATIONS_BEGIN_

/* Records the process's resident pages, its headroom and its allocator's view, as of now. */
TALLY_API_ void tally_sample_memory(void) TALLY_OR_NOTHING_;

TALLY_DECLARATIONS_END_

#endif
