// See hidden_position.h.

#include "rt/process/hidden_position.h"

#include "rt/format/preloading.h"
#include "rt/format/probes.h"
#include "rt/os/loaded_code.h"
#include "rt/os/system.h"
#include "rt/store/messages.h"

#include <sys/auxv.h>

namespace tally::rt {
namespace {

using namespace std::string_view_literals;

bool holdsPositionsNote(const char *Notes, size_t Bytes) {
  std::string_view Wanted(reinterpret_cast<const char *>(&PositionsNote), sizeof(ElfNote));
  for (size_t At = 0; At + Wanted.size() <= Bytes; At += alignof(ElfNote))
    if (same({Notes + At, Wanted.size()}, Wanted))
      return true;
  return false;
}

} // namespace

bool programHidesPosition() {
  const auto *First = reinterpret_cast<const ElfW(Phdr) *>(getauxval(AT_PHDR));
  const ElfW(Phdr) *End = First + getauxval(AT_PHNUM);
  // Only a program that the loader starts has this segment, which comes before the others.
  if (First == End || First->p_type != PT_PHDR)
    return false;
  LoadedObject Program = {true, {}, reinterpret_cast<uintptr_t>(First) - First->p_vaddr};
  bool HasPosition = false;
  for (const ElfW(Phdr) *Segment = First; Segment != End; ++Segment) {
    const auto *Start = reinterpret_cast<const char *>(Program.Bias + Segment->p_vaddr);
    if (Segment->p_type == PT_DYNAMIC)
      Program.Dynamic = reinterpret_cast<const ElfW(Dyn) *>(Start);
    else if (Segment->p_type == PT_NOTE)
      HasPosition |= holdsPositionsNote(Start, Segment->p_filesz);
  }
  return HasPosition && !findDefinition(Program, viewOf(TALLY_ABI_NAME(position)));
}

void warnOfHiddenPosition() {
  warn({"the link of this program has hidden a symbol that Tally needs; running without a "
        "profile"sv},
       {"give the version script to the wrapper itself, as in -Wl,--version-script=FILE"sv});
}

} // namespace tally::rt
