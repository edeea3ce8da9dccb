// The pages of comparisons. Each is the page of one run, with sections of its own in front.

#ifndef TALLY_DRIVER_PAGE_PAGE_H
#define TALLY_DRIVER_PAGE_PAGE_H

#include "llvm/Support/Error.h"

namespace tally::reports {
struct Diff;
struct Scale;
} // namespace tally::reports

namespace tally::page {

llvm::Error writeDiffPage(const reports::Diff &Subject, llvm::raw_ostream &Out);
llvm::Error writeScalePage(const reports::Scale &Subject, llvm::raw_ostream &Out);

} // namespace tally::page

#endif
