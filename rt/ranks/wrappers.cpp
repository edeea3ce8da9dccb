// See wrappers.h.

#include "rt/ranks/wrappers.h"

#include "rt/about/facts.h"
#include "rt/calls/threads.h"
#include "rt/os/rebinding.h"
#include "rt/ranks/bindings.h"
#include "rt/store/mapping.h"

#include <climits>
#include <dlfcn.h>
#include <fcntl.h>
#include <iterator>
#include <unistd.h>
#include <utility>

namespace tally::rt {
namespace {

using namespace std::string_view_literals;

constexpr std::string_view MarkOfMpi = "PMPI_Init";

bool HasWrappers;

} // namespace

void loadMpiWrappers() {
  LoadedObject Mpi = findExporter(MarkOfMpi).Object;
  LoadedObject Own = findLoadedObject(reinterpret_cast<uintptr_t>(&loadMpiWrappers));
  if (Mpi.Path.empty() || Own.Path.empty() ||
      findExporter(viewOf(TALLY_ABI_NAME(mpi_wrappers))).Object.IsKnown)
    return;
  std::string_view Name = baseName(Mpi.Path);
  Buffer<PATH_MAX> Path;
  Path << std::string_view(Own.Path.data(), Own.Path.size() - baseName(Own.Path).size())
       << "libtally-" << after(Name, startsWith(Name, "lib"sv) ? 3 : 0);
  // An older glibc has dlopen in a library of its own, which MPI needs and the runtime does not.
  auto *Open = reinterpret_cast<decltype(&dlopen)>(firstToDefine("dlopen"sv).addressOf("dlopen"sv));
  // Looking first keeps a failure out of the program's dlerror().
  if (Open && sys(SYS_faccessat, AT_FDCWD, Path.chars(), R_OK) == 0)
    Open(Path.chars(), RTLD_NOW);
  if (!HasWrappers)
    recordFact(*load(TheHeader->NewestThread), "mpi.lacks_wrappers"sv, Name);
}

void takeMpiCalls(const MpiWrapper *Wrappers, size_t Count) {
  static Binding Bindings[MpiJobTotals::MaxOperations];
  if (std::exchange(HasWrappers, true) || !TheHeader || Count > std::size(Bindings))
    return;
  ElfObject Mpi = firstToDefine(MarkOfMpi);
  for (size_t I = 0; I < Count; ++I) {
    std::string_view Symbol = after(viewOf(Wrappers[I].RealName), 1);
    Bindings[I] = {Symbol, Wrappers[I].Address,
                   firstToDefine(Symbol).is(Mpi) ? Mpi.addressOf(Symbol) : 0};
  }
  Rebinder Calls(Bindings, Count);
  for (size_t I = 0; I < Count; ++I)
    if (Bindings[I].Real != 0)
      Calls.redefine(Mpi, Bindings[I]);
  Calls.rebindAllBut(Mpi);
  for (std::string_view Mark : MarksOfFortran)
    Calls.redirectIn(Mark, "P"sv, Mpi);
  findBindings();
}

} // namespace tally::rt
