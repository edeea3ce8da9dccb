// Says what is probed and why the rest is not: in remarks for -Rpass=tally and -Rpass-missed=tally,
// and in the records of unprobed_records.h.

#ifndef TALLY_PASS_EXPLANATIONS_H
#define TALLY_PASS_EXPLANATIONS_H

#include "pass/call_sites.h"
#include "pass/selection.h"
#include "pass/shared/filter/filter.h"

#include "llvm/ADT/ArrayRef.h"

#include <set>

namespace llvm {
class DISubprogram;
} // namespace llvm

namespace tally {

/// The functions that a module had before the optimiser took any away.
class SourceFunctions {
public:
  void note(llvm::Module &M, llvm::ArrayRef<filter::Filter> Filters);
  /// Comes after the probes, or after they are put off until the link.
  void explain(llvm::Module &M);

private:
  struct Entry {
    std::string Symbol;
    const llvm::DISubprogram *Source;
    NameContext Context;
    unprobed::Reason Why;
    llvm::StringRef Rule; // the context owns it
  };
  static void remarkOnMissing(llvm::Module &M, const Entry &Missing);

  std::vector<Entry> Entries;
  std::set<std::string> Records;
};

void remarkOnProbes(llvm::Function &F, llvm::ArrayRef<CallSite> Sites, const FunctionSet &Probed);

} // namespace tally

#endif
