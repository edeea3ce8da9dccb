// Lists folders, and joins files that share a run name or are related by descent.

#include "driver/reader/runs.h"

#include "driver/reader/profile_file.h"

#include "llvm/ADT/IntEqClasses.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Path.h"

#include <map>

namespace tally::reader {
namespace {

namespace fs = llvm::sys::fs;

constexpr const char *HowToProfile =
    "build the program with tally-cc or tally-c++ and run it; it writes into the folder "
    "TALLY_OUTPUT (default tally.out)";

Origin originOf(const Image &Records, const std::string &Path) {
  const layout::Header &Header = Records.header();
  Origin Result{Path, std::string(Records.text(Header.RunName)), Header.BootHash,
                Header.StartUnixNs, Header.Pid};
  llvm::copy(Header.Lineage, Result.Lineage.begin());
  return Result;
}

llvm::IntEqClasses relate(const std::vector<Origin> &Files) {
  auto KeyOf = [](const Origin &File, layout::ProcessId Id) {
    return std::tuple(File.BootHash, Id.Pid, Id.StartTime);
  };
  llvm::IntEqClasses Related(Files.size());
  llvm::StringMap<unsigned> ByName;
  std::map<std::tuple<uint64_t, uint64_t, uint64_t>, unsigned> ByProcess;
  for (unsigned Index = 0; Index < Files.size(); ++Index) {
    const Origin &File = Files[Index];
    if (!File.RunName.empty())
      Related.join(Index, ByName.try_emplace(File.RunName, Index).first->second);
    if (File.Lineage[0].Pid != 0)
      ByProcess.try_emplace(KeyOf(File, File.Lineage[0]), Index);
  }
  for (unsigned Index = 0; Index < Files.size(); ++Index)
    for (layout::ProcessId Id : Files[Index].Lineage)
      if (auto Found = ByProcess.find(KeyOf(Files[Index], Id)); Found != ByProcess.end())
        Related.join(Index, Found->second);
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
    for (const Origin &File : Files)
      Chosen.Files.push_back(File.Path);
  return llvm::Error::success();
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
  std::error_code Failure;
  for (fs::directory_iterator Entry(Folder, Failure), End; !Failure && Entry != End;
       Entry.increment(Failure))
    if (llvm::sys::path::extension(Entry->path()) == ".tally")
      Paths.push_back(Entry->path());
  if (Failure)
    return fail("cannot read '" + Folder + "': " + Failure.message());
  llvm::sort(Paths);

  std::vector<Origin> Files;
  for (const std::string &Path : Paths) {
    if (llvm::Expected<ProfileFile> File = ProfileFile::open(Path))
      Files.push_back(originOf(File->image(), Path));
    else
      Skipped.push_back(takeProblem(File.takeError()));
  }
  return groupIntoRuns(std::move(Files));
}

Selection selectFiles(std::vector<std::string> Paths, bool AllRuns) {
  if (Paths.empty())
    Paths.push_back(outputFolder());
  Selection Chosen;
  for (const std::string &Path : Paths) {
    if (fs::access(Path, fs::AccessMode::Exist) == std::errc::no_such_file_or_directory)
      Chosen.Skipped.push_back({"cannot read '" + Path + "': it does not exist", HowToProfile});
    else if (!fs::is_directory(Path))
      Chosen.Files.push_back(Path);
    else if (llvm::Error Failure = addFolder(Path, AllRuns, Chosen))
      Chosen.Skipped.push_back(takeProblem(std::move(Failure)));
  }
  return Chosen;
}

} // namespace tally::reader
