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
} // namespace llvm

namespace tally {

struct EmittedDescriptor {
  llvm::GlobalVariable *Data = nullptr;
  uint64_t Hash = 0;

  uint32_t key() const { return static_cast<uint32_t>(Hash); }
};

class Descriptors {
public:
  explicit Descriptors(llvm::Module &M);

  EmittedDescriptor emit(llvm::Function &F, llvm::ArrayRef<CallSite> Sites, bool MayBeTarget);
  /// For a function that needs no probes of its own, since its callers describe it.
  /// It must come before theirs.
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
