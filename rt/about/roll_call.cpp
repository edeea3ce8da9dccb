// See roll_call.h.

#include "rt/about/roll_call.h"

#include "rt/about/facts.h"
#include "rt/os/system.h"
#include "rt/store/mapping.h"

#include <climits>
#include <fcntl.h>

namespace tally::rt {
namespace {

long Folder = -1;

/// The type of lock that the command leaves in its argument.
int lockJob(int Command, short Type) {
  struct flock Lock = {};
  Lock.l_type = Type;
  Lock.l_start = static_cast<off_t>(TheAbout->Place.Job >> 2);
  Lock.l_len = 1;
  return sys(SYS_fcntl, Folder, Command, &Lock) == 0 ? Lock.l_type : F_UNLCK;
}

} // namespace

void showWorking(bool IsWorking) {
  std::string_view Path = profilePath();
  if (Folder < 0 && !Path.empty() && TheAbout && TheAbout->Place.Job != 0) {
    Path.remove_suffix(baseName(Path).size());
    Buffer<PATH_MAX> Name;
    Folder = sys(SYS_openat, AT_FDCWD, (Name << Path).chars(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  }
  if (Folder >= 0)
    lockJob(F_OFD_SETLK, IsWorking ? F_RDLCK : F_UNLCK);
}

bool othersAreWorking() { return Folder >= 0 && lockJob(F_OFD_GETLK, F_WRLCK) != F_UNLCK; }

} // namespace tally::rt
