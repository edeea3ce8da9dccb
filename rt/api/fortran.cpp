// The procedures of the Fortran module, rt/include/tally.f90, in terms of the C interface.
//
// Every argument comes by its address, which is null if it is left out. The lengths of the strings
// follow the last argument.

#include "rt/format/regions.h"
#include "rt/include/tally/tally.h"

#include <algorithm>
#include <climits>

namespace tally::rt {
namespace {

/// Without the blanks that pad it. It has room to spare, so the C interface decides where to cut.
template <size_t Room = 2 * layout::MaxNameBytes> class CString {
public:
  CString(const char *Text, uint32_t Length) {
    size_t Size = Text ? Length : 0;
    while (Size != 0 && Text[Size - 1] == ' ')
      --Size;
    Size = std::min(Size, Room);
    if (Size != 0)
      std::copy_n(Text, Size, Chars);
    Chars[Size] = 0;
  }
  operator const char *() const { return Chars; }

private:
  char Chars[Room + 1];
};

template <typename Value> void giveIfAsked(Value *To, Value Figure) {
  if (To)
    *To = Figure;
}

tally_place_ UnknownPlace = {0, 0, "", 0, 0};

} // namespace

/// Some compilers pass 32 bits and others 64, of which these are the low ones.
using Length = uint32_t;

#define TALLY_OTHER_NAME(Name, Ending, ...)                                                        \
  extern "C" [[gnu::visibility("default"),                                                         \
               gnu::alias("tally_fortran_" #Name)]] void tally_fortran_##Name##Ending(__VA_ARGS__)

// Compilers add an underscore to the name, unless they are told to add none or two.
#define TALLY_PROCEDURE(Name, ...)                                                                 \
  TALLY_OTHER_NAME(Name, _, __VA_ARGS__);                                                          \
  TALLY_OTHER_NAME(Name, __, __VA_ARGS__);                                                         \
  extern "C" [[gnu::visibility("default")]] void tally_fortran_##Name(__VA_ARGS__)

// The pass fills in Place.
TALLY_PROCEDURE(begin, const char *Name, const char *Groups, tally_place_ *Place, Length NameSize,
                Length GroupsSize) {
  tally_begin_(CString(Name, NameSize), CString(Groups, GroupsSize), Place ? Place : &UnknownPlace);
}
TALLY_PROCEDURE(end, const char *Name, Length Size) { tally_end_(CString(Name, Size), nullptr); }
// A logical of any kind has its truth in its lowest bit.
TALLY_PROCEDURE(time_group, const char *Group, const uint8_t *IsOn, Length Size) {
  tally_time_group(CString(Group, Size), *IsOn & 1);
}
TALLY_PROCEDURE(time_group8, const char *Group, const uint8_t *IsOn, Length Size) {
  tally_fortran_time_group(Group, IsOn, Size);
}
TALLY_PROCEDURE(value, const char *Name, const double *Sample, Length Size) {
  tally_value_(CString(Name, Size), *Sample, nullptr);
}
TALLY_PROCEDURE(note, const char *Key, const char *Value, Length KeySize, Length ValueSize) {
  tally_note(CString(Key, KeySize), CString<4096>(Value, ValueSize));
}
TALLY_PROCEDURE(name_thread, const char *Name, Length Size) {
  tally_name_thread(CString(Name, Size));
}
TALLY_PROCEDURE(sample_memory, void) { tally_sample_memory(); }
TALLY_PROCEDURE(pause, void) { tally_pause(); }
TALLY_PROCEDURE(resume, void) { tally_resume(); }
TALLY_PROCEDURE(snapshot, const char *Name, Length Size) { tally_snapshot(CString(Name, Size)); }
TALLY_PROCEDURE(reset, void) { tally_reset(); }
TALLY_PROCEDURE(print, void) { tally_print(); }
TALLY_PROCEDURE(read, const char *Name, uint64_t *Calls, uint64_t *SelfNs, uint64_t *TotalNs,
                int *IsEstimated, Length Size) {
  tally_figures Sum;
  tally_read(CString(Name, Size), &Sum);
  giveIfAsked(Calls, Sum.calls);
  giveIfAsked(SelfNs, Sum.self_ns);
  giveIfAsked(TotalNs, Sum.total_ns);
  giveIfAsked(IsEstimated, Sum.estimated);
}
TALLY_PROCEDURE(log, const char *Text, Length Size) {
  tally_log_("%s", static_cast<const char *>(CString(Text, Size)));
}
TALLY_PROCEDURE(print_events, const int *Count) { tally_print_events(*Count); }
TALLY_PROCEDURE(print_events8, const int64_t *Count) {
  tally_print_events(static_cast<int>(std::clamp<int64_t>(*Count, INT_MIN, INT_MAX)));
}

} // namespace tally::rt
