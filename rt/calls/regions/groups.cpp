// See groups.h.

#include "rt/calls/regions/groups.h"

#include "rt/calls/regions/names.h"
#include "rt/format/group_names.h"
#include "rt/os/loaded_code.h"
#include "rt/store/messages.h"

namespace tally::rt {
namespace {

using namespace layout;
using namespace std::string_view_literals;

/// The hashes of the groups that are off, with zeros between them.
constexpr uint32_t MaxSwitchedOff = 256;
uint64_t SwitchedOff[MaxSwitchedOff];
uint32_t SwitchesUsed;

bool isOff(std::string_view Group) {
  uint64_t Hash = hashOfName(Group);
  for (uint32_t I = 0; I < load(SwitchesUsed); ++I)
    if (load(SwitchedOff[I]) == Hash)
      return true;
  return false;
}

bool addSwitchedOff(uint64_t Hash) {
  for (uint32_t I = 0; I < MaxSwitchedOff; ++I) {
    if (!replace(SwitchedOff[I], 0, Hash))
      continue;
    for (uint32_t Used = load(SwitchesUsed); Used <= I; Used = load(SwitchesUsed))
      replace(SwitchesUsed, Used, I + 1);
    return true;
  }
  return false;
}

const Text *nameOf(Thread &Me, const LoadedObject &Object) {
  return internText(Me,
                    baseName(Object.Path.empty() ? viewOf(TheHeader->Executable) : Object.Path));
}

} // namespace

const Text *libraryAt(Thread &Me, uintptr_t Address) {
  LoadedObject Object = findLoadedObject(Address);
  return Object.IsKnown ? nameOf(Me, Object) : nullptr;
}

void joinGroupsAt(Thread &Me, Function &Fn, uintptr_t Address) {
  Fn.Library = libraryAt(Me, Address);
  joinGroups(Fn);
}

void joinGroupsBySymbol(Thread &Me, Function &Fn, const Text *CallersLibrary) {
  Exporter Found = findExporter(viewOf(Fn.Symbol));
  if (Found.Object.IsKnown)
    Fn.Library = nameOf(Me, Found.Object);
  // What no library exports is in its caller's. The program's own libraries are always searched.
  else if (Found.SawAll || same(viewOf(CallersLibrary), baseName(viewOf(TheHeader->Executable))))
    Fn.Library = CallersLibrary;
  joinGroups(Fn);
}

void joinGroups(Function &Fn) {
  if (load(SwitchesUsed) == 0)
    return;
  bool IsOff = false;
  forEachGroup(viewOf(Fn.Groups), viewOf(Fn.Library),
               [&](std::string_view Group) { IsOff |= isOff(Group); });
  store(Fn.IsSwitchedOff, IsOff);
}

void switchGroup(std::string_view Group, bool IsOn) {
  Group = withoutSpaces(Group);
  uint64_t Hash = hashOfName(Group);
  if (IsOn) {
    for (uint64_t &Entry : SwitchedOff)
      if (load(Entry) == Hash)
        replace(Entry, Hash, 0);
  } else if (!isOff(Group) && !addSwitchedOff(Hash)) {
    static bool HasWarned;
    if (replace(HasWarned, false, true))
      warn({"256 groups are switched off already; '"sv, Group, "' stays timed"sv},
           {"use fewer groups"sv});
  }
  forEachFunction(joinGroups);
}

} // namespace tally::rt
