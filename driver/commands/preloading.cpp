// See preloading.h.

#include "driver/commands/preloading.h"

#include "driver/llvm_versions.h"
#include "driver/reader/runs/profile_file.h"
#include "driver/support/elf_file.h"
#include "rt/format/light.h"
#include "rt/format/list_walk.h"
#include "rt/format/preloading.h"
#include "rt/format/samples.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"

#include <cstdlib>
#include <fcntl.h>
#include <map>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

namespace tally::commands {
namespace {

namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;

void addToVariable(const char *Name, const std::string &Value, bool AtFront) {
  const char *Old = std::getenv(Name);
  std::string New = !Old || *Old == 0 ? Value : AtFront ? Value + ":" + Old : Old + (":" + Value);
  setenv(Name, New.c_str(), /*replace=*/1);
}

/// What tells whether a process was only on the way to another.
struct Traits {
  std::string Executable;
  uint64_t CpuNs = 0;
  layout::Ending Ended = layout::Ending::Unknown;
  /// It has no probes and no MPI, and has ended.
  bool MayBeDropped = false;
  // Of the other programs that it and its descendants have run.
  bool HasStartedOthers = false;
  uint64_t OthersCpuNs = 0;
};

Traits readTraits(const reader::Origin &File) {
  llvm::Expected<reader::ProfileFile> Opened = reader::ProfileFile::open(File.Path);
  if (!Opened) {
    llvm::consumeError(Opened.takeError());
    return {};
  }
  const Image &Records = Opened->image();
  const layout::Header &Header = Records.header();
  ListWalk Lists(Records);
  const auto *Sampling = Lists.findSection<layout::Sampling>(Header.Sections);
  Traits Result;
  Result.Executable = Records.text(Header.Executable);
  Result.Ended = Header.Ended;
  Result.MayBeDropped =
      Sampling && (Sampling->Flags & layout::WasPreloaded) != 0 && !Opened->isLive();
  Lists.forEach(Header.NewestThread, [&](const layout::Thread &Record) {
    Result.MayBeDropped &= Record.NewestNode == Record.Root &&
                           !Lists.findSection<layout::LightCounters>(Record.Sections);
    if (const auto *Times = Lists.findSection<layout::ThreadTimes>(Record.Sections))
      Result.CpuNs += Times->CpuNs;
  });
  return Result;
}

bool isOfTheSystem(llvm::StringRef Executable) {
  return llvm::is_contained(
      llvm::ArrayRef<llvm::StringRef>{"/bin", "/sbin", "/usr/bin", "/usr/sbin"},
      path::parent_path(Executable));
}

bool isOnTheWay(const Traits &Process) {
  // An interpreter takes longer than that just to start.
  constexpr uint64_t LittleNs = 10'000'000;
  constexpr uint64_t LittleForScriptsNs = 200'000'000;
  bool IsTool = isOfTheSystem(Process.Executable);
  bool MayRunScript = IsTool || path::filename(Process.Executable).starts_with("python");
  if (!Process.MayBeDropped || Process.CpuNs > (MayRunScript ? LittleForScriptsNs : LittleNs))
    return false;
  // No stand-in sees a call of execl, after which the process seems to have been killed.
  bool HasExeced = Process.Ended == layout::Ending::Exec ||
                   (Process.Ended == layout::Ending::Unknown && Process.HasStartedOthers);
  return HasExeced || (Process.HasStartedOthers && Process.OthersCpuNs > Process.CpuNs) ||
         (IsTool && Process.CpuNs <= LittleNs);
}

struct ProgramFile {
  bool IsElf = false;
  bool IsDynamic = false;
  bool HasRuntime = false;
  bool IsForeign = false;
};

ProgramFile readProgramFile(const std::string &Path) {
  int Descriptor = open(Path.c_str(), O_RDONLY | O_CLOEXEC);
  auto Close = atScopeExit([&] { close(Descriptor); });
  ElfFile File(Descriptor);
  ProgramFile Result;
  size_t Count = 0;
  size_t Size = 0;
  if (elf_kind(File.get()) != ELF_K_ELF || elf_getphdrnum(File.get(), &Count) != 0)
    return Result;
  const char *Start = elf_rawfile(File.get(), &Size);
  llvm::StringRef Note(reinterpret_cast<const char *>(&rt::RuntimesNote), sizeof(rt::RuntimesNote));
  Result.IsElf = true;
  Result.IsForeign = gelf_getclass(File.get()) != ELFCLASS64;
  GElf_Phdr Segment;
  for (size_t I = 0; I < Count && gelf_getphdr(File.get(), static_cast<int>(I), &Segment); ++I) {
    Result.IsDynamic |= Segment.p_type == PT_INTERP;
    Result.HasRuntime |=
        Segment.p_type == PT_NOTE &&
        llvm::StringRef(Start, Size).substr(Segment.p_offset, Segment.p_filesz).contains(Note);
  }
  return Result;
}

/// What makes the kernel give the program rights that its user lacks, or null.
const char *findPrivilege(const std::string &Path, const struct stat &Status) {
  if ((Status.st_mode & S_ISUID) != 0 && Status.st_uid != getuid())
    return "is setuid";
  if ((Status.st_mode & S_ISGID) != 0 && Status.st_gid != getgid())
    return "is setgid";
  bool HasCapabilities = getxattr(Path.c_str(), "security.capability", nullptr, 0) > 0;
  return HasCapabilities && getuid() != 0 ? "has file capabilities" : nullptr;
}

std::optional<Problem> findObstacleIn(const std::string &Path) {
  struct stat Status;
  if (stat(Path.c_str(), &Status) != 0 || !S_ISREG(Status.st_mode) || !fs::can_execute(Path))
    return std::nullopt;
  std::string Start = "cannot profile '" + Path + "': it ";
  if (const char *Privilege = findPrivilege(Path, Status))
    return Problem{Start + Privilege + ", and such a program takes nothing from its environment",
                   "run a copy of it that has no privileges, or run it as its owner"};
  ProgramFile File = readProgramFile(Path);
  if (File.IsForeign)
    return Problem{Start + "is a 32-bit program", "build it for 64 bits"};
  if (File.IsElf && !File.IsDynamic && !File.HasRuntime)
    return Problem{Start + "is linked statically, so Tally's runtime cannot be loaded into it",
                   "link it without -static, or build it with tally-cc or tally-c++"};
  return std::nullopt;
}

} // namespace

llvm::Error preloadRuntime() {
  std::string Tally = fs::getMainExecutable("", nullptr);
  std::string Folder = path::parent_path(path::parent_path(Tally)).str() + "/lib";
  std::string Library = Folder + "/" + rt::PreloadLibrary;
  if (!fs::exists(Library) || llvm::StringRef(Folder).find_first_of(":;") != std::string::npos)
    return fail("cannot preload '" + Library + "', so only programs with probes get a profile",
                "install all of Tally, in a folder whose path has no colon or semicolon");
  // LD_PRELOAD takes a space for the end of a path, and LD_LIBRARY_PATH does not.
  if (llvm::StringRef(Folder).contains(' ')) {
    addToVariable("LD_LIBRARY_PATH", Folder, /*AtFront=*/false);
    Library = rt::PreloadLibrary;
  }
  addToVariable("LD_PRELOAD", Library, /*AtFront=*/false);
  // AddressSanitizer ends a program if any library comes before its own, though this one defines no
  // function at all.
  addToVariable("ASAN_OPTIONS", "verify_asan_link_order=0", /*AtFront=*/true);
  return llvm::Error::success();
}

void dropLaunchers(reader::Run &Files) {
  if (Files.size() < 2)
    return;
  std::vector<Traits> All;
  std::multimap<reader::ProcessKey, size_t> ByProcess;
  for (const reader::Origin &File : Files) {
    ByProcess.emplace(keyOf(File, File.Lineage[0]), All.size());
    All.push_back(readTraits(File));
  }
  for (size_t Later = 0; Later < Files.size(); ++Later)
    for (layout::ProcessId Id : Files[Later].Lineage)
      for (auto [Key, Earlier] : llvm::make_range(ByProcess.equal_range(keyOf(Files[Later], Id))))
        if (Id.Pid != 0 && Files[Earlier].StartUnixNs < Files[Later].StartUnixNs &&
            All[Earlier].Executable != All[Later].Executable) {
          All[Earlier].HasStartedOthers = true;
          All[Earlier].OthersCpuNs += All[Later].CpuNs;
        }
  if (llvm::all_of(All, isOnTheWay))
    return;
  reader::Run Kept;
  for (size_t I = 0; I < Files.size(); ++I)
    if (!isOnTheWay(All[I]) || fs::remove(Files[I].Path))
      Kept.push_back(std::move(Files[I]));
  Files = std::move(Kept);
}

std::optional<Problem> findObstacleToPreloading(const std::vector<std::string> &Command) {
  // The program may stand anywhere among a launcher's arguments.
  for (const std::string &Word : Command)
    if (llvm::ErrorOr<std::string> Path = Word.empty() ? Word : llvm::sys::findProgramByName(Word))
      if (std::optional<Problem> Found = findObstacleIn(*Path))
        return Found;
  return std::nullopt;
}

} // namespace tally::commands
