// Figures that a program asks for while it runs.

#include "rt/api/turn.h"
#include "rt/calls/clock.h"
#include "rt/calls/regions/names.h"
#include "rt/calls/short_name.h"
#include "rt/calls/threads.h"
#include "rt/print/light_times.h"
#include "rt/print/rows.h"
#include "rt/print/since_reset.h"
#include "rt/print/tables.h"
#include "rt/print/text.h"
#include "rt/store/settings.h"

#include <cstdlib>

namespace tally::rt {
namespace {

int32_t Answering;

/// Threads take turns, as they share OutOfScratchMemory.
template <typename Callable> void answer(Callable Work) {
  if (!currentThread())
    return;
  Turn OneAtATime(Answering);
  callLibcMuted([&] {
    calibrateClock();
    Work();
  });
}

/// What comes before the brackets that Text ends in, or all of it.
std::string_view withoutLast(std::string_view Text, char Open, char Close) {
  size_t Depth = 0;
  for (size_t At = Text.size(); At-- > 0 && Text.back() == Close;) {
    Depth += Text[At] == Close ? 1 : 0;
    if (Text[At] == Open && --Depth == 0)
      return {Text.data(), At};
  }
  return Text;
}

/// Whether Name is Text without some of its scopes, or without its return type.
bool endsInName(std::string_view Text, std::string_view Name) {
  if (Text.size() < Name.size() || after(Text, Text.size() - Name.size()) != Name)
    return false;
  Text.remove_suffix(Name.size());
  return Text.empty() || Text.back() == ':' || Text.back() == ' ';
}

/// "solve", "ns::solve", "solve<2>" and "solve<2>(int)" all mean "void ns::solve<2>(int) const".
bool isCalled(std::string_view Demangled, std::string_view Name) {
  std::string_view Unqualified(Demangled.data(), Demangled.rfind(')') + 1);
  std::string_view Instance = withoutLast(Unqualified, '(', ')');
  std::string_view Tagged = withoutLast(Instance, '<', '>');
  // One that returns a std::string ends in [abi:cxx11].
  for (std::string_view Form :
       {Demangled, Unqualified, Instance, Tagged, withoutLast(Tagged, '[', ']')})
    if (endsInName(Form, Name))
      return true;
  return false;
}

bool isCalled(const layout::Function &Fn, const char *Name) {
  std::string_view Symbol = viewOf(Fn.Symbol);
  if (layout::isRegion(&Fn))
    return Symbol == boundedName(Name);
  if (Symbol == Name)
    return true;
  // Fortran's names and those of lambdas.
  if (ShortName Room; !Symbol.empty() && endsInName(shortNameOf(Fn, Room), Name))
    return true;
  char *Demangled = Symbol.empty() ? nullptr : demangle(Symbol.data());
  bool Matches = Demangled && isCalled(Demangled, Name);
  free(Demangled);
  return Matches;
}

bool addUp(const char *Name, tally_figures &Sum) {
  RecordsSinceReset Recorded;
  ThreadWalk<ScratchVector> Records(Recorded.image());
  Rows All;
  for (const layout::Thread *Record : Records.threads()) {
    ThreadFigures<ScratchVector> Figures = Records.figuresOf(*Record);
    addLightTimes(Recorded.image(), *Record, Figures);
    for (const Row &Entry : rowsOf(Figures))
      All.push_back(Entry);
  }
  mergeAndRank(All);
  bool IsKnown = false;
  for (const Row &Entry : All) {
    if (!Entry.Fn || !isCalled(*Entry.Fn, Name))
      continue;
    IsKnown = true;
    Sum.calls += Entry.Calls;
    Sum.self_ns += Entry.SelfNs;
    Sum.total_ns += Entry.TotalNs;
    Sum.estimated |= Entry.SelfIsEstimated || Entry.TotalIsEstimated;
  }
  return IsKnown;
}

} // namespace

extern "C" [[gnu::visibility("default")]] int tally_read(const char *Name, tally_figures *Figures) {
  tally_figures Sum = {};
  bool IsKnown = false;
  if (Name && *Name != 0)
    answer([&] {
      if (setjmp(OutOfScratchMemory) == 0)
        IsKnown = addUp(Name, Sum);
    });
  if (Figures)
    *Figures = Sum;
  return IsKnown ? 1 : 0;
}

extern "C" [[gnu::visibility("default")]] void tally_print() {
  answer([] {
    uint32_t Chosen = TheSettings.Print & ~uint32_t{SummaryOnTerminal};
    printTables(Chosen != 0 ? Chosen : TimerTable);
  });
}

} // namespace tally::rt
