/* Tally's public header. A program needs nothing from it to be profiled. */

#ifndef TALLY_TALLY_H
#define TALLY_TALLY_H

#define TALLY_VERSION_MAJOR 0
#define TALLY_VERSION_MINOR 1

#ifdef __cplusplus
extern "C" {
#endif

/* Records the process's resident pages, its headroom and its allocator's view, as of now. */
void tally_sample_memory(void);

#ifdef __cplusplus
}
#endif

#endif
