// Tells apart functions whose names would look the same in a table.

#ifndef TALLY_DRIVER_RENDER_LOOKALIKES_H
#define TALLY_DRIVER_RENDER_LOOKALIKES_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

#include <string>
#include <vector>

namespace tally::render {

/// What a cell's name leaves out.
struct Identity {
  uint32_t Id = 0; // equal for the cells of one function
  llvm::StringRef FullName;
  llvm::StringRef File;
};

/// A short, printable and different text for each of two or more functions: the words at which its
/// name departs from the others, or else its file, and a number if that is not enough.
std::vector<std::string> differencesOf(llvm::ArrayRef<Identity> Alike);

} // namespace tally::render

#endif
