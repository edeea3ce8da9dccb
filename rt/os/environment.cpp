// See environment.h.

#include "rt/os/environment.h"

#include "rt/os/system.h"

#include <unistd.h>

namespace tally::rt {
namespace {

/// For a probe that runs before libc has set `environ`, as one in .preinit_array does.
const char *const *readFirstEnvironment() {
  static const char *const None = nullptr;
  constexpr size_t Size = size_t{2} << 20;
  constexpr size_t MostEntries = size_t{1} << 16;
  auto *Entries = static_cast<const char **>(mapMemory((MostEntries * sizeof(char *)) + Size));
  if (!Entries)
    return &None;
  std::string_view Rest =
      readFile("/proc/self/environ", reinterpret_cast<char *>(Entries + MostEntries), Size - 1);
  for (size_t Count = 0; !Rest.empty() && Count + 1 < MostEntries; ++Count)
    Entries[Count] = takeUntil(Rest, 0).data();
  return Entries;
}

} // namespace

const char *const *environment() {
  static const char *const *First;
  if (environ)
    return environ;
  if (!First)
    First = readFirstEnvironment();
  return First;
}

std::string_view variable(std::string_view Name) {
  for (const char *const *Entry = environment(); *Entry && !Name.empty(); ++Entry) {
    size_t Same = 0;
    while (Same < Name.size() && (*Entry)[Same] == Name[Same])
      ++Same;
    if (Same == Name.size() && (*Entry)[Same] == '=')
      return viewOf(*Entry + Same + 1);
  }
  return {};
}

bool isUnderValgrind() {
  using namespace std::string_view_literals;
  return contains(variable("LD_PRELOAD"sv), "/vgpreload_core"sv);
}

} // namespace tally::rt
