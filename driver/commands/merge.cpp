// `tally merge`: packs the chosen profiles into one file, and loses none on the way.

#include "driver/commands/commands.h"
#include "driver/commands/profiles.h"
#include "driver/reader/pack_writer.h"
#include "driver/reader/runs/profile_file.h"
#include "driver/reader/runs/snapshots.h"
#include "driver/support/output.h"
#include "driver/support/text.h"

#include "llvm/Support/Path.h"

#include <set>

namespace tally::commands {
namespace {

namespace fs = llvm::sys::fs;

struct Settings {
  std::string Path;
  bool Removes = false;
};

constexpr OptionFor<Settings> Options[] = {
    {"-o,--output", "FILE", "Write to FILE, whole or not at all", setText<&Settings::Path>},
    {"--remove", nullptr, "Then remove the profiles that FILE holds in full",
     setFlag<&Settings::Removes>},
};

llvm::Error check(const Output &To, bool Removes) {
  if (Removes && To.Path == "-")
    return fail("--remove cannot know that standard output is kept", "give -o a file");
  if (To.Path.empty())
    return fail("there is no file to merge into", "give -o FILE, such as -o job.tally");
  // As in `tally merge -o *.tally`, where the first profile would be lost.
  if (To.Path != "-" && !llvm::errorToBool(reader::ProfileFile::open(To.Path).takeError()))
    return fail("cannot write " + llvm::Twine(To.What) + " to '" + To.Path +
                    "': that is the profile of a process",
                "give -o another name");
  return checkOutput(To);
}

/// Whether Path is a merged file that holds something which Run does not.
bool holdsMoreThan(const reader::Listing &Run, const std::string &Path) {
  llvm::Expected<std::shared_ptr<const reader::Pack>> Old = reader::Pack::open(Path);
  if (!Old || !*Old)
    return llvm::errorToBool(Old.takeError());
  // A later copy of a process takes the place of an earlier one, if it has its snapshots too.
  auto KeyOf = [](const reader::Source &One, bool HasSnapshots) {
    return std::tuple(One.From.StartUnixNs, One.From.BootHash, One.From.Pid, HasSnapshots);
  };
  auto HasSnapshots = [](const reader::Source &One) {
    return One.Within ? One.Member->Snapshots.has_value()
                      : fs::exists(reader::snapshotsPath(One.From.Path));
  };
  std::set<decltype(KeyOf({}, false))> Kept;
  for (const reader::Source &One : Run.Sources)
    Kept.insert({KeyOf(One, false), KeyOf(One, HasSnapshots(One))});
  std::vector<reader::Source> Held = reader::listFile(Path).Sources;
  return Held.size() != (*Old)->members().size() || llvm::any_of(Held, [&](const auto &One) {
           return Kept.count(KeyOf(One, HasSnapshots(One))) == 0;
         });
}

/// Named as `cp --backup=numbered` does, so that it does not count among a folder's profiles.
std::string backupName(const std::string &Path) {
  for (unsigned Number = 1;; ++Number)
    if (std::string Name = Path + ".~" + std::to_string(Number) + "~"; !fs::exists(Name))
      return Name;
}

/// Returns the profiles whose snapshots those are.
std::set<std::string> warnOfDamagedSnapshots(const reader::Listing &Run) {
  std::vector<Problem> Damage;
  std::set<std::string> Profiles;
  for (const reader::Source &One : Run.Sources)
    if (auto List = llvm::expectedToOptional(reader::SnapshotList::read(One));
        List && List->damage()) {
      Damage.push_back(*List->damage());
      Profiles.insert(One.From.Path);
    }
  printLosses(Damage, /*AreFatal=*/false);
  return Profiles;
}

/// The profiles that can no longer change, so that a merge that starts now gets all of each.
std::vector<std::string> finishedProfiles(const reader::Listing &Run) {
  std::vector<std::string> Paths;
  size_t Unfinished = 0;
  for (const reader::Source &One : Run.Sources) {
    if (One.Within)
      continue;
    auto File = llvm::expectedToOptional(reader::ProfileFile::open(One.From.Path));
    if (File && File->hasSurelyEnded())
      Paths.push_back(One.From.Path);
    else
      ++Unfinished;
  }
  if (Unfinished != 0)
    printNote("not removing the files of " + counted(Unfinished, "process", "processes") +
              " that may still be running");
  return Paths;
}

/// The process of such a profile may yet fork workers, which need their folder though it is empty.
bool holdsLiveProfile(const std::string &Folder) {
  std::error_code Failure;
  for (fs::directory_iterator Entry(Folder, Failure), End; !Failure && Entry != End;
       Entry.increment(Failure))
    if (auto File = llvm::expectedToOptional(reader::ProfileFile::open(Entry->path()));
        File && !File->hasSurelyEnded())
      return true;
  return false;
}

llvm::Error removeProfiles(llvm::ArrayRef<std::string> Profiles, std::vector<std::string> Named) {
  for (const std::string &Profile : Profiles)
    for (const std::string &Path : {Profile, reader::snapshotsPath(Profile)})
      if (std::error_code Failure = fs::remove(Path))
        return fail("cannot remove '" + Path + "': " + Failure.message(),
                    "the merged file is complete, and holds it");
  if (Named.empty())
    Named.push_back(reader::outputFolder());
  // This fails for anything but an empty folder.
  for (const std::string &Path : Named) {
    std::string Inner = Path + "/" + layout::ChildrensFolder;
    if (!holdsLiveProfile(Path) && rmdir(Inner.c_str()) == 0)
      rmdir(llvm::sys::path::parent_path(Inner).str().c_str());
    rmdir(Path.c_str());
  }
  return llvm::Error::success();
}

int runMerge(const Arguments &Given) {
  Settings Wanted;
  if (llvm::Error Mistake = applyTable(Options, Given.Options, Wanted))
    return refuse(std::move(Mistake));
  Output To{"the merged profile", Wanted.Path};
  To.IsProfile = true;
  if (llvm::Error Mistake = check(To, Wanted.Removes))
    return refuse(std::move(Mistake));
  reader::Selection Chosen = selectionOf(Given);
  reader::Listing Run = reader::listSources(Chosen);
  printLosses(Run.Losses, /*AreFatal=*/Run.Sources.empty());
  if (Run.Sources.empty())
    return FailureStatus;
  if (Chosen.OlderRuns != 0)
    printNote("merging the newest run; --all adds the older ones");
  std::set<std::string> Damaged = warnOfDamagedSnapshots(Run);
  if (To.Path != "-" && holdsMoreThan(Run, To.Path))
    To.Backup = backupName(To.Path);
  auto Finished = Wanted.Removes ? finishedProfiles(Run) : std::vector<std::string>();
  // A sound copy of the snapshots may turn up, and is of use only beside its profile.
  size_t Removable = Finished.size();
  llvm::erase_if(Finished, [&](const std::string &Path) { return Damaged.count(Path) != 0; });
  if (size_t Kept = Removable - Finished.size())
    printNote("not removing the files of " + counted(Kept, "process", "processes") +
              " with damaged snapshots");
  if (llvm::Error Failure =
          writeOutput(To, [&](llvm::raw_ostream &Out) { return reader::writePack(Run, Out); }))
    return finish(std::move(Failure));
  if (!To.Backup.empty())
    printNote("'" + To.Path + "' held other profiles, and that file is now '" + To.Backup + "'");
  return Wanted.Removes ? finish(removeProfiles(Finished, Given.Operands)) : 0;
}

} // namespace

Command mergeCommand() {
  return {"merge",
          "-o FILE [PATH...]",
          "Pack a run into one compact file, which every command reads",
          SelectionHelp,
          optionsOf(Options, SelectionOptions),
          runMerge};
}

} // namespace tally::commands
