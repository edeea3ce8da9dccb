// Tells jobs apart, and ranks from the processes that they start.

#include "driver/reader/runs/origin.h"

#include "driver/reader/decode/about_reader.h"
#include "rt/format/list_walk.h"

#include "llvm/ADT/STLExtras.h"

#include <map>

namespace tally::reader {
namespace {

/// The indices of those that claim a rank, the first to start first.
std::vector<size_t> claimantsOf(llvm::ArrayRef<const Origin *> Files) {
  std::vector<size_t> Order;
  for (size_t Index = 0; Index < Files.size(); ++Index)
    if (Files[Index]->Rank >= 0)
      Order.push_back(Index);
  llvm::sort(Order, [&](size_t A, size_t B) {
    return std::tie(Files[A]->StartUnixNs, A) < std::tie(Files[B]->StartUnixNs, B);
  });
  return Order;
}

/// Numbers jobs. Jobs with the same name, or with no name and the same size, are taken to run one
/// after another: a new one begins when a rank turns up again with another starter.
class JobNumbers {
public:
  uint32_t numberOf(const Origin &File) {
    Job &Latest = Jobs[{File.Place.Job, File.Place.Job == 0 ? File.Place.Size : 0}];
    auto Known = Latest.Starters.find(File.Rank);
    if (Latest.Number == 0 ||
        (Known != Latest.Starters.end() && Known->second != File.Place.Starter))
      Latest = {++Count, {}};
    Latest.Starters[File.Rank] = File.Place.Starter;
    return Latest.Number;
  }

private:
  struct Job {
    uint32_t Number = 0;
    std::map<int32_t, uint64_t> Starters;
  };
  std::map<std::pair<uint64_t, int32_t>, Job> Jobs;
  uint32_t Count = 0;
};

/// Makes the ranks that MPI_Comm_spawn has started part of the job that started them, which is the
/// latest one of the same launch. They are numbered on from its last rank.
class Families {
public:
  void noteParent(const Origin &File, uint32_t Job) {
    Family &Latest = ByLaunch[File.Launch];
    if (Latest.Job != Job)
      Latest = {Job, std::max(File.Place.Size, 1), {}};
  }

  std::optional<Standing> placeOfSpawned(const Origin &File) {
    auto Found = ByLaunch.find(File.Launch);
    // A parent that no launcher started knows of no launch.
    Found = Found != ByLaunch.end() ? Found : ByLaunch.find(0);
    if (Found == ByLaunch.end())
      return std::nullopt;
    Family &Own = Found->second;
    int32_t Size = std::max(File.Place.Size, 1);
    if (std::max(Size, File.Rank) >= INT32_MAX - Own.Size)
      return std::nullopt;
    auto [World, IsNew] = Own.FirstRanks.try_emplace(File.Place.Job, Own.Size);
    Own.Size += IsNew ? Size : 0;
    return Standing{Own.Job, World->second + File.Rank, World->second};
  }

private:
  struct Family {
    uint32_t Job = 0;
    int32_t Size = 0;
    std::map<uint64_t, int32_t> FirstRanks; // by what the launcher calls each world
  };
  std::map<uint64_t, Family> ByLaunch;
};

/// Scripts and helpers inherit a rank's variables. If MPI has confirmed that rank for one process,
/// the others lose it.
void yieldToConfirmed(llvm::ArrayRef<const Origin *> Files, std::vector<Standing> &Standings) {
  std::map<std::pair<uint32_t, int32_t>, ProcessKey> Confirmed;
  for (auto [File, Place] : llvm::zip(Files, Standings))
    if (Place.Rank >= 0 && File->Place.IsConfirmed != 0)
      Confirmed.try_emplace({Place.Job, Place.Rank}, keyOf(*File, File->Lineage[0]));
  for (auto [File, Place] : llvm::zip(Files, Standings)) {
    auto Holder = Confirmed.find({Place.Job, Place.Rank});
    if (Holder != Confirmed.end() && File->Place.IsConfirmed == 0 &&
        Holder->second != keyOf(*File, File->Lineage[0]))
      Place.Rank = -1;
  }
}

} // namespace

Origin originOf(const Image &Records, const std::string &Path) {
  constexpr size_t MaxRunName = 4096;
  const layout::Header &Header = Records.header();
  Origin Result{Path, std::string(Records.text(Header.RunName).substr(0, MaxRunName)),
                Header.BootHash, Header.StartUnixNs, Header.Pid};
  llvm::copy(Header.Lineage, Result.Lineage.begin());
  Result.Rank = std::max(int32_t{Header.Rank}, -1);
  Result.Place = placeOf(Records);
  if (const auto *Family = ListWalk(Records).findSection<layout::JobFamily>(Header.Sections)) {
    Result.Launch = Family->Launch;
    Result.IsSpawned = Family->IsSpawned != 0;
  }
  Result.Bytes = std::min<uint64_t>(Records.size(), Header.FileBytes);
  Result.Ticks = ticksOfRun(Header);
  return Result;
}

std::vector<Standing> settleJobs(llvm::ArrayRef<const Origin *> Files) {
  std::vector<Standing> Standings(Files.size());
  std::map<std::pair<ProcessKey, int32_t>, size_t> Claims;
  JobNumbers Jobs;
  Families Spawns;
  for (size_t Index : claimantsOf(Files)) {
    const Origin &File = *Files[Index];
    Standing &Place = Standings[Index];
    Place.Rank = File.Rank;
    for (layout::ProcessId Id : llvm::drop_begin(File.Lineage)) {
      auto Ancestor = Claims.find({keyOf(File, Id), File.Rank});
      if (Ancestor != Claims.end() && Files[Ancestor->second]->Place.Job == File.Place.Job) {
        Place = {Standings[Ancestor->second].Job, File.Place.IsConfirmed != 0 ? File.Rank : -1};
        break;
      }
    }
    if (File.IsSpawned)
      Place = Spawns.placeOfSpawned(File).value_or(Place);
    if (Place.Job == 0)
      Place.Job = Jobs.numberOf(File);
    if (File.Place.IsConfirmed != 0 && !File.IsSpawned)
      Spawns.noteParent(File, Place.Job);
    if (File.Lineage[0].Pid != 0)
      Claims.try_emplace({keyOf(File, File.Lineage[0]), File.Rank}, Index);
  }
  yieldToConfirmed(Files, Standings);
  return Standings;
}

} // namespace tally::reader
