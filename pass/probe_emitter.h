// What both forms of probe need to get their instructions into a function.
//
// Probes are mostly inline assembly, not IR. Their rare calls into the runtime then cost the
// function no frame and no saved registers, they add no blocks to compile, and sanitizers leave
// them alone.

#ifndef TALLY_PASS_PROBE_EMITTER_H
#define TALLY_PASS_PROBE_EMITTER_H

#include "pass/assembly.h"

#include "llvm/IR/IRBuilder.h"

namespace tally {

/// The first instruction that runs after Call returns, and only then.
llvm::Instruction &instructionAfter(llvm::Instruction &Call);

class ProbeEmitter {
protected:
  explicit ProbeEmitter(llvm::Function &F);

  /// Leaves Builder before Next.
  llvm::CallInst *emit(llvm::Instruction &Next, llvm::Type *Result, const Snippet &Probe,
                       llvm::ArrayRef<llvm::Value *> Operands);
  llvm::Function *hook(llvm::StringRef Symbol);
  /// A function of assembly alone, once in each program or library.
  llvm::Function *routine(llvm::StringRef Purpose, llvm::function_ref<std::string()> Code);
  /// The address by which a call through a pointer is counted.
  llvm::Value *targetOf(llvm::CallBase &Call);
  /// For a probe that takes Base, the target and then Others, and gives the target back after its
  /// other Results. The call then goes through that.
  llvm::CallInst *emitForTarget(llvm::CallBase &Call, llvm::SmallVector<llvm::Type *> Results,
                                const Snippet &Probe, llvm::Value *Base,
                                llvm::ArrayRef<llvm::Value *> Others);
  /// These three go where Builder is. The first is of a field at Offset from the word Base.
  llvm::Value *addressOf(llvm::Type *Field, llvm::Value *Base, int64_t Offset);
  llvm::Value *loadWord(llvm::Value *Address);
  void storeWord(llvm::Value *New, llvm::Value *Address);
  /// The same value, which the code generator may keep in another register from Next on.
  llvm::Value *copyOf(llvm::Value *Original, llvm::Instruction &Next);
  /// The instruction before which the entry probe goes.
  llvm::Instruction &firstInstruction();

  llvm::Function &F;
  const Assembly &Machine;
  llvm::IRBuilder<> Builder;
  llvm::Type *Word;

private:
  void avoidCarelessAssembly();
};

} // namespace tally

#endif
