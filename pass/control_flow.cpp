// See control_flow.h.

#include "pass/control_flow.h"

using namespace llvm;

namespace tally {

DominatorTree &ControlFlow::dominators() {
  return Dominators ? *Dominators : Dominators.emplace(F);
}

LoopInfo &ControlFlow::loops() { return Loops ? *Loops : Loops.emplace(dominators()); }

double ControlFlow::frequencyOf(const BasicBlock &Block) {
  if (Block.isEntryBlock())
    return 1;
  if (!Frequencies)
    Frequencies.emplace(F, Branches.emplace(F, loops(), nullptr, &dominators()), loops());
  auto Of = [&](const BasicBlock &One) {
    return static_cast<double>(Frequencies->getBlockFreq(&One).getFrequency());
  };
  return Of(Block) / Of(F.getEntryBlock());
}

BasicBlock *ControlFlow::lastBlockBefore(ArrayRef<BasicBlock *> Blocks) {
  if (is_contained(Blocks, &F.getEntryBlock()))
    return &F.getEntryBlock();
  BasicBlock *Found = nullptr;
  for (BasicBlock *Block : Blocks)
    if (dominators().isReachableFromEntry(Block))
      Found = Found ? dominators().findNearestCommonDominator(Found, Block) : Block;
  while (Loop *Around = Found ? loops().getLoopFor(Found) : nullptr)
    Found = dominators().getNode(Around->getHeader())->getIDom()->getBlock();
  return Found;
}

void ControlFlow::forget() {
  Frequencies.reset();
  Branches.reset();
  Loops.reset();
  Dominators.reset();
}

} // namespace tally
