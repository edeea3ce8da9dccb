// `tally prune`: bounds a folder by size or age. It removes only the profiles of processes that
// have surely ended, each with its snapshots.

#include "driver/commands/commands.h"
#include "driver/reader/runs/profile_file.h"
#include "driver/reader/runs/sources.h"
#include "driver/support/text.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Path.h"

#include <cmath>
#include <ctime>
#include <sys/stat.h>

namespace tally::commands {
namespace {

namespace fs = llvm::sys::fs;
using llvm::StringRef;

struct Settings {
  std::optional<double> MostBytes;
  std::optional<double> MostSeconds;
  bool OnlyLists = false;
};

/// A number that is not negative, and one of the units.
std::optional<double> amountIn(StringRef Value, const Choices<double> &Units) {
  StringRef Digits = Value.take_while([](char Next) { return llvm::isDigit(Next) || Next == '.'; });
  double Number = 0;
  if (Digits.getAsDouble(Number) || !std::isfinite(Number))
    return std::nullopt;
  for (const auto &[Name, Factor] : Units)
    if (Value.drop_front(Digits.size()).trim().equals_insensitive(Name))
      return Number * Factor;
  // A bare number is more likely a slip than a wish to remove nearly everything.
  return Value == "0" ? std::optional(0.0) : std::nullopt;
}

llvm::Error setSize(StringRef Value, Settings &Into) {
  Into.MostBytes = amountIn(Value, {{"b", 1},
                                    {"k", 0x1p10},
                                    {"kb", 0x1p10},
                                    {"kib", 0x1p10},
                                    {"m", 0x1p20},
                                    {"mb", 0x1p20},
                                    {"mib", 0x1p20},
                                    {"g", 0x1p30},
                                    {"gb", 0x1p30},
                                    {"gib", 0x1p30}});
  if (!Into.MostBytes)
    return fail("--max-size cannot be '" + Value + "'", "give a size with its unit, such as 500M");
  return llvm::Error::success();
}

llvm::Error setAge(StringRef Value, Settings &Into) {
  Into.MostSeconds = amountIn(Value, {{"s", 1}, {"m", 60}, {"h", 3600}, {"d", 86400}});
  if (!Into.MostSeconds)
    return fail("--max-age cannot be '" + Value + "'",
                "give a time in s, m, h or d, such as 90m or 7d");
  return llvm::Error::success();
}

constexpr OptionFor<Settings> Options[] = {
    {"--max-size", "SIZE", "Remove the oldest profiles until the rest fit in SIZE, such as 500M",
     setSize},
    {"--max-age", "AGE", "Remove the profiles last written over AGE ago, such as 12h or 7d",
     setAge},
    {"--dry-run", nullptr, "List what would be removed, and remove nothing",
     setFlag<&Settings::OnlyLists>},
};

struct Candidate {
  std::vector<std::string> Files; // the profile is last
  uint64_t Bytes = 0;
  double WrittenAt = 0; // in seconds since 1970
  bool HasEnded = false;
};

/// A link is somebody's own arrangement, and is left alone.
bool addFile(const std::string &Path, Candidate &Into) {
  constexpr uint64_t BlockBytes = 512;
  struct stat Status;
  if (lstat(Path.c_str(), &Status) != 0 || !S_ISREG(Status.st_mode))
    return false;
  Into.Files.push_back(Path);
  Into.Bytes += std::max<uint64_t>(Status.st_size, Status.st_blocks * BlockBytes);
  Into.WrittenAt =
      std::max(Into.WrittenAt, static_cast<double>(Status.st_mtim.tv_sec) +
                                   (static_cast<double>(Status.st_mtim.tv_nsec) / 1e9));
  return true;
}

/// Merged files were made on purpose, and do not open as the profile of a process.
std::error_code addProfilesIn(const llvm::Twine &Folder, std::vector<Candidate> &Into) {
  std::error_code Failure;
  for (fs::directory_iterator Entry(Folder, Failure), End; !Failure && Entry != End;
       Entry.increment(Failure)) {
    if (llvm::sys::path::extension(Entry->path()) != ".tally")
      continue;
    auto Profile = llvm::expectedToOptional(reader::ProfileFile::open(Entry->path()));
    Candidate Found;
    addFile(reader::snapshotsPath(Entry->path()), Found);
    Found.HasEnded = Profile && Profile->hasSurelyEnded();
    if (Profile && addFile(Entry->path(), Found))
      Into.push_back(std::move(Found));
  }
  return Failure;
}

/// Returns whether all of its files are gone.
bool remove(const Candidate &One, bool OnlyLists) {
  for (const std::string &Path : One.Files) {
    if (OnlyLists) {
      llvm::outs() << printable(Path) << '\n';
    } else if (std::error_code Failure = fs::remove(Path)) {
      printError({"cannot remove '" + Path + "': " + Failure.message(),
                  "check the permissions of its folder"});
      return false;
    }
  }
  return true;
}

int prune(const std::string &Folder, const Settings &Wanted) {
  std::vector<Candidate> All;
  if (std::error_code Failure = addProfilesIn(Folder, All))
    return finish(fail("cannot read '" + Folder + "': " + Failure.message()));
  static_cast<void>(addProfilesIn(Folder + "/" + layout::ChildrensFolder, All));
  llvm::sort(All, [](const Candidate &A, const Candidate &B) {
    return std::tie(A.WrittenAt, A.Files) < std::tie(B.WrittenAt, B.Files);
  });
  uint64_t Whole = 0;
  for (const Candidate &One : All)
    Whole += One.Bytes;
  uint64_t Left = Whole;
  size_t Removed = 0;
  size_t Spared = 0;
  auto Now = static_cast<double>(std::time(nullptr) + 1);
  for (const Candidate &One : All) {
    if (static_cast<double>(Left) <= Wanted.MostBytes.value_or(INFINITY) &&
        Now - One.WrittenAt <= Wanted.MostSeconds.value_or(INFINITY))
      break;
    if (One.HasEnded && !remove(One, Wanted.OnlyLists))
      return FailureStatus;
    ++(One.HasEnded ? Removed : Spared);
    Left -= One.HasEnded ? One.Bytes : 0;
  }
  llvm::outs() << (Wanted.OnlyLists ? "Would remove " : "Removed ") << counted(Removed, "profile")
               << " (" << bytesText(Whole - Left) << ") from '" << printable(Folder)
               << "', leaving " << grouped(All.size() - Removed) << " (" << bytesText(Left)
               << ").\n";
  llvm::outs().flush();
  if (Spared != 0)
    printNote("spared the files of " + counted(Spared, "process", "processes") +
              " that may still be running");
  return 0;
}

int runPrune(const Arguments &Given) {
  Settings Wanted;
  if (llvm::Error Mistake = applyTable(Options, Given.Options, Wanted))
    return refuse(std::move(Mistake));
  if (!Wanted.MostBytes && !Wanted.MostSeconds)
    return refuse(fail("there is no bound to keep", "give --max-size, --max-age or both"));
  if (Given.Operands.size() > 1)
    return refuse(fail("there is more than one folder", "prune one at a time"));
  return prune(Given.Operands.empty() ? reader::outputFolder() : Given.Operands.front(), Wanted);
}

} // namespace

Command pruneCommand() {
  return {"prune",
          "[FOLDER]",
          "Remove old profiles, to bound a folder by size or age",
          "It spares running processes, merged files and all that is not Tally's.\n"
          "The default FOLDER is TALLY_OUTPUT, or else tally.out.",
          optionsOf(Options),
          runPrune};
}

} // namespace tally::commands
