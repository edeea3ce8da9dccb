// Folded stacks: a line for each call path, as in "main;solve;dot 1200".

#include "driver/analysis/sums.h"
#include "driver/exports/formats.h"
#include "driver/support/text.h"

namespace tally::exports {

llvm::Error writeFolded(const Export &Subject, llvm::raw_ostream &Out) {
  std::vector<model::Path> Paths = analysis::sumPaths(analysis::threadsOf(Subject.Whole));
  for (const model::Path &Leaf : llvm::drop_begin(Paths)) {
    std::string Stack = printable(Subject.Names.full(Leaf.Fn));
    for (model::PathId Id = Leaf.Parent; Id != 0; Id = Paths[Id].Parent)
      Stack = printable(Subject.Names.full(Paths[Id].Fn)) + ";" + Stack;
    Out << Stack << ' ' << Leaf.Own.SelfNs << '\n';
  }
  return llvm::Error::success();
}

} // namespace tally::exports
