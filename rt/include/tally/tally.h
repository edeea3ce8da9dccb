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

/* TALLY_REGION(Name) or TALLY_REGION(Name, "group,group") times the rest of its scope. A name is
 * any C string, and is copied; a literal is quickest. */
#define TALLY_REGION(...) TALLY_REGION_(TALLY_UNIQUE_(tally_place_), __VA_ARGS__, "", 0)
/* The same, up to the thread's next end of that name, which may be in another function. */
#define TALLY_BEGIN(...) TALLY_BEGIN_(__VA_ARGS__, "", 0)
#define TALLY_END(Name) TALLY_STATEMENT_(Name, "", tally_end_, Name)

/* Before a function, puts it in these groups rather than in its library's. */
#define TALLY_GROUP(Groups) TALLY_GROUP_(Groups)

/* Adds a sample to the count, least, most, mean and deviation of Name on this call path. */
#define TALLY_VALUE(Name, Sample)                                                                  \
  TALLY_STATEMENT_(Name, "", tally_value_, Name, TALLY_DOUBLE_(Sample))

/* Describes the run. A later note replaces an earlier one with the same key. */
TALLY_API_ void tally_note(const char *Key, const char *Value) TALLY_OR_NOTHING_;
/* Names the calling thread in reports. The kernel's name for it stays as it is. */
TALLY_API_ void tally_name_thread(const char *Name) TALLY_OR_NOTHING_;

/* No thread's time is recorded from a pause to the next resume. Calls are still counted. */
TALLY_API_ void tally_pause(void) TALLY_OR_NOTHING_;
TALLY_API_ void tally_resume(void) TALLY_OR_NOTHING_;
/* While a group is off, its members are counted, but their time stays with their callers. */
TALLY_API_ void tally_time_group(const char *Group, int IsOn) TALLY_OR_NOTHING_;

/* NOLINTBEGIN(readability-identifier-naming) */
struct tally_figures {
  uint64_t calls;
  uint64_t self_ns;
  uint64_t total_ns;
  int estimated;
};
/* NOLINTEND(readability-identifier-naming) */
/* Adds up a function or region over all threads, open calls included. Gives 0 if none has run. */
TALLY_API_ int tally_read(const char *Name, struct tally_figures *Figures) TALLY_OR_ZERO_;
/* Prints the tables that TALLY_PRINT names, or else the timers, on standard error. */
TALLY_API_ void tally_print(void) TALLY_OR_NOTHING_;

/* Notes all figures so far, open calls included, for `tally report --from Name` and `--to Name`. */
TALLY_API_ void tally_snapshot(const char *Name) TALLY_OR_NOTHING_;
/* Starts all threads' figures again from zero. */
TALLY_API_ void tally_reset(void) TALLY_OR_NOTHING_;

/* Puts a line, with printf's format and arguments, in the thread's ring of recent events. Strings
 * are copied, up to 255 bytes each. It takes no lock, and a signal handler may use it. */
#define TALLY_LOG(...) TALLY_CALL_(tally_log_(__VA_ARGS__))
/* The same, now and at the end of the scope. What the thread logs in between is indented. */
#define TALLY_MARK(...) TALLY_SCOPED_(int, tally_mark_end_, tally_mark_begin_(__VA_ARGS__))
/* Prints the last Count events of all threads on standard error. A signal handler may call it. */
TALLY_API_ void tally_print_events(int Count) TALLY_OR_NOTHING_;

/* Records the process's resident pages, its headroom and its allocator's view, as of now. */
TALLY_API_ void tally_sample_memory(void) TALLY_OR_NOTHING_;

TALLY_DECLARATIONS_END_

#endif
