/* What the functions of <tally/tally.h> do under TALLY_DISABLE. They stay functions, so that
 * atexit(tally_print) still compiles. */

#ifndef TALLY_DISABLED_H
#define TALLY_DISABLED_H

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wunused-parameter"
TALLY_C_BEGIN_

TALLY_API_ void tally_time_group(const char *Group, int IsOn) {}
TALLY_API_ void tally_note(const char *Key, const char *Value) {}
TALLY_API_ void tally_name_thread(const char *Name) {}
TALLY_API_ void tally_sample_memory(void) {}
TALLY_API_ void tally_pause(void) {}
TALLY_API_ void tally_resume(void) {}
TALLY_API_ void tally_reset(void) {}
TALLY_API_ void tally_snapshot(const char *Name) {}
TALLY_API_ void tally_print(void) {}
TALLY_API_ void tally_print_events(int Count) {}
TALLY_API_ int tally_read(const char *Name, struct tally_figures *Figures) {
  if (Figures)
    __builtin_memset(Figures, 0, sizeof(*Figures));
  return 0;
}

TALLY_API_ void tally_begin_(const char *Name, const char *Groups, struct tally_place_ *Place) {}
TALLY_API_ void tally_end_(const char *Name, struct tally_place_ *Place) {}
TALLY_API_ uint64_t tally_begin_scope_(const char *Name, const char *Groups,
                                       struct tally_place_ *Place) {
  return 0;
}
TALLY_API_ void tally_end_scope_(const uint64_t *Token) {}
TALLY_API_ void tally_value_(const char *Name, double Sample, struct tally_place_ *Place) {}
TALLY_API_ void tally_allocated_(const void *Address, uint64_t Size, struct tally_place_ *Place) {}
TALLY_API_ void tally_freed_(const void *Address) {}
TALLY_API_ void tally_log_(const char *Format, ...) {}
TALLY_API_ int tally_mark_begin_(const char *Format, ...) { return 0; }
TALLY_API_ void tally_mark_end_(const int *Mark) {}

TALLY_C_END_
#pragma GCC diagnostic pop

#endif
