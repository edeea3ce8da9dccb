// Chooses the form of each site's probes, by how often it is likely to run.

#ifndef TALLY_PASS_PROBE_FORMS_H
#define TALLY_PASS_PROBE_FORMS_H

#include "pass/call_sites.h"
#include "pass/control_flow.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"

namespace tally {

/// From the fastest to the shortest. docs/architecture.md describes them.
enum class ProbeForm : uint8_t { TwoCopies, OneCopy, Short, Rare };

/// One for each site.
llvm::SmallVector<ProbeForm> chooseForms(llvm::Function &F, llvm::ArrayRef<CallSite> Sites,
                                         ControlFlow &Flow, bool MayRecurse);

} // namespace tally

#endif
