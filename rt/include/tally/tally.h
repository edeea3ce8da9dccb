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

/* Adds a sample to the count, least, most, mean and deviation of Name on this call path. */
#define TALLY_VALUE(Name, Sample) TALLY_WITH_PLACE_(Name, tally_value_(Name, Sample, &tally_here_))

/* Describes the run. A later note replaces an earlier one with the same key. */
TALLY_API_ void tally_note(const char *Key, const char *Value) TALLY_OR_NOTHING_;
/* Names the calling thread in reports. The kernel's name for it stays as it is. */
TALLY_API_ void tally_name_thread(const char *Name) TALLY_OR_NOTHING_;

/* No thread's time is recorded from a pause to the next resume. Calls are still counted. */
TALLY_API_ void tally_pause(void) TALLY_OR_NOTHING_;
TALLY_API_ void tally_resume(void) TALLY_OR_NOTHING_;
/* While a group is off, its members are counted, but their time stays with their callers. */
TALLY_API_ void tally_time_group(const char *Group, int IsOn) TALLY_OR_NOTHING_;

/* Puts a line, with printf's format and arguments, in the thread's ring of recent events. Strings
 * are copied, up to 255 bytes each. It takes no lock, and a signal handler may use it. */
#define TALLY_LOG(...) TALLY_CALL_(tally_log_(__VA_ARGS__))
/* The same, now and at the end of the scope. What the thread logs in between is indented. */
#define TALLY_MARK(...) TALLY_SCOPED_(tally_mark_end_, tally_mark_begin_(__VA_ARGS__))
/* Prints the last Count events of all threads on standard error. A signal handler may call it. */
TALLY_API_ void tally_print_events(int Count) TALLY_OR_NOTHING_;

/* Records the process's resident pages, its headroom and its allocator's view, as of now. */
TALLY_API_ void tally_sample_memory(void) TALLY_OR_NOTHING_;

TALLY_DECLARATIONS_END_

#endif
