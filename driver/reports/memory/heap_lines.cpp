// The heap by line of the source, in each format.

#include "driver/reports/memory/memory.h"

#include "driver/analysis/heap_lines.h"

#include "llvm/ADT/STLExtras.h"

namespace tally::reports {
namespace {

using analysis::HeapLineRow;
using model::HeapCounts;

struct HeapOrder {
  llvm::StringRef Title; // as --sort has it
  const char *Key;
  uint64_t HeapCounts::*Figure;
};
/// The first is the default.
constexpr HeapOrder Orders[] = {{"peak", "peak_bytes", &HeapCounts::PeakBytes},
                                {"live", "live_bytes", &HeapCounts::LiveBytes},
                                {"allocations", "alloc_count", &HeapCounts::Allocations},
                                {"bytes", "alloc_bytes", &HeapCounts::Bytes},
                                {"short-lived", "short_lived", &HeapCounts::ShortLived}};

const HeapOrder *chosenOrder(const Report &Subject) {
  for (const HeapOrder &One : Orders)
    if (Subject.Options.Rows.Sort == One.Title)
      return &One;
  return nullptr;
}

std::string linesOf(const HeapLineRow &Row) {
  return llvm::join(llvm::map_range(Row.Lines, [](uint32_t Line) { return std::to_string(Line); }),
                    ",");
}

void writeTable(Printer &Out, llvm::ArrayRef<HeapLineRow> Rows, size_t Limit) {
  constexpr size_t WidestLines = 14;
  const Report &Subject = Out.subject();
  bool HasWrappers =
      llvm::any_of(Rows.take_front(Limit), [](const HeapLineRow &Row) { return Row.Through != 0; });
  Out.firstRows(
      {{"at peak"},
       {"at end"},
       {"allocations"},
       {"asked for"},
       numbersIf(analysis::sumAccounting(Subject.Whole).HasLifetimes, "short-lived", 1),
       {"function", Column::Names},
       {"where", Column::Words},
       {"through", Column::Words, HasWrappers ? 2 : Column::Hidden}},
      Rows, Limit, "line", [&](const HeapLineRow &Row) -> std::vector<Cell> {
        constexpr size_t WidestWrapper = 28;
        const HeapCounts &Sum = Row.Sum;
        Cell Name = Out.name(Row.Fn);
        Name.Tag += Row.IsPool ? " [pool]" : "";
        Cell Place = Row.Lines.empty() ? Out.placeOf(Row.Fn) : Printer::place(Row.File, 0);
        Place.Text += Row.Lines.empty() ? "" : ":" + elide(linesOf(Row), WidestLines);
        return {bytesText(Sum.PeakBytes),
                bytesText(Sum.LiveBytes),
                grouped(Sum.Allocations),
                bytesText(Sum.Bytes),
                Sum.ShortLived != 0 ? grouped(Sum.ShortLived) : "",
                Name,
                Place,
                Row.Through != 0 ? elideName(printable(Out.nameOf(Row.Through)), WidestWrapper)
                                 : ""};
      });
}

} // namespace

bool comesFirstInHeap(const Report &Subject, const HeapCounts &A, const HeapCounts &B) {
  const HeapOrder *Order = chosenOrder(Subject);
  auto Figure = (Order ? Order : Orders)->Figure;
  return std::tie(A.*Figure, A.PeakBytes, A.LiveBytes, A.Bytes) >
         std::tie(B.*Figure, B.PeakBytes, B.LiveBytes, B.Bytes);
}

std::vector<HeapLineRow> selectHeapLines(const Report &Subject, analysis::Threads Scope) {
  std::vector<HeapLineRow> Rows = analysis::sumHeapLines(Scope, Subject.Names);
  llvm::erase_if(Rows, [&](const HeapLineRow &Row) {
    return !Subject.Select.keeps({Row.Fn, Row.Through != 0 ? Row.Through : Row.Fn});
  });
  llvm::stable_sort(Rows, [&](const HeapLineRow &A, const HeapLineRow &B) {
    return comesFirstInHeap(Subject, A.Sum, B.Sum);
  });
  return Rows;
}

void writeHeapLines(Printer &Out, analysis::Threads Scope) {
  constexpr size_t FewLines = 10;
  std::vector<HeapLineRow> Rows = selectHeapLines(Out.subject(), Scope);
  // Those that allocate most often seldom hold much, and so would be among the rows left out.
  bool ShowsBusiest = !chosenOrder(Out.subject()) && Rows.size() > Out.rowLimit(FewLines);
  writeTable(Out, Rows, Out.rowLimit(ShowsBusiest ? FewLines : SIZE_MAX));
  if (llvm::any_of(Rows, [](const HeapLineRow &Row) { return Row.IsPool; }))
    Out.explain("[pool] marks blocks that the program told of. A pool that is cut from malloc's "
                "blocks is in no other figure, since those have its memory already.");
  if (!ShowsBusiest)
    return;
  llvm::stable_sort(Rows, [](const HeapLineRow &A, const HeapLineRow &B) {
    return A.Sum.Allocations > B.Sum.Allocations;
  });
  Out.blankLine();
  Out.prose("The lines that allocate most often", Tone::Strong);
  writeTable(Out, Rows, Out.rowLimit(FewLines));
}

void putHeapLine(FieldWriter &Out, const HeapLineRow &Row) {
  const Report &Subject = Out.Subject;
  Out.put({{"symbol", Subject.symbol(Row.Fn)},
           {"name", Subject.fullName(Row.Fn)},
           {"file", Subject.Names.ration(Row.File)},
           {"line", Row.Lines.empty() ? 0 : Row.Lines.front()},
           {"lines", linesOf(Row)},
           {"through", nullUnless(Row.Through != 0, Subject.symbol(Row.Through))},
           {"pool", Row.IsPool},
           {"live_blocks", Row.Sum.LiveBlocks}});
  for (const HeapOrder &One : Orders)
    Out.put(One.Key, Row.Sum.*One.Figure);
}

void visitHeapLines(const Report &Subject,
                    llvm::function_ref<void(const char *, llvm::StringRef, uint64_t)> Visit) {
  for (const HeapLineRow &Row : selectHeapLines(Subject, Subject.AllThreads)) {
    std::string Place = Subject.fullName(Row.Fn).str();
    if (!Row.Lines.empty())
      Place += (" at " + Subject.Names.ration(Row.File) + ":" + linesOf(Row)).str();
    for (const HeapOrder &One : Orders)
      Visit(One.Key, Place, Row.Sum.*One.Figure);
  }
}

} // namespace tally::reports
