// What the model knows of a process's setting, and of the ranks of a parallel job side by side.

#ifndef TALLY_DRIVER_MODEL_RANKS_H
#define TALLY_DRIVER_MODEL_RANKS_H

#include "rt/format/figures.h"

#include "llvm/ADT/StringRef.h"

#include <array>
#include <vector>

namespace tally::model {

/// One piece of a process's setting. Its strings are interned.
struct Fact {
  llvm::StringRef Name;
  llvm::StringRef Value;
};

/// One figure over some ranks. Of ranks with the same extreme, the lowest is named.
struct Spread {
  uint32_t Count = 0;
  int32_t LeastRank = 0;
  int32_t MostRank = 0;
  uint64_t Least = 0;
  uint64_t Most = 0;
  double Mean = 0;
  double Squares = 0; // of the distances from the mean
};

/// Count ranks with the same value, of which Rank is the lowest.
inline Spread spreadOf(uint64_t Value, int32_t Rank, uint32_t Count = 1) {
  return {Count, Rank, Rank, Value, Value, static_cast<double>(Value), 0};
}
Spread &operator+=(Spread &Sum, const Spread &More);
double deviationOf(const Spread &Values);
/// How far the largest is above the mean, as a share of the mean.
double imbalanceOf(const Spread &Values);

/// A function's figures over the ranks that run a program with that function. A rank that never
/// called it counts as zero.
struct FunctionSpread {
  uint32_t Fn = 0;
  uint32_t CallingRanks = 0;
  Spread SelfNs = {};
  Spread TotalNs = {};
  Spread Calls = {};
  Spread CpuNs = {};
  bool SelfIsEstimated = false;
  bool TotalIsEstimated = false;
  bool LacksCount = false; // see Figures
};

/// The processes that had one rank, added up: more than one after exec, or from several jobs.
struct Rank {
  int32_t Number = 0;
  uint32_t LastProcess = 0; // an index
  uint64_t WallNs = 0;
  uint64_t MpiNs = 0;      // of the thread that spent the most there
  uint64_t MpiStartNs = 0; // the part of it in MPI_Init
  uint64_t ActiveNs = 0;   // from MPI_Init to MPI_Finalize, as far as those are known
  uint64_t WorkNs = 0;     // the part of ActiveNs outside MPI
  uint64_t WaitingNs = 0;  // these two as in MpiFigures
  uint64_t UnmeasuredNs = 0;
  uint64_t PeakRssBytes = 0;
  std::array<uint64_t, CallKindCount> Calls = {};
};

} // namespace tally::model

#endif
