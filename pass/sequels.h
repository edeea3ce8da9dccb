// What a function does straight after a call. Where another call comes at once, the probe after the
// first has less to do, or nothing.
//
// A return is work like any other. A deep recursion may do nothing else for a long time, which
// would all go to the last function that it called.

#ifndef TALLY_PASS_SEQUELS_H
#define TALLY_PASS_SEQUELS_H

#include "pass/call_sites.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"

namespace tally {

enum class Sequel : uint8_t {
  Work,     // something that may take time or crash, and so needs the position back
  AnySite,  // a site, whose probe moves the position anyway
  NextSite, // the site that is next in the list, and to which no other way leads
};

/// One for each site.
llvm::SmallVector<Sequel> findSequels(llvm::ArrayRef<CallSite> Sites);

} // namespace tally

#endif
