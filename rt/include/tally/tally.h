/* Tally's public header, for C99 and C++. A program needs nothing from it to be profiled.
 *
 * It works with or without probes; link with -ltally. With TALLY_DISABLE defined it makes no code
 * and needs no library, and the macros do not evaluate their arguments.
 *
 * A name is any C string, and is copied; a literal is quickest. Any thread may use all of this, and
 * a signal handler all but tally_read, tally_print and tally_sample_memory. */

#ifndef TALLY_TALLY_H
#define TALLY_TALLY_H

#include "detail.h"

#define TALLY_VERSION_MAJOR 0
#define TALLY_VERSION_MINOR 1

TALLY_C_BEGIN_

/* ---- Regions and groups ---- */

/* TALLY_REGION("halo") or TALLY_REGION("halo", "mpi,comm") times the rest of its scope. */
#define TALLY_REGION(...) TALLY_REGION_(__VA_ARGS__, "", 0)
/* The same, up to the thread's next end of that name, which may be in another function. */
#define TALLY_BEGIN(...) TALLY_BEGIN_(__VA_ARGS__, "", 0)
#define TALLY_END(Name) TALLY_END_(Name)
/* TALLY_GROUP("io,disk") before a function puts it in these groups rather than in its library's. */
#define TALLY_GROUP(Groups) TALLY_GROUP_(Groups)
/* While a group is off, its members are counted, but their time stays with their callers. */
TALLY_API_ void tally_time_group(const char *Group, int IsOn);

/* ---- Values and notes ---- */

/* Adds a number to the count, minimum, maximum, mean and deviation of Name on this call path. */
#define TALLY_VALUE(Name, Number) TALLY_VALUE_(Name, Number)
/* Describes the run. A later note replaces an earlier one with the same key. */
TALLY_API_ void tally_note(const char *Key, const char *Value);
/* Names the calling thread in reports. The kernel's name for it stays as it is. */
TALLY_API_ void tally_name_thread(const char *Name);
/* Records the process's resident pages, its headroom and its allocator's view, as of now. */
TALLY_API_ void tally_sample_memory(void);

/* ---- Pools ---- */

/* Under TALLY_HEAP=1 these count the blocks of the program's own allocator as malloc's are counted.
 * TALLY_FREED comes before the block can be given out again. A null address is ignored. */
#define TALLY_ALLOCATED(Address, Size) TALLY_ALLOCATED_(Address, Size)
#define TALLY_FREED(Address) TALLY_CALL_(tally_freed_(Address))

/* ---- Control, of all threads at once ---- */

/* No time is recorded from a pause to the next resume. Calls are still counted. */
TALLY_API_ void tally_pause(void);
TALLY_API_ void tally_resume(void);
/* Starts all figures again from zero. */
TALLY_API_ void tally_reset(void);
/* Notes all figures so far, open calls included, for `tally report --from Name` and `--to Name`. */
TALLY_API_ void tally_snapshot(const char *Name);
/* Prints the tables that TALLY_PRINT names, or else the timers and values, on standard error. */
TALLY_API_ void tally_print(void);

struct tally_figures {
  uint64_t calls;
  uint64_t self_ns;
  uint64_t total_ns;
  int estimated; /* whether either time is; counts never are */
};
/* Adds up a function or region, open calls included. If none has run, it gives 0 and zeros. */
TALLY_API_ int tally_read(const char *Name, struct tally_figures *Figures);

/* ---- The flight recorder ---- */

/* TALLY_LOG("row %d of %s", N, Table) puts a line in the thread's ring of recent events. Formatting
 * is left to the reader, and strings are copied, up to 255 bytes each. */
#define TALLY_LOG(...) TALLY_LOG_(__VA_ARGS__)
/* The same, now and at the end of the scope. What the thread logs in between is indented. */
#define TALLY_MARK(...) TALLY_MARK_(__VA_ARGS__)
/* Prints the last Count events of all threads on standard error. */
TALLY_API_ void tally_print_events(int Count);

TALLY_C_END_

#ifdef TALLY_DISABLE
#include "disabled.h"
#endif

#endif
