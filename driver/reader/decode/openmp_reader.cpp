// Reads the records of a process's parallel regions.

#include "driver/reader/decode/sections.h"

#include "driver/model/openmp.h"
#include "driver/reader/decode/serial_time.h"
#include "rt/format/list_walk.h"

#include <map>
#include <numeric>

namespace tally::reader {
namespace {

using layout::OpenMpConstruct;

/// No team is larger. It bounds what a damaged record can make the reader allocate.
constexpr uint32_t MostMembers = 1 << 16;

class TeamReader {
public:
  TeamReader(const Image &Records, ThreadReader &Reader, CatalogAccess &Code,
             SampledBinaries &Binaries, model::OpenMp &Into)
      : Records(Records), Reader(Reader), Code(Code), Binaries(Binaries), Result(Into),
        Lists(Records), MembersLeft(Records.size()) {
    const layout::Header &Header = Records.header();
    EndTicks = Header.LastAliveTicks - layout::pausedTicksAt(Header.Pauses, Header.LastAliveTicks);
  }

  bool read(llvm::ArrayRef<const layout::OpenMpThread *> Threads) {
    for (size_t At = 0; At < Threads.size(); ++At)
      Lists.forEach(Threads[At]->NewestRegion,
                    [&](const layout::OpenMpRegion &Live) { addRegion(Live, Result.Members[At]); });
    for (const layout::OpenMpThread *Own : Threads)
      Lists.forEach(Own->NewestShare, [&](const layout::OpenMpShare &Live) { addShare(Live); });
    for (size_t Index = 0; Index < TeamNs.size(); ++Index) {
      model::TeamFigures &Sum = Result.Constructs[Index].Sum;
      Sum.Ns[layout::OpenMpAtBarrier] = 0;
      uint64_t Known = std::accumulate(Sum.Ns.begin(), Sum.Ns.end(), Sum.JoinNs);
      Sum.Ns[layout::OpenMpAtBarrier] = TeamNs[Index] - std::min(Known, TeamNs[Index]);
    }
    return !IsDamaged && !Lists.isDamaged();
  }

  /// See addSerialTime().
  const std::map<uint32_t, uint64_t> &parallelNs() const { return ParallelNs; }

private:
  uint64_t toNs(uint64_t Ticks) const {
    constexpr double Years = 1e18;
    double NsPerTick = static_cast<double>(Records.header().NsPerTickQ32) / 0x1p32;
    return static_cast<uint64_t>(std::min(static_cast<double>(Ticks) * NsPerTick, Years));
  }
  uint64_t openTicks(uint64_t Since) const {
    return Since != 0 && EndTicks > Since ? EndTicks - Since : 0;
  }

  model::OpenMpPlace placeOf(const layout::OpenMpPlace &Record) {
    model::OpenMpPlace Place;
    auto Index = static_cast<uint32_t>(Record.SiteIndex);
    const layout::Function *Caller = Records.find(Record.Caller, Index * sizeof(layout::Site));
    IsDamaged |= Record.Caller && !Caller;
    if (Caller && Index <= Caller->SiteCount) {
      Place.From = Reader.siteOf(Caller, Index);
      Place.Fn = Code.site(Place.From).Caller;
    } else {
      Place.At = addressOf(Records, Record.Binary, Record.Address, Binaries);
    }
    return Place;
  }

  void addRegion(const layout::OpenMpRegion &Live, uint32_t Starter) {
    const layout::OpenMpRegion Record = Live;
    Regions[&Live] = Result.Constructs.size();
    model::Construct &Added = Result.Constructs.emplace_back();
    Added.Place = placeOf(Record.Place);
    Added.Level = Record.Level;
    uint64_t Open = openTicks(Record.OpenSince);
    Added.Sum.Calls = Record.Calls;
    Added.Sum.WallNs = toNs(Record.Ticks + Open);
    Added.Sum.MostThreads = Record.MostThreads;
    Added.Sum.JoinNs = toNs(Record.JoinTicks);
    if (Record.Level == 1)
      ParallelNs[Starter] += Added.Sum.WallNs;
    TeamNs.push_back(toNs(Record.TeamTicks + (Open * Record.OpenThreads)));
  }

