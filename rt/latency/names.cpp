// See names.h.

#include "rt/latency/names.h"

#include "rt/calls/functions.h"
#include "rt/calls/short_name.h"
#include "rt/store/arena.h"
#include "rt/store/messages.h"
#include "rt/store/sections.h"
#include "rt/store/settings.h"

namespace tally::rt {

using namespace layout;

LatencyNames *TheLatencyNames;

namespace {

using namespace std::string_view_literals;

/// The variable's value, for forked children. Servers write their title over the environment.
Buffer<4096> Value(nullptr);

/// Takes the next name off a list. A comma between brackets is part of the name.
std::string_view takeName(std::string_view &Rest) {
  size_t Length = 0;
  for (int Depth = 0; Length < Rest.size() && (Rest[Length] != ',' || Depth > 0); ++Length)
    Depth += Rest[Length] == '(' || Rest[Length] == '<'   ? 1
             : Rest[Length] == ')' || Rest[Length] == '>' ? -1
                                                          : 0;
  std::string_view Name(Rest.data(), Length);
  Rest = after(Rest, Length < Rest.size() ? Length + 1 : Length);
  return trimmed(Name);
}

/// Leaves out parameters and template arguments, so that a name means every overload and instance.
void addBareName(std::string_view Name, bool InLowerCase, ShortName &Out) {
  int Depth = 0;
  for (size_t At = 0; At < Name.size(); ++At) {
    if (Name[At] == '(' && Depth == 0 && At != 0 && Name[At - 1] != ':')
      return;
    Depth += Name[At] == '<' ? 1 : 0;
    if (Depth == 0)
      Out << (InLowerCase ? lowered(Name[At]) : Name[At]);
    Depth -= Name[At] == '>' ? 1 : 0;
  }
}

/// Whether Name is Whole without some of its scopes.
bool endsInName(std::string_view Whole, std::string_view Name) {
  if (Whole.size() < Name.size() || !same(after(Whole, Whole.size() - Name.size()), Name))
    return false;
  return Whole.size() == Name.size() || Whole[Whole.size() - Name.size() - 1] == ':';
}

/// Returns a bit for each name that means the function.
[[gnu::noinline]] uint64_t namesOfCode(const Function &Fn) {
  std::string_view Symbol = viewOf(Fn.Symbol);
  ShortName Room;
  std::string_view Short = shortNameOf(Fn, Room);
  // Letter case means nothing in Fortran, whose external names end in an underscore.
  bool IsFortran = startsWith(Symbol, "_Q"sv) || Short.size() + 1 == Symbol.size();
  ShortName Known;
  // The compiler marks its copies of a function with a suffix, as in "solve.llvm.1234".
  addBareName(takeUntil(Short, '.'), IsFortran, Known);
  uint64_t Matches = 0;
  for (size_t Index = 0; Index < MostLatencyNames && TheLatencyNames->Names[Index]; ++Index) {
    std::string_view Name = viewOf(TheLatencyNames->Names[Index]);
    Room.shorten(0);
    addBareName(Name, IsFortran, Room);
    if (same(Name, Symbol) || (!Room.view().empty() && endsInName(Known.view(), Room.view())))
      Matches |= uint64_t{1} << Index;
  }
  return Matches;
}

uint64_t namesOfRegion(const Text *Symbol) {
  uint64_t Matches = 0;
  for (size_t Index = 0; Index < MostLatencyNames; ++Index)
    if (TheLatencyNames->Names[Index] == Symbol)
      Matches |= uint64_t{1} << Index;
  return Matches;
}

/// Returns whether there is any.
bool rememberValue() {
  if (TheSettings.LatencyNames.empty())
    return !Value.view().empty();
  if (TheSettings.Mode == Timing::Off)
    warn({"TALLY_LATENCY needs timers, which TALLY_TIMING=off takes away; ignoring it"sv},
         {"unset TALLY_TIMING"sv});
  else
    Value << TheSettings.LatencyNames;
  TheSettings.LatencyNames = {};
  return !Value.view().empty();
}

} // namespace

void startLatencyNames(Thread &First) {
  bool IsFirstProfile = Value.view().empty();
  TheLatencyNames = rememberValue() ? allocateExtra<LatencyNames>(First) : nullptr;
  if (!TheLatencyNames)
    return;
  size_t Count = 0;
  std::string_view Rest = Value.view();
  while (!Rest.empty() && Count < MostLatencyNames)
    // A 1 asks for the regions alone.
    if (std::string_view Name = takeName(Rest); !Name.empty() && !same(Name, "1"sv))
      TheLatencyNames->Names[Count++] = internText(First, Name);
  if (IsFirstProfile && (!Rest.empty() || Value.isFull()))
    warn({"TALLY_LATENCY may have 64 names, in 4,000 bytes; ignoring the rest"sv},
         {"name the other functions in another run"sv});
  addSection(TheHeader->Sections, *TheLatencyNames);
}

bool wantsLatency(const Function &Fn) {
  const Text *Symbol = load(Fn.Symbol);
  if (!Symbol)
    return false;
  uint64_t Matches = isRegion(&Fn) ? namesOfRegion(Symbol) : namesOfCode(Fn);
  if (Matches != 0)
    __atomic_fetch_or(&TheLatencyNames->Matched, Matches, __ATOMIC_RELAXED);
  return Matches != 0 || isRegion(&Fn);
}

void warnOfUnmatchedNames() {
  for (size_t Index = 0; TheLatencyNames && Index < MostLatencyNames; ++Index)
    if (const Text *Name = TheLatencyNames->Names[Index];
        Name && (TheLatencyNames->Matched >> Index) % 2 == 0)
      warn({"TALLY_LATENCY names '"sv, viewOf(Name),
            "', but no call of it was timed: it never ran, was inlined, or has light probes or "
            "none"sv},
           {"check the name with `tally report --latency`; mark the function noinline, or build "
            "its file with tally-cc and without --tally-light"sv});
}

} // namespace tally::rt
