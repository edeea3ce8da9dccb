// See cgroup.h.

#include "rt/os/cgroup.h"

#include "rt/os/kernel_text.h"

namespace tally::rt {

Cgroup::Cgroup(std::string_view Controller) {
  KernelText File("/proc/thread-self/cgroup");
  for (std::string_view Line; !IsVersion1 && File.nextLine(Line);) {
    takeUntil(Line, ':');
    std::string_view Controllers = takeUntil(Line, ':');
    if (!Controllers.empty() && !contains(Controllers, Controller))
      continue;
    IsVersion1 = !Controllers.empty();
    Path.shorten(0);
    Path << "/sys/fs/cgroup";
    if (IsVersion1)
      Path << '/' << Controller;
    MountSize = Path.view().size();
    FolderSize = (Path << (Line.size() > 1 ? Line : std::string_view())).view().size();
  }
}

void Cgroup::goUp() {
  while (Path.view()[--FolderSize] != '/') {
  }
}

const char *Cgroup::file(std::string_view Name) {
  Path.shorten(FolderSize);
  return (Path << '/' << Name).chars();
}

} // namespace tally::rt
