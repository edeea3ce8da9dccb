// An MPI job's message matrix and message sizes.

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
  uint64_t Unreceived = 0; // messages, where both ranks left a profile
};

void writeFlows(llvm::StringRef Key, const std::vector<Flow> &Flows, JsonWriter &Json) {
  putColumns(Json, Key, Flows, [](Columns &Out, const Flow &One) {
    Out.put({{"from", One.From},
             {"to", One.To},
             {"messages", One.Sum.Messages},
             {"bytes", One.Sum.Bytes},
             {"unreceived", One.Unreceived}});
  });
}

/// As each sender counted them, or else as the receiver did, since the sender's profile may be
/// missing.
std::vector<Flow> flowsOf(const model::Profile &Whole) {
  std::vector<Flow> Flows;
  for (const analysis::MatrixCell &Cell : analysis::sumMessages(Whole).Cells)
    if (Cell.From >= 0 && Cell.To >= 0)
      Flows.push_back({Cell.From, Cell.To, Cell.Sent.Messages != 0 ? Cell.Sent : Cell.Received,
                       Cell.HasBothEnds ? Cell.Sent.Messages -
                                              std::min(Cell.Sent.Messages, Cell.Received.Messages)
                                        : 0});
  return Flows;
}

void writeMatrix(const model::Profile &Whole, llvm::ArrayRef<Flow> Flows, JsonWriter &Json) {
  constexpr int64_t LongestSide = 128;
  auto Ranks = static_cast<int64_t>(analysis::jobSizeOf(Whole));
  for (const Flow &One : Flows)
    Ranks = std::max({Ranks, One.From + 1, One.To + 1});
  int64_t Block = (Ranks + LongestSide - 1) / LongestSide;
  std::vector<Flow> Cells(LongestSide * LongestSide);
  for (const Flow &One : Flows) {
    Flow &Cell = Cells[(One.From / Block * LongestSide) + (One.To / Block)];
    Cell = {One.From / Block, One.To / Block, Cell.Sum += One.Sum,
            Cell.Unreceived + One.Unreceived};
  }
  llvm::erase_if(Cells, [](const Flow &Cell) { return Cell.Sum.Messages == 0; });
  Json.attribute("ranks", Ranks);
  Json.attribute("block", Block);
  writeFlows("cells", Cells, Json);
}

/// The first by each figure that the table can be sorted by.
void writeBusiestPairs(std::vector<Flow> Flows, JsonWriter &Json) {
  constexpr ptrdiff_t MostByEach = 200;
  auto End = Flows.begin();
  auto TakeFirstBy = [&](auto FigureOf) {
    auto NewEnd = End + std::min(MostByEach, Flows.end() - End);
    std::partial_sort(End, NewEnd, Flows.end(), [&](const Flow &A, const Flow &B) {
      return std::tuple(FigureOf(B), A.From, A.To) < std::tuple(FigureOf(A), B.From, B.To);
    });
    End = NewEnd;
  };
  TakeFirstBy([](const Flow &One) { return One.Sum.Bytes; });
  TakeFirstBy([](const Flow &One) { return One.Sum.Messages; });
  TakeFirstBy([](const Flow &One) { return One.Unreceived; });
  Flows.erase(End, Flows.end());
  writeFlows("pairs", Flows, Json);
}

void writeSizes(llvm::ArrayRef<const model::Process *> Ranks, JsonWriter &Json) {
  std::vector<model::MessageSizes> Sizes = analysis::sumMpiKinds(Ranks).PointToPoint.Sizes;
  llvm::erase_if(Sizes, [](const model::MessageSizes &Row) { return Row.Sent == 0; });
  putColumns(Json, "sizes", Sizes, [](Columns &Out, const model::MessageSizes &Row) {
    bool IsLast = Row.Class + 1 == layout::MessageClassCount;
    Out.put({{"messages", Row.Sent},
             {"min_bytes", Row.Class == 0 ? 0 : layout::largestMessageIn(Row.Class - 1) + 1},
             {"max_bytes", render::nullUnless(!IsLast, layout::largestMessageIn(Row.Class))}});
  });
}

} // namespace

void writeMpi(JsonWriter &Json) {
  const Report &Subject = Json.Subject;
  std::vector<const model::Process *> Ranks = analysis::mpiRanksOf(Subject.Whole);
  if (Ranks.empty())
    return;
  std::vector<Flow> Flows = flowsOf(Subject.Whole);
  Json.attributeObject("mpi", [&] {
    Json.attributeObject("matrix", [&] { writeMatrix(Subject.Whole, Flows, Json); });
    writeBusiestPairs(Flows, Json);
    writeSizes(Ranks, Json);
    Json.put("wall_ns", analysis::recordedWallNsOf(Ranks));
  });
}

} // namespace tally::page
