// What the code generator will make of intrinsics and library calls. Some intrinsics become calls
// and some calls become instructions, and only real calls are to be counted.

#ifndef TALLY_PASS_LIBRARY_CALLS_H
#define TALLY_PASS_LIBRARY_CALLS_H

#include "llvm/IR/PassManager.h"

#include <memory>
#include <optional>
#include <string>

namespace llvm {
class CallBase;
class Instruction;
class MemIntrinsic;
class TargetLowering;
class TargetMachine;
} // namespace llvm

namespace tally {

struct HiddenCall {
  std::string Symbol;
  unsigned Lanes = 1;
};

class LibraryCalls {
public:
  explicit LibraryCalls(llvm::Module &M);
  ~LibraryCalls();

  /// Does now what the code generator would do to small memcmp calls and to sqrt.
  void expandInline(llvm::Function &F, llvm::FunctionAnalysisManager &Analyses);
  /// The call that an intrinsic or another instruction will become, if any.
  std::optional<HiddenCall> callBehind(const llvm::Instruction &I);

private:
  llvm::TargetMachine &machine();
  const llvm::TargetLowering &loweringFor(const llvm::Function &F);
  bool becomesCall(const llvm::MemIntrinsic &Operation);
  std::optional<HiddenCall> mathsCallBehind(const llvm::Instruction &I);

  llvm::Module &M;
  std::unique_ptr<llvm::TargetMachine> Machine; // made when first needed
};

/// Whether Call is a square root that need not set errno.
bool becomesInstruction(const llvm::CallBase &Call);

/// These take in the global operators for objects and for arrays.
bool isOperatorNew(llvm::StringRef Symbol);
bool isOperatorDelete(llvm::StringRef Symbol);

/// Whether Symbol is a routine that belongs to the language rather than to a library.
bool isLanguageRoutine(llvm::StringRef Symbol);

} // namespace tally

#endif
