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

  /// A callback's caller is model::Unprobed.
  void add(model::FunctionId Caller, model::FunctionId Callee, bool IsTail);
  /// Fn itself is left out.
  llvm::ArrayRef<model::FunctionId> callersOf(model::FunctionId Fn) const;

  /// A stack shows Seen right below Caller. Returns the calls that really led there, as far as the
  /// counts tell: a tail call leaves no frame, and a library may run a function by another name.
  /// The last is the one that Seen stands for.
  Functions callsBetween(model::FunctionId Caller, model::FunctionId Seen);

private:
  struct Neighbours {
    Functions Callers;
    Functions TailCallers;
    Functions NativeCallees;
  };

  bool calls(model::FunctionId Caller, model::FunctionId Callee) const {
    return IsTailCall.count({Caller, Callee}) != 0;
  }
  Functions findTailCalls(model::FunctionId Caller, model::FunctionId Callee) const;
  Functions findByOtherName(model::FunctionId Caller, model::FunctionId Seen) const;

  const CatalogAccess &Code;
  llvm::DenseMap<model::FunctionId, Neighbours> Around;
  llvm::DenseMap<std::pair<model::FunctionId, model::FunctionId>, bool> IsTailCall;
  Functions TailCalledNatives;
  llvm::DenseMap<std::pair<model::FunctionId, model::FunctionId>, Functions> Answers;
};

} // namespace tally::reader

#endif
