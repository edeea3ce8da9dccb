// `tally snapshot`: takes a snapshot of running processes from outside, or lists those taken.

#include "driver/commands/commands.h"
#include "driver/commands/profiles.h"
#include "driver/reader/runs/snapshots.h"
#include "driver/render/table.h"
#include "driver/support/output.h"
#include "driver/support/text.h"
#include "rt/format/marks.h"
#include "rt/format/snapshot_file.h"

#include "rt/format/cycle_counter.h"
#include "llvm/Support/FileSystem.h"

#include <chrono>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <thread>
#include <unistd.h>

namespace tally::commands {
namespace {

using llvm::Error;
using reader::Source;

struct Settings {
  std::string Name;
  bool Lists = false;
};

constexpr OptionFor<Settings> Options[] = {
    {"--name", "NAME", "Call it NAME, not 'snapshot'", setText<&Settings::Name>},
    {"--list", nullptr, "List the snapshots that there are, and take none",
     setFlag<&Settings::Lists>},
};

template <typename Clock> uint64_t nsOn() {
  return std::chrono::nanoseconds(Clock::now().time_since_epoch()).count();
}

/// The present time in the profiled process's ticks. This process reads the same clock, unless that
/// disagrees with the time of day, as on another machine. The ticks are then worked out from the
/// time of day.
uint64_t ticksNow(const layout::Header &Header) {
  uint64_t Ticks = Header.Source == layout::Clock::CycleCounter ? rt::readCycleCounter()
                                                                : nsOn<std::chrono::steady_clock>();
  uint64_t AgeNs = layout::remainderOf(nsOn<std::chrono::system_clock>(), Header.StartUnixNs);
  uint64_t OwnAgeNs = nsSinceStart(Header, Ticks);
  constexpr uint64_t Second = 1'000'000'000;
  if (std::max(AgeNs, OwnAgeNs) - std::min(AgeNs, OwnAgeNs) < Second + (AgeNs / 100))
    return Ticks;
  return Header.StartTicks + static_cast<uint64_t>((__uint128_t{AgeNs} << 32) /
                                                   std::max<uint64_t>(Header.NsPerTickQ32, 1));
}

long orError(long Result) { return Result < 0 ? -errno : Result; }

struct OpenFile {
  int Descriptor;
  uint64_t Size;
  uint64_t SizeLimit;

