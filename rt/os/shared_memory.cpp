// See shared_memory.h. Whatever cannot be found out counts as unsafe.

#include "rt/os/shared_memory.h"

#include "rt/os/descriptors.h"
#include "rt/os/kernel_text.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

namespace tally::rt {
namespace {

using namespace std::string_view_literals;

/// Without a constructor of its own, `Path()` would be zeroed, for which Clang calls memset.
struct Path : Buffer<640> {
  Path() {} // NOLINT(modernize-use-equals-default)
};

bool exists(const char *Name) { return sys(SYS_faccessat, AT_FDCWD, Name, F_OK) == 0; }

bool removeSuffix(std::string_view &Whole, std::string_view Suffix) {
  bool IsThere =
      Whole.size() >= Suffix.size() && same(after(Whole, Whole.size() - Suffix.size()), Suffix);
  Whole.remove_suffix(IsThere ? Suffix.size() : 0);
  return IsThere;
}

/// What some of systemd's files say of removing. Which of them would prevail is not worked out.
struct Verdicts {
  void read(const char *File) {
    KernelText Lines(File);
    IsUnclear |= Lines.hasFailed() && exists(File);
    for (std::string_view Line; Lines.nextLine(Line);) {
      std::string_view Key = trimmed(takeUntil(Line, '='));
      if (!same(Key, "RemoveIPC"sv) && !same(Key, "DynamicUser"sv))
        continue;
      Line = trimmed(Line);
      bool IsOff =
          same(Line, "no"sv) || same(Line, "false"sv) || same(Line, "off"sv) || same(Line, "0"sv);
      (IsOff ? SaysNo : SaysYes) = true;
    }
  }
  void readDropIns(const char *Folder) {
    forEachInFolder(Folder, [&](long /*Opened*/, std::string_view Name) {
      if (std::string_view Stem = Name; removeSuffix(Stem, ".conf"sv))
        read((Path() << Folder << '/' << Name).chars());
    });
  }

  bool SaysYes = false;
  bool SaysNo = false;
  bool IsUnclear = false;
};

bool lingers(uint32_t User) {
  KernelText Facts((Path() << "/run/systemd/users/" << uint64_t{User}).chars());
  for (std::string_view Line; Facts.nextLine(Line);)
    if (same(takeUntil(Line, '='), "NAME"sv))
      return !Line.empty() && exists((Path() << "/var/lib/systemd/linger/" << Line).chars());
  return false;
}

/// Removing is the default.
bool logoutsSpare(uint32_t User) {
  if (isSystemUser(User) || lingers(User))
    return true;
  Verdicts Found;
  Found.read("/etc/systemd/logind.conf");
  for (const char *Root : {"/etc", "/run", "/usr/local/lib", "/usr/lib"})
    Found.readDropIns((Path() << Root << "/systemd/logind.conf.d").chars());
  return Found.SaysNo && !Found.SaysYes && !Found.IsUnclear;
}

/// Its name without ".service", or nothing if the process belongs to none.
void findService(Buffer<256> &Name) {
  KernelText Groups("/proc/self/cgroup");
  for (std::string_view Line; Name.view().empty() && Groups.nextLine(Line);)
    while (!Line.empty() && Name.view().empty())
      if (std::string_view Step = takeUntil(Line, '/'); removeSuffix(Step, ".service"sv))
        Name << Step;
}

/// A unit also takes settings from its template, "web@", and from its prefixes, such as "web-".
bool appliesTo(std::string_view Service, std::string_view Unit) {
  if (same(Unit, "service"sv))
    return true;
  if (!removeSuffix(Unit, ".service"sv) || Unit.empty())
    return false;
  return Unit.back() == '@' || Unit.back() == '-' ? startsWith(Service, Unit) : same(Service, Unit);
}

/// A service removes nothing unless its unit says so.
bool serviceSpares() {
  Buffer<256> Service;
  findService(Service);
  if (Service.view().empty())
    return true;
  Verdicts Found;
  bool HasUnit = false;
  for (const char *Folder :
       {"/etc/systemd/system", "/etc/systemd/system.attached", "/run/systemd/system",
        "/run/systemd/transient", "/run/systemd/generator", "/run/systemd/generator.early",
        "/run/systemd/generator.late", "/usr/local/lib/systemd/system", "/usr/lib/systemd/system",
        "/lib/systemd/system"})
    forEachInFolder(Folder, [&](long /*Opened*/, std::string_view Name) {
      std::string_view Unit = Name;
      bool IsDropIns = removeSuffix(Unit, ".d"sv);
      if (!appliesTo(Service.view(), Unit))
        return;
      Path Whole;
      Whole << Folder << '/' << Name;
      IsDropIns ? Found.readDropIns(Whole.chars()) : Found.read(Whole.chars());
      HasUnit |= !IsDropIns;
    });
  return HasUnit && !Found.SaysYes && !Found.IsUnclear;
}

/// Gives the file system and the folder of it that a table of mounts has at /dev/shm.
void describeSharedMemory(const char *Table, Path &Into) {
  KernelText Mounts(Table);
  for (std::string_view Line; Mounts.nextLine(Line);) {
    takeWord(Line);
    takeWord(Line);
    std::string_view Device = takeWord(Line);
    std::string_view Folder = takeWord(Line);
    // Of several mounts at one place, the last hides the others.
    if (same(takeWord(Line), "/dev/shm"sv)) {
      Into.shorten(0);
      Into << Device << Folder;
    }
  }
}

} // namespace

bool sharedMemoryIsTheMachines() {
  constexpr ino_t FirstPidNamespace = 0xeffffffc;
  struct stat Status;
  if (sys(SYS_newfstatat, AT_FDCWD, "/proc/thread-self/ns/pid", &Status, 0) != 0 ||
      Status.st_ino != FirstPidNamespace)
    return false;
  Path Own;
  Path Machines;
  describeSharedMemory("/proc/thread-self/mountinfo", Own);
  describeSharedMemory("/proc/1/mountinfo", Machines);
  // A mount over /dev may hide the one that is listed.
  if (sys(SYS_newfstatat, AT_FDCWD, "/dev/shm", &Status, 0) != 0)
    return false;
  // Such a file system has no major number, and the kernel splits the minor one around that.
  uint64_t Minor = (Status.st_dev & 0xff) | (Status.st_dev >> 20 << 8);
  return startsWith(Own.view(), (Path() << "0:" << Minor << '/').view()) &&
         same(Own.view(), Machines.view());
}

bool machineHasCleaner() { return exists("/run/systemd/system") || exists("/run/elogind.pid"); }

bool isSystemUser(uint32_t User) {
  constexpr uint32_t FirstOrdinaryUser = 1000;
  return User < FirstOrdinaryUser;
}

bool cleanerSpares(uint32_t User) {
  return User == 0 || !machineHasCleaner() || (logoutsSpare(User) && serviceSpares());
}

} // namespace tally::rt
