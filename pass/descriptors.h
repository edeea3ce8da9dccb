// Emits each probed function's layout::Descriptor.

#ifndef TALLY_PASS_DESCRIPTORS_H
#define TALLY_PASS_DESCRIPTORS_H

#include "pass/call_sites.h"
#include "pass/user_lines.h"

#include "rt/format/probes.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/StringMap.h"

namespace llvm {
class Constant;
class GlobalVariable;
class Module;
class Twine;
class Type;
} // namespace llvm

namespace tally {

struct EmittedDescriptor {
  llvm::GlobalVariable *Data = nullptr;
  uint64_t Hash = 0;

  uint32_t key() const { return static_cast<uint32_t>(Hash); }
};

/// Zeroed, and hidden from sanitizers.
llvm::GlobalVariable *addPrivateData(llvm::Module &M, llvm::Type *Shape, bool IsConstant,
                                     const llvm::Twine &Name);
/// In 32 bits, which the linker works out.
llvm::Constant *offsetBetween(llvm::Constant &From, llvm::Constant &To);

class Descriptors {
public:
  explicit Descriptors(llvm::Module &M);

  EmittedDescriptor emit(llvm::Function &F, llvm::ArrayRef<CallSite> Sites);
  /// For a function that its callers describe, since it may run no probe of its own. It leaves
  /// out the sites, and must come before the callers' descriptors.
  void emitSilent(llvm::Function &F);

private:
  class Encoder;

  void encode(Encoder &Out, llvm::Function &F, llvm::ArrayRef<CallSite> Sites);
  llvm::Constant *stringFor(llvm::StringRef Text);

  llvm::Module &M;
  UserLines Lines;
  llvm::StringMap<llvm::Constant *> Strings;
  llvm::DenseMap<const llvm::GlobalValue *, EmittedDescriptor> Silent;
  /// The other symbols through which a call can arrive at a function.
  llvm::DenseMap<const llvm::GlobalValue *, llvm::SmallVector<std::string, 1>> Aliases;
  unsigned Emitted = 0;
};

} // namespace tally

#endif