  long read(void *Bytes, uint64_t Count, off_t At) const {
    return orError(pread(Descriptor, Bytes, Count, At));
  }
  long write(const void *Bytes, uint64_t Count, off_t At) const {
    return orError(pwrite(Descriptor, Bytes, Count, At));
  }
  long truncate(off_t NewSize) const { return orError(ftruncate(Descriptor, NewSize)); }
};

/// Returns what SnapshotWriter::add() does.
long addToFile(const std::string &Path, const std::string &Profile, const layout::Mark &Taken,
               const layout::Mark *Reset) {
  int File = open(Path.c_str(), O_RDWR | O_CREAT | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC, 0600);
  if (File < 0)
    return -errno;
  std::unique_ptr<int, void (*)(const int *)> Closer(&File, [](const int *Open) { close(*Open); });
  for (int Waited = 0; orError(flock(File, LOCK_EX | LOCK_NB)) == -EWOULDBLOCK; ++Waited) {
    if (Waited == SnapshotLockMilliseconds)
      return -EBUSY;
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  struct stat Status;
  if (fstat(File, &Status) != 0 || !S_ISREG(Status.st_mode) || Status.st_nlink != 1)
    return -EEXIST;
  // A file that root makes for itself alone would be of no use to the program and its user.
  if (struct stat Owned; Status.st_size == 0 && stat(Profile.c_str(), &Owned) == 0)
    std::ignore = fchown(File, Owned.st_uid, -1);
  rlimit Limit = {RLIM_INFINITY, RLIM_INFINITY};
  getrlimit(RLIMIT_FSIZE, &Limit);
  return SnapshotWriter<OpenFile>::add(
      {File, static_cast<uint64_t>(Status.st_size), Limit.rlim_cur}, Taken, Reset);
}

Error takeSnapshot(const std::string &Profile, const Image &Records, const std::string &Name) {
  Scratch Reset = copyLastReset(Records);
  Scratch Taken =
      MarkTaker::take(Records, ticksNow(Records.header()), layout::MarkKind::FromOutside, Name);
  std::string Problem = "cannot take a snapshot of '" + Profile + "': ";
  if (rt::load(Records.header().FileBytes) > Records.size())
    return fail(Problem + "it grew while it was read", "try again");
  std::string Path = std::string(snapshotsStem(Profile)).append(layout::SnapshotsExtension);
  long Failure = Taken.bytes() ? addToFile(Path, Profile, *Taken.mark(), Reset.mark()) : -ENOMEM;
  if (Failure == SnapshotsAreDamaged)
    return fail(Problem + "its file of snapshots is damaged, or of an older format",
                "to start again, move '" + Path + "' away");
  if (Failure == SnapshotsAreFull)
    return fail(Problem + std::string(layout::SnapshotLimits),
                "to start again, move '" + Path + "' away");
  if (Failure != 0)
    return fail(Problem + std::strerror(static_cast<int>(-Failure)),
                "check that you can write to '" + Path + "', and that it is a plain file");
  return Error::success();
}

int takeAll(llvm::ArrayRef<Source> Sources, const std::string &Name) {
  std::vector<Problem> Failures;
  size_t Taken = 0;
  for (const Source &One : Sources) {
    if (One.Within)
      continue;
    Error Unreadable = reader::withImage(One, [&](const Image &Records, bool IsLive) {
      if (!IsLive)
        return;
      if (Error Failure = takeSnapshot(One.From.Path, Records, Name))
        Failures.push_back(takeProblem(std::move(Failure)));
      else
        ++Taken;
    });
    if (Unreadable)
      Failures.push_back(takeProblem(std::move(Unreadable)));
  }
  if (Taken == 0 && Failures.empty())
    Failures.push_back(
        {"there is nothing to take a snapshot of: the run has ended",
         "`tally report` shows all of it; for an older run that is still going, name "
         "its profiles or give --all"});
  printLosses(Failures, /*AreFatal=*/true);
  if (Taken != 0)
    llvm::outs() << "Took the snapshot '" << printable(Name) << "' of "
                 << counted(Taken, "process", "processes") << ".\n";
  return Failures.empty() ? 0 : FailureStatus;
}

Error list(llvm::ArrayRef<Source> Sources) {
  struct Row {
    std::string Label;
    uint64_t UnixNs; // of the earliest
    size_t Processes;
  };
  std::vector<Row> Rows;
  llvm::StringMap<size_t> Places;
  uint64_t StartUnixNs = UINT64_MAX;
  for (const Source &One : Sources) {
    llvm::Expected<reader::SnapshotList> List = reader::SnapshotList::read(One);
    if (!List)
      return List.takeError();
    if (List->damage())
      printWarning(*List->damage());
    StartUnixNs = std::min(StartUnixNs, One.From.StartUnixNs);
    for (const auto &[Label, Taken] : List->all()) {
      auto [Place, IsNew] = Places.try_emplace(Label, Rows.size());
      Row &Alike = IsNew ? Rows.emplace_back(Row{Label, UINT64_MAX, 0}) : Rows[Place->second];
      Alike.UnixNs = std::min(Alike.UnixNs, Taken->UnixNs);
      ++Alike.Processes;
    }
  }
  llvm::sort(Rows, [](const Row &A, const Row &B) {
    return std::tie(A.UnixNs, A.Label) < std::tie(B.UnixNs, B.Label);
  });
  render::Table Shown({{"at"}, {"processes"}, {"snapshot", render::Column::Words}});
  for (const Row &One : Rows)
    Shown.add({duration(static_cast<double>(layout::remainderOf(One.UnixNs, StartUnixNs))),
               grouped(One.Processes), printable(One.Label)});
  return writeOutput({"the list", ""}, [&](llvm::raw_ostream &Out) {
    constexpr size_t RoomForAnyName = 1000;
    if (Rows.empty())
      Out << "The run has no snapshots.\n";
    else
      Shown.write(Out, RoomForAnyName, /*WholeNames=*/true);
    return Error::success();
  });
}

int runSnapshot(const Arguments &Given) {
  Settings Chosen;
  if (Error Mistake = applyTable(Options, Given.Options, Chosen))
    return refuse(std::move(Mistake));
  if (Chosen.Lists && !Chosen.Name.empty())
    return refuse(fail("--name does not apply to --list", "give only one of the two"));
  if (Chosen.Name.size() > layout::MaxSnapshotNameBytes)
    return refuse(fail("the name is too long",
                       "give at most " + counted(layout::MaxSnapshotNameBytes, "byte")));
  reader::Listing Listed = reader::listSources(selectionOf(Given));
  printLosses(Listed.Losses, /*AreFatal=*/Listed.Sources.empty());
  if (Listed.Sources.empty())
    return FailureStatus;
  if (Chosen.Lists)
    return finish(list(Listed.Sources));
  return takeAll(Listed.Sources,
                 Chosen.Name.empty() ? std::string(layout::DefaultSnapshotName) : Chosen.Name);
}

} // namespace

Command snapshotCommand() {
  return {"snapshot",
          "[PATH...]",
          "Note the figures of a running program, for --from and --to",
          "It takes the named profiles, and the newest run of each named folder.\n"
          "The default PATH is the folder TALLY_OUTPUT, or else tally.out.",
          optionsOf(Options, SelectionOptions),
          runSnapshot};
}

} // namespace tally::commands
