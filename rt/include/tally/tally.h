/* Tally's public header. A program needs nothing from it to be profiled. */

#ifndef TALLY_TALLY_H
#define TALLY_TALLY_H

#define TALLY_VERSION_MAJOR 0
#define TALLY_VERSION_MINOR 1

#endif
