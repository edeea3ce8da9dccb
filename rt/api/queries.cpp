// Figures that a program asks for while it runs.

#include "rt/api/turn.h"
#include "rt/clock.h"
#include "rt/print/rows.h"
#include "rt/print/tables.h"
#include "rt/process.h"
#include "rt/regions/names.h"
#include "rt/settings.h"
#include "rt/snapshots/since_reset.h"

#include <cstdlib>

// NOLINTNEXTLINE(readability-identifier-naming): the C++ ABI's name.
extern "C" [[gnu::weak, gnu::visibility("default")]] char *__cxa_demangle(const char *, char *,
                                                                          size_t *, int *);

namespace tally::rt {
namespace {

using namespace std::string_view_literals;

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

/// "solve", "ns::solve" and the whole of it all mean "ns::solve(int) const".
bool isCalled(std::string_view Demangled, std::string_view Name) {
  if (Demangled == Name)
    return true;
  std::string_view Head = Demangled.substr(0, Demangled.rfind(')'));
  for (int Depth = 1; Depth > 0 && !Head.empty(); Head.remove_suffix(1))
    Depth += Head.back() == ')' ? 1 : Head.back() == '(' ? -1 : 0;
  if (Head.size() < Name.size() || after(Head, Head.size() - Name.size()) != Name)
    return false;
  Head.remove_suffix(Name.size());
  return Head.empty() || Head.back() == ':' || Head.back() == ' ';
}

bool isCalled(const layout::Function &Fn, const char *Name) {
  std::string_view Symbol = viewOf(Fn.Symbol);
  if (layout::isRegion(&Fn))
    return Symbol == boundedName(Name);
  if (Symbol == Name)
    return true;
  if (!__cxa_demangle || !startsWith(Symbol, "_Z"sv))
    return false;
  char *Demangled = __cxa_demangle(Symbol.data(), nullptr, nullptr, nullptr);
  bool Matches = Demangled && isCalled(Demangled, Name);
  free(Demangled);
  return Matches;
}

bool addUp(const char *Name, tally_figures &Sum) {
  RecordsSinceReset Recorded;
  ThreadWalk<ScratchVector> Records(Recorded.image());
  Rows All;
  for (const layout::Thread *Record : Records.threads())
    for (const Row &Entry : rowsOf(Records.figuresOf(*Record)))
      All.push_back(Entry);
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
  if (Figures && IsKnown)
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
