// Sets the ranks of a job side by side while it is read, so that no rank's paths need be kept.

#ifndef TALLY_DRIVER_READER_RANK_SUMS_H
#define TALLY_DRIVER_READER_RANK_SUMS_H

#include "driver/model/profile.h"

namespace tally::reader {

class RankSums {
public:
  explicit RankSums(model::Profile &Whole) : Whole(Whole) {}

  /// Takes in the profile's last process. Processes must come in the order of their ranks.
  void addLast();
  /// Completes the profile's Ranks and Spreads.
  void finish();

private:
  enum class Role : uint8_t { Unknown, Other, Mpi, MpiStart, MpiEnd };

  /// A thread's nanoseconds in MPI_Init, in the calls after it, and in MPI_Finalize.
  struct TimeByRole {
    uint64_t Start = 0;
    uint64_t Calls = 0;
    uint64_t End = 0;
  };

  /// A function's figures on the present rank.
  struct Share {
    uint64_t SelfNs = 0;
    uint64_t TotalNs = 0;
    uint64_t Calls = 0;
    bool SelfIsEstimated = false;
    bool TotalIsEstimated = false;
    bool IsCalled = false;
    Role Does = Role::Unknown;
    uint64_t CpuNs = 0;
    bool LacksCount = false;
  };

  /// A function over the ranks of one program that called it.
  struct Row {
    model::FunctionSpread Figures;
    uint32_t Program = 0;
    uint32_t LeadingCallers = 0; // the position of the first rank that did not call it
  };

  Share &shareOf(model::FunctionId Fn);
  TimeByRole addThread(const model::Thread &One);
  void closeRank();

  model::Profile &Whole;
  std::vector<Share> Shares; // by function
  std::vector<model::FunctionId> Called;
  llvm::StringMap<uint32_t> Programs;
  std::vector<std::vector<int32_t>> RanksOfProgram;
  llvm::DenseMap<std::pair<uint32_t, model::FunctionId>, uint32_t> RowIndices;
  std::vector<Row> Rows;
};

} // namespace tally::reader

#endif
