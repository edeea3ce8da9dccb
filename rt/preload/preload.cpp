// libtally-preload.so, which `tally run` has the loader put into every process of a command.
//
// It loads the runtime into those that have none and are no launcher. Preloading the runtime itself
// would profile every shell on the way, and would displace the runtime that a program was built
// for.

#include "rt/format/preloading.h"

#include <algorithm>
#include <cerrno>
#include <climits>
#include <cstdio>
#include <cstring>
#include <dlfcn.h>
#include <link.h>
#include <unistd.h>

namespace tally::rt {

bool IsPreloading;

namespace {

/// Shells, and programs whose job is to start another, by the names of their files.
/// Each has a space on either side.
constexpr char Launchers[] =
    " ash bash busybox csh bsd-csh dash fish ksh ksh93 mksh sh tcsh zsh chrt env flock ionice "
    "nice nohup numactl prlimit setarch setsid stdbuf taskset time timeout xargs tally ssh "
    "aprun jsrun salloc sbatch srun mpiexec mpirun orted orterun prte prted prterun "
    "mpiexec.hydra hydra_pmi_proxy hydra_bstrap_proxy mpirun_rsh mpispawn hwloc-bind ";

const char *nameIn(const char *Path) {
  const char *Slash = std::strrchr(Path, '/');
  return Slash ? Slash + 1 : Path;
}

bool isLauncher() {
  char Path[PATH_MAX] = {};
  if (readlink("/proc/self/exe", Path, sizeof(Path) - 1) <= 0)
    return false;
  char Word[NAME_MAX + 3];
  std::snprintf(Word, sizeof(Word), " %.255s ", nameIn(Path));
  return std::strstr(Launchers, Word) != nullptr;
}

bool hasRuntimesNote(const dl_phdr_info &Object, const ElfW(Phdr) & Segment) {
  return Segment.p_type == PT_NOTE &&
         memmem(reinterpret_cast<void *>(Object.dlpi_addr + Segment.p_vaddr), Segment.p_filesz,
                &RuntimesNote, sizeof(RuntimesNote));
}

/// The name also tells a runtime from before the note.
int isRuntime(dl_phdr_info *Object, size_t /*Size*/, void * /*Argument*/) {
  return std::strcmp(nameIn(Object->dlpi_name), "libtally.so") == 0 ||
         std::any_of(Object->dlpi_phdr, Object->dlpi_phdr + Object->dlpi_phnum,
                     [&](const ElfW(Phdr) & Each) { return hasRuntimesNote(*Object, Each); });
}

[[gnu::constructor]] void loadRuntime() {
  int Saved = errno;
  IsPreloading = !isLauncher() && dl_iterate_phdr(isRuntime, nullptr) == 0;
  if (IsPreloading && !dlopen("$ORIGIN/libtally.so", RTLD_NOW | RTLD_LOCAL))
    dprintf(STDERR_FILENO, "tally: warning: %s; running without a profile\n", dlerror());
  errno = Saved;
}

} // namespace

/// OpenMP looks for its tool among the global symbols, which those of the runtime are not.
extern "C" [[gnu::visibility("default")]] void *
ompt_start_tool(unsigned Version, const char *OpenMp) { // NOLINT(readability-identifier-naming)
  using Starter = void *(*)(unsigned, const char *);
  auto Next = reinterpret_cast<Starter>(dlsym(RTLD_NEXT, "ompt_start_tool"));
  void *Runtime = IsPreloading ? dlopen("$ORIGIN/libtally.so", RTLD_NOW | RTLD_NOLOAD) : nullptr;
  if (void *Own = Runtime ? dlsym(Runtime, TALLY_START_OPENMP_TOOL) : nullptr)
    return reinterpret_cast<void *(*)(unsigned, const char *, Starter)>(Own)(Version, OpenMp, Next);
  return Next ? Next(Version, OpenMp) : nullptr;
}

} // namespace tally::rt
