// Writes what `tally inspect` has found. docs/filters.md lists the JSON keys.

#ifndef TALLY_DRIVER_INSPECT_LISTING_H
#define TALLY_DRIVER_INSPECT_LISTING_H

#include "driver/inspect/inventory.h"

namespace tally::inspect {

/// Tables of the functions with probes and without. Those from other compilers are only counted.
void writeTables(llvm::ArrayRef<Function> Functions, llvm::raw_ostream &Out);
/// A line for each.
void writeVerdicts(llvm::ArrayRef<Function> Functions, llvm::raw_ostream &Out);
void writeIdleEntries(llvm::ArrayRef<FilterEntry> Idle, llvm::raw_ostream &Out);
void writeJson(llvm::ArrayRef<Function> Functions, llvm::ArrayRef<FilterEntry> Idle,
               llvm::raw_ostream &Out);

} // namespace tally::inspect

#endif
