// The text that tells of failed allocations, and of who holds the heap.

#include "driver/reports/memory/memory.h"
#include "rt/format/heap.h"

#include "llvm/ADT/STLExtras.h"

namespace tally::reports {
namespace {

using model::HeapFigures;

/// The innermost calls of the path that ends at Paths[Id].
std::string innermostCalls(const Printer &Out, llvm::ArrayRef<model::Path> Paths,
                           model::PathId Id) {
  constexpr size_t MostFrames = 12;
  std::string Text = Out.nameOf(Paths[Id].Fn).str();
  for (size_t Frames = 1; Paths[Id].Parent != 0 && Frames < MostFrames; ++Frames) {
    Id = Paths[Id].Parent;
    Text.insert(0, Out.nameOf(Paths[Id].Fn).str() + " > ");
  }
  return Paths[Id].Parent != 0 || Paths[Id].IsCut ? "... > " + Text : Text;
}

std::string processOf(const Printer &Out, const model::Thread &Thread) {
  for (const model::Process &One : Out.subject().Whole.Processes)
    if (One.Rank >= 0 && &Thread >= One.Threads.data() &&
        &Thread < One.Threads.data() + One.Threads.size())
      return "rank " + std::to_string(One.Rank);
  return "process " + std::to_string(Thread.Pid);
}

void writeFailures(Printer &Out, analysis::Threads Scope) {
  constexpr size_t FewFailures = 5;
  size_t Count = 0;
  for (const model::Thread *Thread : Scope) {
    for (model::PathId Id = 0; Id < Thread->Paths.size(); ++Id) {
      const HeapFigures &Heap = Thread->Paths[Id].Own.Heap;
      if (Heap.Failures == 0 || (++Count > FewFailures && !Out.showsAll()))
        continue;
      std::string What = Heap.FailedBytes == 0
                             ? "an uncaught std::bad_alloc"
                             : counted(Heap.Failures, "failed allocation") + ", the last of " +
                                   counted(Heap.FailedBytes, "byte") + ",";
      Out.blankLine();
      Out.prose("Out of memory: " + processOf(Out, *Thread) + " had " + What + " in " +
                    innermostCalls(Out, Thread->Paths, Id),
                Tone::Hot);
    }
  }
  if (Count > FewFailures && !Out.showsAll())
    Out.sayOmitted(Count - FewFailures, "path");
}

void writeTotals(Printer &Out, const HeapFigures &Sum) {
  model::HeapAccounting Accounting = analysis::sumAccounting(Out.subject().Whole);
  std::string Peak =
      Out.subject().Whole.Processes.size() > 1 ? " at the processes' peaks" : " at the peak";
  if (Accounting.PeakMargin != 0)
    Peak += " (to within " + bytesText(Accounting.PeakMargin) + ")";
  Out.prose("Heap: " + counted(Sum.Allocations, "allocation") + " of " + bytesText(Sum.Bytes) +
                "; " + bytesText(Sum.PeakBytes) + Peak + "; " + bytesText(Sum.LiveBytes) +
                " live at the end, in " + counted(Sum.LiveBlocks, "block"),
            Tone::Strong);
  if (Accounting.LostBlocks != 0)
    Out.prose("With no memory left to follow them, " + counted(Accounting.LostBlocks, "block") +
                  " counted as freed at once.",
              Tone::Warm);
}

void writePaths(Printer &Out, analysis::Threads Scope) {
  constexpr size_t FewPaths = 10;
  const Report &Subject = Out.subject();
  std::vector<model::Path> Paths = analysis::sumPaths(Scope);
  std::vector<model::PathId> Holders;
  for (model::PathId Id = 1; Id < Paths.size(); ++Id)
    if (Paths[Id].Own.Heap.Allocations != 0 && Subject.Select.keeps(Paths[Id].Fn))
      Holders.push_back(Id);
  llvm::stable_sort(Holders, [&](model::PathId A, model::PathId B) {
    return comesFirstInHeap(Subject, Paths[A].Own.Heap, Paths[B].Own.Heap);
  });
  llvm::BumpPtrAllocator Texts;
  Out.firstRows(
      {{"at peak"}, {"at end"}, {"allocations"}, {"asked for"}, {"call path", Column::Names}},
      Holders, Out.rowLimit(FewPaths), "call path", [&](model::PathId Id) -> std::vector<Cell> {
        const HeapFigures &Heap = Paths[Id].Own.Heap;
        return {bytesText(Heap.PeakBytes), bytesText(Heap.LiveBytes), grouped(Heap.Allocations),
                bytesText(Heap.Bytes),
                named(llvm::StringRef(innermostCalls(Out, Paths, Id)).copy(Texts))};
      });
}

void writeSizes(Printer &Out, const HeapFigures &Sum) {
  Table Rows({{"allocations"}, {"share"}, {"size", Column::Words}});
  for (size_t Class = 0; Class < Sum.Sizes.size(); ++Class)
    if (Sum.Sizes[Class] != 0)
      Rows.add({grouped(Sum.Sizes[Class]),
                percentage(wording::shareOf(Sum.Sizes[Class], Sum.Allocations)),
                layout::isLastClass(Class) ? "over " + bytesText(layout::largestSizeIn(Class - 1))
                                           : "up to " + bytesText(layout::largestSizeIn(Class))});
  Out.blankLine();
  Out.table(Rows);
}

} // namespace

void writeHeap(Printer &Out, analysis::Threads Scope) {
  if (!analysis::hasHeap(Out.subject().Whole)) {
    writeFailures(Out, Scope);
    Out.blankLine();
    Out.prose("To see which functions allocate, run with TALLY_HEAP=1.", Tone::Faint);
    return;
  }
  HeapFigures Sum = analysis::sumHeap(Scope);
  writeTotals(Out, Sum);
  writeFailures(Out, Scope);
  if (Sum.Allocations != 0) {
    writeHeapLines(Out, Scope);
    writePaths(Out, Scope);
    writeSizes(Out, Sum);
  }
}

} // namespace tally::reports
