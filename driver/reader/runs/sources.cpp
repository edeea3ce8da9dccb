// See sources.h.

#include "driver/reader/runs/sources.h"

#include "driver/reader/runs/profile_file.h"
#include "driver/support/parallel.h"
#include "rt/format/snapshots.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/SmallVectorMemoryBuffer.h"

#include <fcntl.h>
#include <map>
#include <set>

namespace tally::reader {
namespace {

void append(Listing &Into, Listing More) {
  llvm::move(More.Sources, std::back_inserter(Into.Sources));
  llvm::move(More.Losses, std::back_inserter(Into.Losses));
}

Listing listMember(const std::shared_ptr<const Pack> &Within, const Pack::Member &Member) {
  Source One{{Member.Profile.Name.str(), ""}, Within, &Member};
  llvm::Error Failure = withImage(
      One, [&](const Image &Records, bool) { One.From = originOf(Records, One.From.Path); });
  if (Failure)
    return {{}, {takeProblem(std::move(Failure))}};
  return {{std::move(One)}, {}};
}

/// A pack may lie beside the files that it was made from. Those files are at least as recent, so
/// the pack's copies are the ones to drop.
void dropRepeats(std::vector<Source> &Sources) {
  auto KeyOf = [](const Origin &File) {
    return std::tuple(File.StartUnixNs, File.BootHash, File.Pid,
                      llvm::sys::path::filename(File.Path).str());
  };
  std::set<llvm::sys::fs::UniqueID> Files;
  std::map<decltype(KeyOf({})), const Pack *> Holders;
  for (const Source &One : Sources)
    if (!One.Within)
      Holders.try_emplace(KeyOf(One.From), nullptr);
  llvm::erase_if(Sources, [&](const Source &One) {
    if (One.From.Identity)
      return !Files.insert(*One.From.Identity).second;
    return Holders.try_emplace(KeyOf(One.From), One.Within.get()).first->second != One.Within.get();
  });
}

void putRanksFirst(std::vector<Source> &Sources) {
  std::vector<const Origin *> Origins;
  Origins.reserve(Sources.size());
  for (const Source &One : Sources)
    Origins.push_back(&One.From);
  std::vector<Standing> Standings = settleJobs(Origins);
  // The rank is sorted as unsigned, so that processes without one, which have -1, come last.
  std::map<std::pair<uint32_t, size_t>, Source> Ordered;
  for (size_t Index = 0; Index < Sources.size(); ++Index) {
    Sources[Index].Place = Standings[Index];
    Ordered.try_emplace({Standings[Index].Rank, Index}, std::move(Sources[Index]));
  }
  llvm::move(llvm::make_second_range(Ordered), Sources.begin());
}

void keepOnly(int32_t Rank, Listing &All) {
  llvm::erase_if(All.Sources, [&](const Source &One) { return One.Place.Rank != Rank; });
  // It leaves its job, so that the report does not list the other ranks as missing.
  for (Source &One : All.Sources)
    One.Place.Job = 0;
  if (All.Sources.empty())
    All.Losses.push_back({"there is no profile of rank " + std::to_string(Rank),
                          "`tally report --ranks` shows the ranks of the run"});
}

} // namespace

Listing listFile(const std::string &Path, size_t MostMembers) {
  llvm::Expected<ProfileFile> File = ProfileFile::open(Path);
  if (File) {
    Source One{originOf(File->image(), Path), nullptr};
    One.From.Identity = File->identity();
    One.From.LacksLiveCopy = File->lacksLiveCopy();
    return {{std::move(One)}, {}};
  }
  Problem NoProfile = takeProblem(File.takeError());
  llvm::Expected<std::shared_ptr<const Pack>> Packed = Pack::open(Path);
  if (!Packed || !*Packed)
    return {{}, {Packed ? NoProfile : takeProblem(Packed.takeError())}};

  llvm::ArrayRef<Pack::Member> Members = (*Packed)->members().take_front(MostMembers);
  Listing Result{{}, (*Packed)->losses().vec()};
  for (Listing &Part : mapInParallel(
           Members, [&](const Pack::Member &Member) { return listMember(*Packed, Member); }))
    append(Result, std::move(Part));
  return Result;
}

Listing listSources(const Selection &Chosen) {
  Listing All{{}, Chosen.Skipped};
  for (Listing &Part : mapInParallel(llvm::ArrayRef(Chosen.Files), [&](const std::string &Path) {
         auto Known = Chosen.Origins.find(Path);
         return Known != Chosen.Origins.end() ? Listing{{{Known->second, nullptr}}, {}}
                                              : listFile(Path);
       }))
    append(All, std::move(Part));
  dropRepeats(All.Sources);

  putRanksFirst(All.Sources);
  if (Chosen.OnlyRank && !All.Sources.empty())
    keepOnly(*Chosen.OnlyRank, All);
  for (const Source &One : All.Sources)
    if (One.From.LacksLiveCopy)
      All.Losses.push_back(
          {"'" + One.From.Path +
               "' lacks the later part of its run, which was kept in "
               "/dev/shm of the machine that it ran on",
           "run `tally report` on the original file there, unless that machine has "
           "restarted; TALLY_ON_DISK=always keeps a profile on disk"});
  return All;
}

llvm::Error withImage(const Source &One, llvm::function_ref<void(const Image &, bool IsLive)> Use) {
  if (!One.Within) {
    llvm::Expected<ProfileFile> File = ProfileFile::open(One.From.Path);
    if (!File)
      return File.takeError();
    llvm::SmallVector<uint64_t, 0> Room;
    bool IsLive = File->isLive();
    Use(File->load(Room), IsLive);
    return llvm::Error::success();
  }
  ImageWords Room;
  llvm::Expected<llvm::StringRef> Bytes = One.Within->unpack(One.Member->Profile, Room);
  if (!Bytes)
    return Bytes.takeError();
  llvm::Expected<Image> Records = checkHeader(*Bytes, One.From.Path);
  if (Records)
    Use(*Records, One.Member->Profile.Entry.Kind == EntryKind::RunningProfile);
  return Records.takeError();
}

std::string snapshotsPath(llvm::StringRef Profile) {
  llvm::SmallString<0> Path(Profile);
  llvm::sys::path::replace_extension(Path, "snapshots");
  return Path.str().str();
}

llvm::Expected<std::unique_ptr<llvm::MemoryBuffer>> snapshotsOf(const Source &One) {
  if (One.Within) {
    if (!One.Member->Snapshots)
      return nullptr;
    ImageWords Room;
    llvm::Expected<llvm::StringRef> Bytes = One.Within->unpack(*One.Member->Snapshots, Room);
    if (!Bytes)
      return Bytes.takeError();
    return llvm::MemoryBuffer::getMemBufferCopy(*Bytes);
  }
  std::string Path = snapshotsPath(One.From.Path);
  if (!llvm::sys::fs::exists(Path))
    return nullptr;
  llvm::Expected<RegularFile> File = RegularFile::open(Path);
  if (!File)
    return fail("cannot read '" + Path + "': " + takeProblem(File.takeError()).What);
  if (File->size() > layout::MaxSnapshotFileBytes)
    return fail("cannot read '" + Path + "': it is larger than any file of snapshots");
  // A process may be adding to it. Reading in order finds all that the header has promised.
  llvm::SmallVector<char, 0> Bytes;
  if (llvm::Error Failure = llvm::sys::fs::readNativeFileToEOF(File->descriptor(), Bytes))
    return fail("cannot read '" + Path + "': " + llvm::toString(std::move(Failure)));
  return std::make_unique<llvm::SmallVectorMemoryBuffer>(std::move(Bytes), false);
}

void prefetch(const Source &One) {
  if (One.Within)
    return;
  if (auto File = llvm::expectedToOptional(RegularFile::open(One.From.Path)))
    posix_fadvise(File->descriptor(), 0, static_cast<off_t>(One.From.Bytes), POSIX_FADV_WILLNEED);
}

size_t batchSize(llvm::ArrayRef<Source> Sources) {
  constexpr size_t FilesPerCore = 16;
  constexpr uint64_t MostBytes = uint64_t{256} << 20;
  size_t Count = 0;
  uint64_t Bytes = 0;
  for (const Source &One : Sources.take_front(FilesPerCore * coreCount())) {
    if (Bytes > MostBytes)
      break;
    Bytes += One.From.Bytes;
    ++Count;
  }
  return Count;
}

} // namespace tally::reader
