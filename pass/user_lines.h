// Which line of the user's a call comes from, when it was inlined from system headers.

#ifndef TALLY_PASS_USER_LINES_H
#define TALLY_PASS_USER_LINES_H

#include "llvm/ADT/DenseMap.h"

#include <string>
#include <vector>

namespace llvm {
class DIFile;
class DILocation;
class Module;
} // namespace llvm

namespace tally {

/// Puts the command's folders of system headers into the module, where a linker finds them too.
void noteSystemFolders(llvm::Module &M);

class UserLines {
public:
  explicit UserLines(const llvm::Module &M);

  /// Of Place and the places into which it was inlined, the innermost that is in no system header,
  /// or else the outermost. Place may be null.
  const llvm::DILocation *find(const llvm::DILocation *Place);

private:
  bool isInSystemHeader(const llvm::DILocation &Place);

  const llvm::Module &M;
  std::vector<std::string> Folders;
  llvm::DenseMap<const llvm::DIFile *, bool> IsSystemHeader;
};

} // namespace tally

#endif
