// See rows.h.

#include "rt/print/rows.h"

#include "rt/calls/functions.h"
#include "rt/format/recursion.h"
#include "rt/format/wording.h"

#include <tuple>

namespace tally::rt {
namespace {

/// Equal for the records that are one function to its author. Equal texts are one record.
std::pair<const void *, const void *> identityOf(const layout::Function *Fn) {
  if (!Fn || !Fn->Symbol)
    return {nullptr, Fn};
  // Its name stands in for a file, which keeps it apart from a function of that name.
  if (layout::isRegion(Fn))
    return {Fn->Symbol, Fn->Symbol};
  return {Fn->Symbol, wording::isOnePerSymbol(Fn->Flags) ? nullptr : Fn->File};
}

} // namespace

Rows rowsOf(const ThreadFigures<ScratchVector> &Figures) {
  ScratchVector<PathFigures> Paths;
  for (const PathFigures &Path : Figures.Paths)
    Paths.push_back(Path);
  countRecursionOnce<ScratchVector>(Paths,
                                    [&](size_t Id) { return identityOf(Figures.Functions[Id]); });
  Rows Table;
  for (size_t Id = 0; Id < Figures.Paths.size(); ++Id) {
    const PathFigures &Path = Paths[Id];
    if (!Path.IsUnused && (Id != 0 || Path.SelfNs != 0))
      Table.push_back({Figures.Functions[Id], Path.Calls, Path.ChildCalls, Path.SelfNs,
                       Path.FunctionTotalNs, Path.SelfIsEstimated,
                       Path.TotalIsEstimated && !Path.IsRecursive});
  }
  mergeAndRank(Table);
  return Table;
}

void mergeAndRank(Rows &Table) {
  std::sort(Table.begin(), Table.end(),
            [](const Row &A, const Row &B) { return identityOf(A.Fn) < identityOf(B.Fn); });
  size_t Kept = 0;
  for (const Row &Entry : Table) {
    if (Kept == 0 || identityOf(Table[Kept - 1].Fn) != identityOf(Entry.Fn)) {
      Table[Kept++] = Entry;
      continue;
    }
    Row &Sum = Table[Kept - 1];
    // Of the copies of an inline function, some may have no probes.
    if (isNative(Sum))
      Sum.Fn = Entry.Fn;
    Sum.Calls += Entry.Calls;
    Sum.ChildCalls += Entry.ChildCalls;
    Sum.SelfNs += Entry.SelfNs;
    Sum.TotalNs += Entry.TotalNs;
    Sum.SelfIsEstimated |= Entry.SelfIsEstimated;
    Sum.TotalIsEstimated |= Entry.TotalIsEstimated;
  }
  Table.resize(Kept);
  std::sort(Table.begin(), Table.end(), [](const Row &A, const Row &B) {
    return std::tie(A.SelfNs, A.Calls) > std::tie(B.SelfNs, B.Calls);
  });
}

} // namespace tally::rt
