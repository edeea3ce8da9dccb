// See identity.h.

#include "rt/process/identity.h"

#include "rt/about/facts.h"
#include "rt/about/setting.h"
#include "rt/calls/functions.h"
#include "rt/format/hash.h"
#include "rt/format/secrets.h"
#include "rt/os/kernel_text.h"
#include "rt/store/settings.h"

#include <climits>
#include <fcntl.h>
#include <sys/auxv.h>
#include <sys/utsname.h>

namespace tally::rt {
namespace {

using namespace layout;

/// Of the command line, and of the executable's path.
char Room[PATH_MAX];

template <size_t Capacity> void appendSafely(Buffer<Capacity> &Name, std::string_view Text) {
  constexpr size_t Longest = 64;
  for (size_t I = 0; I < Text.size() && I < Longest; ++I) {
    char Char = Text[I];
    bool IsPlain = (Char >= 'a' && Char <= 'z') || (Char >= 'A' && Char <= 'Z') ||
                   (Char >= '0' && Char <= '9') ||
                   (I != 0 && (Char == '-' || Char == '+' || Char == '.'));
    Name << (IsPlain ? Char : '_');
  }
}

/// Fills in Id from /proc, and returns its parent's pid, or 0. Pid 0 is this process, which has
/// another number there if /proc belongs to an outer namespace.
uint64_t readProcessId(uint64_t Pid, ProcessId &Id) {
  Buffer<64> Path;
  (Pid != 0 ? Path << "/proc/" << Pid : Path << "/proc/self") << "/stat";
  char Line[1024];
  std::string_view Fields = readFile(Path.chars(), Line, sizeof(Line));
  constexpr int ParentField = 4;
  constexpr int StartTimeField = 22;
  uint64_t StartTime = statField(Fields, StartTimeField);
  uint64_t Parent = statField(Fields, ParentField);
  Id = {takeNumber(Fields), StartTime};
  return Parent;
}

} // namespace

Buffer<160> profileName() {
  // A forked child keeps the program's name, whatever has become of the arguments.
  static Buffer<80> Program(nullptr);
  if (Program.view().empty())
    appendSafely(Program, baseName(viewOf(reinterpret_cast<const char *>(getauxval(AT_EXECFN)))));
  utsname Machine;
  Buffer<160> Name;
  Name << Program.view() << '.';
  if (sys(SYS_uname, &Machine) == 0)
    appendSafely(Name, viewOf(Machine.nodename));
  Name << '.' << static_cast<uint64_t>(sys(SYS_getpid));
  return Name;
}

void describeProcess(Thread &Me) {
  Header &Profile = *TheHeader;
  if (TheSettings.IsDisabled)
    return;
  size_t CommandSize = readFile("/proc/self/cmdline", Room, sizeof(Room)).size();
  Profile.Command = internText(Me, secrets::hideInArguments(Room, CommandSize));
  if (long Size = sys(SYS_readlinkat, AT_FDCWD, "/proc/self/exe", Room, sizeof(Room)); Size > 0)
    Profile.Executable = internText(Me, {Room, static_cast<size_t>(Size)});
  if (utsname Machine; sys(SYS_uname, &Machine) == 0)
    Profile.Host = internText(Me, viewOf(Machine.nodename));
  if (!TheSettings.RunName.empty())
    Profile.RunName = internText(Me, TheSettings.RunName);
  constexpr size_t BootIdSize = 36;
  Profile.BootHash = hashBytes(readFile("/proc/sys/kernel/random/boot_id", Room, BootIdSize));

  // Ancestry ties a run together without a trace in the program's environment.
  uint64_t Pid = 0;
  for (size_t I = 0; I < MaxLineage && (I == 0 || Pid > 1); ++I)
    Pid = readProcessId(Pid, Profile.Lineage[I]);
  recordSetting(Me);
}

void describeChild(Thread &Me, const ParentMapping &Parent) {
  Header &Profile = *TheHeader;
  readProcessId(0, Profile.Lineage[0]);
  inheritFacts(Me, Parent);
  const Header *Old = Parent.find(TheHeader);
  if (!Old)
    return;
  Profile.Command = inheritText(Me, Parent, Old->Command);
  Profile.Executable = inheritText(Me, Parent, Old->Executable);
  Profile.Host = inheritText(Me, Parent, Old->Host);
  Profile.RunName = inheritText(Me, Parent, Old->RunName);
  Profile.BootHash = Old->BootHash;
  copyBytes(&Profile.Lineage[1], Old->Lineage, (MaxLineage - 1) * sizeof(ProcessId));
}

} // namespace tally::rt
