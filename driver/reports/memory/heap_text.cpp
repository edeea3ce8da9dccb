// The text that tells of failed allocations, and of who holds the heap.

#include "driver/reports/memory/memory.h"
#include "rt/format/heap.h"

#include "llvm/ADT/DenseSet.h"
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
      Out.prose("Out of memory: process " + std::to_string(Thread->Pid) + " had " + What + " in " +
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
  Out.blankLine();
  Out.prose("Heap: " + counted(Sum.Allocations, "allocation") + " of " + bytesText(Sum.Bytes) +
                "; " + bytesText(Sum.PeakBytes) + Peak + "; " + bytesText(Sum.LiveBytes) +
                " live at the end, in " + counted(Sum.LiveBlocks, "block"),
            Tone::Strong);
  if (Accounting.LostBlocks != 0)
    Out.prose("With no memory left to follow them, " + counted(Accounting.LostBlocks, "block") +
                  " counted as freed at once.",
              Tone::Warm);
}

struct Holder {
  const HeapFigures *Heap;
  uint32_t Id; // of its function or path
};

/// Name gives the cell for an Id.
void writeHolders(Printer &Out, std::vector<Holder> Holders, const char *Title,
                  llvm::function_ref<Cell(uint32_t)> Name) {
  llvm::erase_if(Holders, [](const Holder &Each) { return Each.Heap->Allocations == 0; });
  llvm::sort(Holders, [](const Holder &A, const Holder &B) {
    return std::tie(B.Heap->PeakBytes, B.Heap->LiveBytes, B.Heap->Bytes, A.Id) <
           std::tie(A.Heap->PeakBytes, A.Heap->LiveBytes, A.Heap->Bytes, B.Id);
  });
  Table Rows({{"at peak"}, {"at end"}, {"allocations"}, {"asked for"}, {Title, Column::Names}});
  analysis::Shown<Holder> Shown = Out.subject().Options.Rows.keepTop(std::move(Holders));
  for (const Holder &Each : Shown.Rows)
    Rows.add({bytesText(Each.Heap->PeakBytes), bytesText(Each.Heap->LiveBytes),
              grouped(Each.Heap->Allocations), bytesText(Each.Heap->Bytes), Name(Each.Id)});
  Out.blankLine();
  Out.table(Rows, Shown.Omitted, Title);
}

void writeFunctionsAndPaths(Printer &Out, analysis::Threads Scope) {
  std::vector<analysis::FunctionRow> Functions =
      analysis::Selector(Out.subject().Options.Rows.withAllRows(), Out.subject().Names)
          .functions(Scope)
          .Rows;
  std::vector<Holder> Holders;
  llvm::DenseSet<model::FunctionId> Selected;
  for (const analysis::FunctionRow &Row : Functions) {
    Holders.push_back({&Row.Sum.Heap, Row.Fn});
    Selected.insert(Row.Fn);
  }
  writeHolders(Out, Holders, "function", [&](uint32_t Fn) { return Out.name(Fn); });

  std::vector<model::Path> Paths = analysis::sumPaths(Scope);
  Holders.clear();
  for (model::PathId Id = 1; Id < Paths.size(); ++Id)
    if (Selected.contains(Paths[Id].Fn))
      Holders.push_back({&Paths[Id].Own.Heap, Id});
  llvm::BumpPtrAllocator Texts;
  writeHolders(Out, Holders, "call path", [&](uint32_t Id) {
    return named(llvm::StringRef(innermostCalls(Out, Paths, Id)).copy(Texts));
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
  writeFailures(Out, Scope);
  if (!analysis::hasHeap(Out.subject().Whole)) {
    Out.blankLine();
    Out.prose("To see which functions allocate, run with TALLY_HEAP=1.", Tone::Faint);
    return;
  }
  HeapFigures Sum = analysis::sumHeap(Scope);
  writeTotals(Out, Sum);
  if (Sum.Allocations != 0) {
    writeFunctionsAndPaths(Out, Scope);
    writeSizes(Out, Sum);
  }
}

} // namespace tally::reports
