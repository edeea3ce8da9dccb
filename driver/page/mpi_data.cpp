// An MPI job's message matrix, message sizes and operations.

#include "driver/analysis/mpi.h"
#include "driver/analysis/ranks.h"
#include "driver/page/data.h"

#include "llvm/ADT/STLExtras.h"

namespace tally::page {
namespace {

struct Flow {
  int64_t From = 0;
  int64_t To = 0;
  model::Traffic Sum;
};

void writeFlows(llvm::StringRef Key, const std::vector<Flow> &Flows, OStream &Json) {
  Columns(Json, Key, Flows)
      .add("from", &Flow::From)
      .add("to", &Flow::To)
      .add("messages", [](const Flow &One) { return One.Sum.Messages; })
      .add("bytes", [](const Flow &One) { return One.Sum.Bytes; });
}

/// By the sender's word, or else by the receiver's, as when the sender's profile is missing.
std::vector<Flow> flowsOf(const model::Profile &Whole) {
  std::vector<Flow> Flows;
  for (const analysis::MatrixCell &Cell : analysis::sumMessages(Whole).Cells)
    if (Cell.From >= 0 && Cell.To >= 0)
      Flows.push_back({Cell.From, Cell.To, Cell.Sent.Messages != 0 ? Cell.Sent : Cell.Received});
  return Flows;
}

void writeMatrix(const model::Profile &Whole, llvm::ArrayRef<Flow> Flows, OStream &Json) {
  constexpr int64_t LongestSide = 128;
  auto Ranks = static_cast<int64_t>(analysis::jobSizeOf(Whole));
  for (const Flow &One : Flows)
    Ranks = std::max({Ranks, One.From + 1, One.To + 1});
  int64_t Block = (Ranks + LongestSide - 1) / LongestSide;
  std::vector<Flow> Cells(LongestSide * LongestSide);
  for (const Flow &One : Flows) {
    Flow &Cell = Cells[(One.From / Block * LongestSide) + (One.To / Block)];
    Cell = {One.From / Block, One.To / Block, Cell.Sum += One.Sum};
  }
  llvm::erase_if(Cells, [](const Flow &Cell) { return Cell.Sum.Messages == 0; });
  Json.attribute("ranks", Ranks);
  Json.attribute("block", Block);
  writeFlows("cells", Cells, Json);
}

void writeBusiestPairs(llvm::ArrayRef<Flow> Flows, OStream &Json) {
  constexpr size_t MostPairs = 200;
  std::vector<Flow> Pairs(std::min(Flows.size(), MostPairs));
  std::partial_sort_copy(Flows.begin(), Flows.end(), Pairs.begin(), Pairs.end(),
                         [](const Flow &A, const Flow &B) {
                           return std::tie(B.Sum.Bytes, B.Sum.Messages, A.From, A.To) <
                                  std::tie(A.Sum.Bytes, A.Sum.Messages, B.From, B.To);
                         });
  writeFlows("pairs", Pairs, Json);
}

void writeSizes(llvm::ArrayRef<const model::Process *> Ranks, OStream &Json) {
  std::vector<model::MessageSizes> Sizes = analysis::sumMpiKinds(Ranks).PointToPoint.Sizes;
  llvm::erase_if(Sizes, [](const model::MessageSizes &Row) { return Row.Sent == 0; });
  Columns(Json, "sizes", Sizes)
      .add("messages", &model::MessageSizes::Sent)
      .add("max_bytes", [](const model::MessageSizes &Row) {
        bool IsLast = Row.Class + 1 == layout::MessageClassCount;
        return IsLast ? std::nullopt : std::optional(layout::largestMessageIn(Row.Class));
      });
}

void writeOperations(const model::Profile &Whole, OStream &Json) {
  using analysis::MpiRow;
  std::vector<MpiRow> Rows = analysis::sumMpiOperations(Whole);
  Columns(Json, "operations", Rows)
      .add("name", [](const MpiRow &Row) { return Row.Place.Operation; })
      .add("calls", [](const MpiRow &Row) { return Row.Sum.Calls; })
      .add("total_ns", [](const MpiRow &Row) { return Row.Sum.Ns; })
      .add("total_estimated", &MpiRow::IsEstimated)
      .add("bytes_sent", [](const MpiRow &Row) { return Row.Sum.Sent.Bytes; })
      .add("bytes_received", [](const MpiRow &Row) { return Row.Sum.Received.Bytes; });
}

} // namespace

void writeMpi(const Report &Subject, OStream &Json) {
  std::vector<const model::Process *> Ranks = analysis::mpiRanksOf(Subject.Whole);
  if (Ranks.empty())
    return;
  std::vector<Flow> Flows = flowsOf(Subject.Whole);
  Json.attributeObject("mpi", [&] {
    Json.attributeObject("matrix", [&] { writeMatrix(Subject.Whole, Flows, Json); });
    writeBusiestPairs(Flows, Json);
    writeSizes(Ranks, Json);
    writeOperations(Subject.Whole, Json);
  });
}

} // namespace tally::page
