// The folders of the control groups that the process is in, for one controller.

#ifndef TALLY_RT_OS_CGROUP_H
#define TALLY_RT_OS_CGROUP_H

#include "rt/os/system.h"

namespace tally::rt {

/// Any ancestor may have the limit. In a container, only the mount's own folder may exist.
class Cgroup {
public:
  /// Starts at the innermost.
  explicit Cgroup(std::string_view Controller);

  /// False once it has gone past the outermost.
  bool exists() const { return MountSize != 0 && FolderSize >= MountSize; }
  void goUp();
  bool isVersion1() const { return IsVersion1; }
  /// The path of a file in the present folder. It lasts until the next call.
  const char *file(std::string_view Name);

private:
  Buffer<1024> Path;
  size_t MountSize = 0;
  size_t FolderSize = 0;
  bool IsVersion1 = false;
};

} // namespace tally::rt

#endif
