// What samples of the program counter add to paths, threads and processes.

#ifndef TALLY_DRIVER_MODEL_SAMPLES_H
#define TALLY_DRIVER_MODEL_SAMPLES_H

#include "rt/format/samples.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/StringRef.h"

#include <vector>

namespace tally::model {

/// Tells apart the programs and libraries that samples met, from 1 up.
using BinaryIndex = uint32_t;
/// An instruction, by its binary and its address in that file. Both are 0 if it is unknown.
using CodeAddress = std::pair<BinaryIndex, uint64_t>;

/// The CPU time at one instruction.
struct Hit {
  CodeAddress At;
  uint64_t CpuNs = 0;
  uint64_t Samples = 0;
};

/// How a path, or many together, spent their time. All of it is estimated.
struct CpuFigures {
  uint64_t Ns = 0;      // running, in the function's own code
  uint64_t TotalNs = 0; // the same with its callees
  uint64_t RunnableNs = 0;
  uint64_t BlockedNs = 0;
  uint64_t IdleNs = 0;  // the part of BlockedNs that is of idle threads
  uint64_t Samples = 0; // that Ns rests on
  uint64_t TotalSamples = 0;
  uint64_t ClockedNs = 0; // the part of Ns that comes from wall time, for lack of samples
  /// They add up to Ns, and are in the order of their addresses. Only views of lines have them.
  std::vector<Hit> Hits;
};

/// Sorts hits, and adds up those of one instruction.
void mergeHits(std::vector<Hit> &Hits);
CpuFigures &operator+=(CpuFigures &Sum, const CpuFigures &More);

/// The kernel's exact sums for threads. The first three add up to their wall time.
struct ThreadTimes {
  uint64_t CpuNs = 0;
  uint64_t RunnableNs = 0; // waiting for a core
  uint64_t BlockedNs = 0;
  uint64_t StoppedNs = 0; // the part of BlockedNs in which the whole process stood still
  uint64_t StalledNs = 0; // what was taken from its functions and given to the row [stalled]
};

ThreadTimes &operator+=(ThreadTimes &Sum, const ThreadTimes &More);

struct Sampling {
  bool IsOn = false; // its threads' CPU time is known
  layout::NoSamples Obstacle = layout::NoSamples::None;
  uint8_t Flags = 0; // layout::SamplingFlags
  uint64_t StoppedNs = 0;
  ThreadTimes Times; // of all its threads
};

/// A line of one function. Its string is interned.
struct SourceLine {
  uint32_t Fn = 0; // a FunctionId, or 0 if the function has no name
  llvm::StringRef File;
  uint32_t Line = 0;
};

/// What shows whether a source file is still the one that was compiled.
struct SourceVersion {
  llvm::StringRef Md5;
  uint64_t BuiltNs = 0;
};

/// Where in the source the profile's hits are.
struct LineTable {
  /// The instruction's own line is first. Each later one is where the function before it was
  /// inlined. It is empty if nothing is known.
  llvm::ArrayRef<SourceLine> linesAt(CodeAddress At) const {
    auto Found = Lines.find(At);
    return Found != Lines.end() ? llvm::ArrayRef<SourceLine>(Found->second)
                                : llvm::ArrayRef<SourceLine>();
  }

  llvm::DenseMap<CodeAddress, std::vector<SourceLine>> Lines;
  llvm::DenseMap<const char *, SourceVersion> Versions; // by interned file name
};

} // namespace tally::model

#endif
