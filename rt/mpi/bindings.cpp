// Hands the runtime the list of wrappers as this library is loaded; see rt/ranks/wrappers.h.

#include "rt/mpi/operations.h"
#include "rt/mpi/services.h"

#include <iterator>

namespace tally::mpi {

/// Tells the runtime, which starts before this library does, that it need not load one.
[[gnu::visibility("default")]] extern const bool HasWrappers asm(TALLY_ABI_NAME(mpi_wrappers));
const bool HasWrappers = true;

namespace {

[[gnu::constructor]] void offerWrappers() {
#define WRAPPER(Name) {"PMPI_" #Name, reinterpret_cast<uintptr_t>(&MPI_##Name)},
#define TALLY_CALL(Name, ...) WRAPPER(Name)
#define TALLY_COLLECTIVE(Name, ...) WRAPPER(Name)
  const rt::MpiWrapper Wrappers[] = {WRAPPER(Init) WRAPPER(Init_thread) WRAPPER(Finalize)
                                         WRAPPER(Pcontrol) WRAPPER(Abort)
#include "rt/format/mpi_operations.def"
  };
  rt::ForMpi.TakeCalls(Wrappers, std::size(Wrappers));
}

} // namespace
} // namespace tally::mpi
