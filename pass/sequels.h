// What a function does straight after a call. Where another probe comes at once, the one after the
// call has less to do, or nothing.

#ifndef TALLY_PASS_SEQUELS_H
#define TALLY_PASS_SEQUELS_H

#include "pass/call_sites.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"

namespace tally {

enum class Sequel : uint8_t {
  Work,     // something that may take time or crash, and so needs the position back
  Probe,    // a site or a return, either of which leads to a new position
  NextSite, // the site that is next in the list, and to which no other way leads
};

/// One for each site.
llvm::SmallVector<Sequel> findSequels(llvm::ArrayRef<CallSite> Sites);

} // namespace tally

#endif
