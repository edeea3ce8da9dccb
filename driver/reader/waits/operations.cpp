// See operations.h.

#include "driver/reader/waits/operations.h"

#include "llvm/ADT/StringMap.h"

namespace tally::reader {

layout::MpiWaitsFor waitsOf(llvm::StringRef Operation) {
  static const llvm::StringMap<layout::MpiWaitsFor> Known = {
#define TALLY_CALL(Name, Kind, Waits, ...) {"MPI_" #Name, layout::MpiWaitsFor::Waits},
#define TALLY_COLLECTIVE(Name, Waits, ...) {"MPI_" #Name, layout::MpiWaitsFor::Waits},
#include "rt/format/mpi_operations.def"
  };
  auto Found = Known.find(Operation);
  return Found != Known.end() ? Found->second : layout::MpiWaitsFor::Some;
}

} // namespace tally::reader
