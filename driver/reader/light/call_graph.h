// Who called whom on one thread, as light probes have counted it.

#ifndef TALLY_DRIVER_READER_LIGHT_CALL_GRAPH_H
#define TALLY_DRIVER_READER_LIGHT_CALL_GRAPH_H

#include "driver/reader/decode/catalog_access.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SmallVector.h"

namespace tally::reader {

class CallGraph {
public:
  using Functions = llvm::SmallVector<model::FunctionId, 2>;

  explicit CallGraph(const CatalogAccess &Code) : Code(Code) {}

  /// The calls of one site to one function.
  struct Calls {
    uint32_t Line;
    uint64_t Count;
    bool AreTail;
  };
  /// A callback's caller is model::Unprobed.
  void add(model::FunctionId Caller, model::FunctionId Callee, Calls Made);
  /// Fn itself is left out.
  llvm::ArrayRef<model::FunctionId> callersOf(model::FunctionId Fn) const;

  /// A stack shows Seen right below Caller. Returns the calls that really led there, as far as the
  /// counts tell: a tail call leaves no frame, and a library may run a function by another name.
  /// The last is the one that Seen stands for. Lines are those of the return address. Where they
  /// were not worth looking up, the numbers of calls decide.
  Functions callsBetween(model::FunctionId Caller, model::FunctionId Seen,
                         const std::optional<std::vector<uint32_t>> &Lines);
  /// Whether Lines would make a difference to that.
  bool needsLines(model::FunctionId Caller, model::FunctionId Seen) {
    return waysBetween(Caller, Seen).All.size() > 1;
  }

private:
  struct Neighbours {
    Functions Callers;
    Functions TailCallers;
    Functions NativeCallees;
  };

  struct Ways {
    std::vector<Functions> All;
    bool AreGuesses = false; // they only lead into the right library
  };

  bool calls(model::FunctionId Caller, model::FunctionId Callee) const {
    return Edges.count({Caller, Callee}) != 0;
  }
  Functions findTailCalls(model::FunctionId Caller, model::FunctionId Callee) const;
  Ways findByOtherName(model::FunctionId Caller, model::FunctionId Seen) const;
  const Ways &waysBetween(model::FunctionId Caller, model::FunctionId Seen);
  /// For each way, how often Caller has begun it on that line, or on any if that is 0.
  std::vector<uint64_t> countOn(uint32_t Line, model::FunctionId Caller, const Ways &Found) const;

  const CatalogAccess &Code;
  llvm::DenseMap<model::FunctionId, Neighbours> Around;
  llvm::DenseMap<std::pair<model::FunctionId, model::FunctionId>, llvm::SmallVector<Calls, 1>>
      Edges;
  Functions TailCalledNatives;
  llvm::DenseMap<std::pair<model::FunctionId, model::FunctionId>, Ways> Answers;
};

} // namespace tally::reader

#endif