  model::Construct &partOf(uint32_t Region, const layout::OpenMpShare &Record) {
    model::OpenMpPlace Place = placeOf(Record.Place);
    auto [Entry, IsNew] =
        Parts.try_emplace({Region, Place.From, Place.At, Record.Is}, Result.Constructs.size());
    if (IsNew)
      Result.Constructs.push_back(
          {Record.Is, Place, Region, Result.Constructs[Region].Level, {}, {}});
    return Result.Constructs[Entry->second];
  }

  void addShare(const layout::OpenMpShare &Live) {
    layout::OpenMpShare Record = Live;
    // A running process may have started the region after the list of those was read.
    auto Region = Regions.find(Records.find(Record.Region));
    if (Region == Regions.end())
      return;
    if (Record.Is > OpenMpConstruct::Single || Record.Member >= MostMembers) {
      IsDamaged = true;
      return;
    }
    if (Record.Doing < layout::OpenMpFinished)
      Record.Ticks[Record.Doing] += openTicks(Record.Since);
    bool IsPart = Record.Is != OpenMpConstruct::Region;
    model::Construct &Into =
        IsPart ? partOf(Region->second, Record) : Result.Constructs[Region->second];
    if (Record.Member >= Into.WorkNs.size()) {
      size_t More = Record.Member + 1 - Into.WorkNs.size();
      if (More > MembersLeft) {
        IsDamaged = true;
        return;
      }
      MembersLeft -= More;
      Into.WorkNs.resize(Record.Member + 1);
    }
    Into.WorkNs[Record.Member] += toNs(Record.Ticks[layout::OpenMpWorking]);
    Into.Sum.Calls += IsPart && Record.Member == 0 ? Record.Calls : 0;
    Into.Sum.MostThreads = std::max(Into.Sum.MostThreads, Record.Member + 1);
    Into.Sum.Tasks += Record.Tasks;
    for (size_t Doing = 0; Doing < layout::OpenMpFinished; ++Doing)
      Into.Sum.Ns[Doing] += toNs(Record.Ticks[Doing]);
  }

  const Image &Records;
  ThreadReader &Reader;
  CatalogAccess &Code;
  SampledBinaries &Binaries;
  model::OpenMp &Result;
  ListWalk Lists;
  size_t MembersLeft;
  uint64_t EndTicks = 0;
  bool IsDamaged = false;
  llvm::DenseMap<const layout::OpenMpRegion *, uint32_t> Regions;
  std::map<std::tuple<uint32_t, model::SiteId, model::CodeAddress, OpenMpConstruct>, size_t> Parts;
  std::vector<uint64_t> TeamNs; // of each region
  std::map<uint32_t, uint64_t> ParallelNs;
};

} // namespace

bool readOpenMp(const Image &Records, llvm::ArrayRef<const layout::Thread *> Threads,
                ThreadReader &Reader, CatalogAccess &Code, SampledBinaries &Binaries,
                model::Process &Into) {
  std::vector<const layout::OpenMpThread *> Found;
  std::vector<uint32_t> Members;
  ListWalk Lists(Records);
  for (const layout::Thread *Record : Threads)
    if (const auto *Own = Lists.findSection<layout::OpenMpThread>(Record->Sections)) {
      Found.push_back(Own);
      Members.push_back(Record->Index);
    }
  if (Found.empty() || Into.Threads.empty())
    return true;
  Into.Teams = std::make_shared<model::OpenMp>();
  model::OpenMp &Result = *Into.Teams;
  Result.Members = std::move(Members);
  TeamReader Teams(Records, Reader, Code, Binaries, Result);
  bool IsSound = Teams.read(Found);
  addSerialTime(Into, Teams.parallelNs(), Code, Result);
  return IsSound;
}

} // namespace tally::reader
