// See rows.h.

#include "rt/print/rows.h"

#include "rt/calls/functions.h"
#include "rt/format/wording.h"

#include <tuple>

namespace tally::rt {
namespace {

/// Equal for the records that are one function to its author. Equal texts are one record.
std::tuple<const void *, const void *> identityOf(const Row &Entry) {
  const layout::Function *Fn = Entry.Fn;
  if (!Fn || !Fn->Symbol)
    return {nullptr, Fn};
  // No file has its name for a path.
  if (layout::isRegion(Fn))
    return {Fn->Symbol, Fn->Symbol};
  return {Fn->Symbol, wording::isOnePerSymbol(Fn->Flags) ? nullptr : Fn->File};
}

/// A region has a record for each function that it is in, so the tree misses some of its recursion.
bool isInsideItself(const ThreadFigures<ScratchVector> &Figures, size_t Id) {
  const layout::Function *Fn = Figures.Functions[Id];
  while (layout::isRegion(Fn) && Id != 0) {
    Id = Figures.Paths[Id].Parent;
    if (layout::isRegion(Figures.Functions[Id]) && Figures.Functions[Id]->Symbol == Fn->Symbol)
      return true;
  }
  return false;
}

} // namespace

Rows rowsOf(const ThreadFigures<ScratchVector> &Figures) {
  Rows Table;
  for (size_t Id = 0; Id < Figures.Paths.size(); ++Id) {
    const PathFigures &Path = Figures.Paths[Id];
    if (!Path.IsUnused && (Id != 0 || Path.SelfNs != 0))
      Table.push_back({Figures.Functions[Id], Path.Calls, Path.ChildCalls, Path.SelfNs,
                       isInsideItself(Figures, Id) ? 0 : Path.FunctionTotalNs, Path.SelfIsEstimated,
                       Path.TotalIsEstimated && !Path.IsRecursive});
  }
  mergeAndRank(Table);
  return Table;
}

void mergeAndRank(Rows &Table) {
  std::sort(Table.begin(), Table.end(),
            [](const Row &A, const Row &B) { return identityOf(A) < identityOf(B); });
  size_t Kept = 0;
  for (const Row &Entry : Table) {
    if (Kept == 0 || identityOf(Table[Kept - 1]) != identityOf(Entry)) {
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
