// Lists folders, and joins files that share a run name or a job, or are related by descent.

#include "driver/reader/runs/runs.h"

#include "driver/reader/runs/sources.h"
#include "driver/support/parallel.h"
#include "driver/support/text.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/IntEqClasses.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <map>

namespace tally::reader {
namespace {

namespace fs = llvm::sys::fs;

constexpr const char *HowToProfile =
    "build the program with tally-cc or tally-c++ and run it; it writes into the folder "
    "TALLY_OUTPUT (default tally.out)";

void joinJobs(const std::vector<Origin> &Files, llvm::IntEqClasses &Related) {
  std::vector<Standing> Standings = settleJobs(llvm::to_vector(llvm::make_pointer_range(Files)));
  llvm::DenseMap<uint32_t, unsigned> ByJob;
  for (unsigned Index = 0; Index < Files.size(); ++Index)
    if (uint32_t Job = Standings[Index].Job)
      Related.join(Index, ByJob.try_emplace(Job, Index).first->second);
}

llvm::IntEqClasses relate(const std::vector<Origin> &Files) {
  llvm::IntEqClasses Related(Files.size());
  llvm::StringMap<unsigned> ByName;
  std::map<ProcessKey, unsigned> ByProcess;
  for (unsigned Index = 0; Index < Files.size(); ++Index) {
    const Origin &File = Files[Index];
    if (!File.RunName.empty())
      Related.join(Index, ByName.try_emplace(File.RunName, Index).first->second);
    if (File.Lineage[0].Pid != 0)
      ByProcess.try_emplace(keyOf(File, File.Lineage[0]), Index);
  }
  for (unsigned Index = 0; Index < Files.size(); ++Index)
    for (layout::ProcessId Id : Files[Index].Lineage)
      if (auto Found = ByProcess.find(keyOf(Files[Index], Id)); Found != ByProcess.end())
        Related.join(Index, Found->second);
  joinJobs(Files, Related);
  Related.compress();
  return Related;
}

llvm::Error addFolder(const std::string &Folder, bool AllRuns, Selection &Chosen) {
  size_t SkippedBefore = Chosen.Skipped.size();
  llvm::Expected<std::vector<Run>> Runs = runsIn(Folder, Chosen.Skipped);
  if (!Runs)
    return Runs.takeError();
  if (Runs->empty() && Chosen.Skipped.size() == SkippedBefore)
    return fail("there are no profiles in '" + Folder + "'", HowToProfile);
  size_t Older = AllRuns || Runs->empty() ? 0 : Runs->size() - 1;
  Chosen.OlderRuns += Older;
  for (const Run &Files : llvm::drop_begin(*Runs, Older))
    addRun(Files, Chosen);
  return llvm::Error::success();
}

/// The folder of a path such as "out@2", if that is how it is meant.
std::optional<std::string> folderBeforeNumber(llvm::StringRef Path) {
  size_t Mark = Path.rfind('@');
  if (Mark == llvm::StringRef::npos || Path.substr(Mark).contains('/') || fs::exists(Path))
    return std::nullopt;
  std::string Folder = Mark == 0 ? outputFolder() : Path.take_front(Mark).str();
  return Mark == 0 || fs::exists(Folder) ? std::optional(Folder) : std::nullopt;
}

/// A negative number counts back from the newest run, which is -1.
llvm::Error addNumberedRun(const std::string &Folder, llvm::StringRef Typed, Selection &Chosen) {
  llvm::Expected<std::vector<Run>> Runs = runsIn(Folder, Chosen.Skipped);
  if (!Runs)
    return Runs.takeError();
  auto Count = static_cast<int64_t>(Runs->size());
  int64_t Number = 0;
  if (Typed.getAsInteger(10, Number) || Number == 0 || Number > Count || Number < -Count)
    return fail("there is no run '" + Typed + "' in '" + Folder + "', which holds " +
                    counted(Runs->size(), "run"),
                "`tally runs` lists them by number; -1 is the newest");
  addRun((*Runs)[Number > 0 ? Number - 1 : Count + Number], Chosen);
  return llvm::Error::success();
}

/// A file of snapshots is an error only if its profile is not named too, as it is by tally.out/*.
void skipSnapshots(const std::string &Path, llvm::ArrayRef<std::string> Named, Selection &Chosen) {
  std::string Profile = Path.substr(0, Path.rfind('.')) + ".tally";
  if (!llvm::is_contained(Named, Profile))
    Chosen.Skipped.push_back({"cannot read '" + Path + "' by itself: it holds snapshots",
                              "name '" + Profile + "', and give --from or --to"});
}

} // namespace

std::vector<Run> groupIntoRuns(std::vector<Origin> Files) {
  llvm::sort(Files, [](const Origin &A, const Origin &B) {
    return std::tie(A.StartUnixNs, A.Path) < std::tie(B.StartUnixNs, B.Path);
  });
  // Classes are numbered in the order of their first members.
  llvm::IntEqClasses Related = relate(Files);
  std::vector<Run> Runs(Related.getNumClasses());
  for (unsigned Index = 0; Index < Files.size(); ++Index)
    Runs[Related[Index]].push_back(std::move(Files[Index]));
  return Runs;
}

std::string outputFolder() {
  llvm::StringRef Folder = llvm::StringRef(std::getenv("TALLY_OUTPUT")).trim();
  return Folder.empty() ? "tally.out" : Folder.str();
}

llvm::Expected<std::vector<Run>> runsIn(const std::string &Folder, std::vector<Problem> &Skipped) {
  std::vector<std::string> Paths;
  auto AddProfilesIn = [&](const llvm::Twine &Place) {
    std::error_code Failure;
    for (fs::directory_iterator Entry(Place, Failure), End; !Failure && Entry != End;
         Entry.increment(Failure))
      if (llvm::sys::path::extension(Entry->path()) == ".tally")
        Paths.push_back(Entry->path());
    return Failure;
  };
  if (std::error_code Failure = AddProfilesIn(Folder))
    return fail("cannot read '" + Folder + "': " + Failure.message());
  // Most folders have none, and another user's is none of this one's business.
  static_cast<void>(AddProfilesIn(Folder + "/" + layout::ChildrensFolder));
  llvm::sort(Paths);

  std::vector<Origin> Files;
  // A pack stays whole, and goes where its first profile does.
  std::vector<Listing> Listings = mapInParallel(
      llvm::ArrayRef(Paths), [](const std::string &Path) { return listFile(Path, 1); });
  for (auto [Path, Listed] : llvm::zip(Paths, Listings)) {
    if (Listed.Sources.empty())
      llvm::append_range(Skipped, Listed.Losses);
    else
      Files.emplace_back(std::move(Listed.Sources.front().From)).Path = Path;
  }
  return groupIntoRuns(std::move(Files));
}

void addRun(const Run &Files, Selection &Chosen) {
  for (const Origin &File : Files) {
    Chosen.Files.push_back(File.Path);
    if (File.Identity)
      Chosen.Origins.try_emplace(File.Path, File);
  }
}

Selection selectFiles(std::vector<std::string> Paths, bool AllRuns) {
  if (Paths.empty())
    Paths.push_back(outputFolder());
  Selection Chosen;
  for (const std::string &Path : Paths) {
    if (std::optional<std::string> Folder = folderBeforeNumber(Path)) {
      if (llvm::Error Failure = addNumberedRun(*Folder, Path.substr(Path.rfind('@') + 1), Chosen))
        Chosen.Skipped.push_back(takeProblem(std::move(Failure)));
      continue;
    }
    if (fs::access(Path, fs::AccessMode::Exist) == std::errc::no_such_file_or_directory)
      Chosen.Skipped.push_back({"cannot read '" + Path + "': it does not exist", HowToProfile});
    else if (llvm::sys::path::extension(Path) == ".snapshots")
      skipSnapshots(Path, Paths, Chosen);
    else if (!fs::is_directory(Path))
      Chosen.Files.push_back(Path);
    else if (llvm::Error Failure = addFolder(Path, AllRuns, Chosen))
      Chosen.Skipped.push_back(takeProblem(std::move(Failure)));
  }
  return Chosen;
}

} // namespace tally::reader
