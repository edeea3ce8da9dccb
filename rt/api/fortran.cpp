// The procedures of the Fortran module, rt/include/tally.f90, in terms of the C interface.

#include "rt/format/regions.h"
#include "rt/include/tally/tally.h"

#include <algorithm>

namespace tally::rt {

/// How every compiler's CFI_cdesc_t starts. An argument that is left out is null.
struct FortranString {
  const char *Chars;
  size_t Size;
};

namespace {

/// Without the blanks that pad it. It has room to spare, so the C interface decides where to cut.
template <size_t Room = 2 * layout::MaxNameBytes> class CString {
public:
  explicit CString(const FortranString *Text) {
    size_t Size = Text ? Text->Size : 0;
    while (Size != 0 && Text->Chars[Size - 1] == ' ')
      --Size;
    Size = std::min(Size, Room);
    if (Size != 0)
      std::copy_n(Text->Chars, Size, Chars);
    Chars[Size] = 0;
  }
  operator const char *() const { return Chars; }

private:
  char Chars[Room + 1];
};

tally_place_ UnknownPlace = {0, 0, "", 0, 0};

} // namespace

#pragma GCC visibility push(default)
// NOLINTBEGIN(readability-identifier-naming, bugprone-reserved-identifier)
extern "C" {

/// The pass fills in Place.
void __tally_fortran_begin(const FortranString *Name, const FortranString *Groups,
                           tally_place_ *Place) {
  tally_begin_(CString(Name), CString(Groups), Place ? Place : &UnknownPlace);
}
void __tally_fortran_end(const FortranString *Name) { tally_end_(CString(Name), nullptr); }
void __tally_fortran_value(const FortranString *Name, double Sample) {
  tally_value_(CString(Name), Sample, nullptr);
}
void __tally_fortran_note(const FortranString *Key, const FortranString *Value) {
  tally_note(CString(Key), CString<4096>(Value));
}
void __tally_fortran_name_thread(const FortranString *Name) { tally_name_thread(CString(Name)); }
void __tally_fortran_pause() { tally_pause(); }
void __tally_fortran_resume() { tally_resume(); }
void __tally_fortran_snapshot(const FortranString *Name) { tally_snapshot(CString(Name)); }
void __tally_fortran_reset() { tally_reset(); }
void __tally_fortran_print() { tally_print(); }
void __tally_fortran_log(const FortranString *Text) {
  tally_log_("%s", static_cast<const char *>(CString(Text)));
}

} // extern "C"
// NOLINTEND(readability-identifier-naming, bugprone-reserved-identifier)
#pragma GCC visibility pop

} // namespace tally::rt
