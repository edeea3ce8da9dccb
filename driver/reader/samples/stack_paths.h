// Finds the call path of a sample, and adds paths for frames that have no node.
//
// A sample has the thread's position, and the frames from the nearest probed function inwards.
// The position moves a few instructions before a call and after a return, so where the two
// disagree, the frames are believed.

#ifndef TALLY_DRIVER_READER_SAMPLES_STACK_PATHS_H
#define TALLY_DRIVER_READER_SAMPLES_STACK_PATHS_H

#include "driver/reader/samples/frames.h"

#include "llvm/ADT/DenseSet.h"

namespace tally::reader {

/// Where a sample's time goes.
struct Place {
  model::PathId Node = 0; // a path that the runtime has a node for
  model::PathId Path = 0; // Node, or a path below it that only samples saw
  model::CodeAddress At = {};
};

/// Leaves out the insides of the C library's function that the program called. Returns that
/// function's interned symbol, or null if the stack ends elsewhere.
const char *dropInsidesOfLibc(Stack &Seen);

/// For paths of native functions, the frame of the light function that has called them. Such a
/// caller has a path for each return address, as two of its sites may reach one function by
/// different names.
using CallingFrames = llvm::DenseMap<model::PathId, const Frame *>;

class StackPaths {
public:
  /// Paths has the thread's nodes. No more than PathsLeft are added, which counts down.
  /// Callers is null unless there is light code.
  StackPaths(std::vector<model::Path> &Paths, FrameReader &Frames, const CatalogAccess &Code,
             uint64_t &PathsLeft, CallingFrames *Callers);

  /// Caller is the node that called Position. Unless MayAdd, the place is a node's.
  Place placeOfWork(model::PathId Position, model::PathId Caller, Stack Seen, bool MayAdd);
  Place placeOfWait(model::PathId Position, Stack Seen, bool MayAdd);
  /// As with probes, a block belongs to the function that has called the C or C++ library for it.
  model::PathId placeOfAllocation(Stack Seen);

private:
  bool isCodeOf(const Frame &One, model::PathId Id) const;
  bool isEntryOf(const Frame &One, model::PathId Id) const;
  model::PathId nodeRunning(const Frame &One, model::PathId Position, model::PathId Caller) const;
  size_t framesOfPosition(llvm::ArrayRef<Frame *> Seen, model::PathId Position) const;
  Place descend(model::PathId Position, llvm::ArrayRef<Frame *> Seen, bool MayAdd);

  std::vector<model::Path> &Paths;
  FrameReader &Frames;
  const CatalogAccess &Code;
  uint64_t &PathsLeft;
  CallingFrames *Callers;
  /// For each node, itself or, if it is a region, the function around it.
  std::vector<model::PathId> Hosts;
  llvm::DenseMap<std::pair<model::PathId, const char *>, model::PathId> NodesBySymbol;
  llvm::DenseSet<const char *> ProbedSymbols; // of the functions that have nodes
  llvm::DenseMap<std::tuple<model::PathId, model::FunctionId, uint64_t>, model::PathId> Added;
};

} // namespace tally::reader

#endif
