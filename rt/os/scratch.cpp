// The runtime's side of rt/format/scratch.h.

#include "rt/format/scratch.h"

#include "rt/os/system.h"

#include <sys/mman.h>

namespace tally {

char *mapScratch(uint64_t Size) {
  long Address = rt::sys(SYS_mmap, nullptr, Size, PROT_READ | PROT_WRITE,
                         MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  return Address < 0 ? nullptr : reinterpret_cast<char *>(Address);
}

void unmapScratch(char *Bytes, uint64_t Size) { rt::sys(SYS_munmap, Bytes, Size); }

} // namespace tally
