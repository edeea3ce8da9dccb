// Reads the records of a rank's communication.

#include "driver/reader/decode/sections.h"

#include "driver/reader/decode/arrival_reader.h"
#include "rt/format/list_walk.h"

#include "llvm/ADT/DenseSet.h"
#include <cstring>

#include <map>

namespace tally::reader {
namespace {

using layout::MpiActivity;

model::Traffic trafficOf(const layout::MpiTraffic &Record) {
  return {Record.Messages, Record.Bytes};
}

class CommunicationReader {
public:
  CommunicationReader(const Image &Records, ThreadReader &Reader, CatalogAccess &Code,
                      SampledBinaries &Binaries, model::Process &Into)
      : Records(Records), Reader(Reader), Code(Code), Binaries(Binaries), Process(Into),
        Result(Into.Mpi), Lists(Records) {}

  bool read(const layout::MpiRank &Rank) {
    Result.IsOn = true;
    Result.WasPaused = Rank.Pauses != 0;
    Result.Stage = checked(Rank.Stage, layout::MpiStage::Aborted);
    Result.AbortCode = Rank.AbortCode;
    Size = Rank.Size;
    forEach(Rank.NewestRequest, [&](const layout::MpiRequest &Request) {
      if (Request.IsActive != 0)
        OpenRequests[Request.Handle] = Request;
    });
    findSitesOfMpiCalls();
    forEach(Rank.NewestThread, [&](const layout::MpiThread &Thread) { readThread(Thread); });
    Result.Sites.reserve(Sites.size());
    llvm::DenseMap<const model::MpiSite *, uint32_t> Indices;
    for (auto &Entry : Sites) {
      Indices[&Entry.second] = Result.Sites.size();
      Result.Sites.push_back(std::move(Entry.second));
    }
    llvm::DenseMap<const layout::MpiAccount *, uint32_t> IndicesOfAccounts;
    for (auto [Account, Site] : SitesOfAccounts)
      IndicesOfAccounts[Account] = Indices.lookup(Site);
    IsDamaged |= !readTimeline(Records, Reader, IndicesOfAccounts, Result);
    Result.Peers.reserve(Peers.size());
    for (const auto &Entry : Peers)
      Result.Peers.push_back(Entry.second);
    addWaitsInOtherCalls();
    std::sort(Result.Waits.begin(), Result.Waits.end(),
              [](const auto &A, const auto &B) { return A.Thread < B.Thread; });
    return !IsDamaged && !Lists.isDamaged();
  }

private:
  /// Visit gets a copy, since a running process may be changing the record.
  template <typename Record, typename Action> void forEach(const Record *Address, Action Visit) {
    Lists.forEach(Address, [&](const Record &Live) { Visit(Record(Live)); });
  }

  template <typename Enum> Enum checked(Enum Value, Enum Last) {
    IsDamaged |= Value > Last;
    return Value > Last ? Enum{} : Value;
  }

  uint64_t toNs(uint64_t Ticks) const {
    constexpr double Years = 1e18;
    double NsPerTick = static_cast<double>(Records.header().NsPerTickQ32) / 0x1p32;
    return static_cast<uint64_t>(std::min(static_cast<double>(Ticks) * NsPerTick, Years));
  }

  /// How long before the end of the run the thread's latest call began, pauses left out.
  uint64_t nsSinceStartOf(const layout::MpiThread &Thread) const {
    const layout::Header &Header = Records.header();
    uint64_t End = Header.LastAliveTicks;
    End -= layout::pausedTicksAt(Header.Pauses, End);
    return Thread.StartTicks != 0 && End > Thread.StartTicks ? toNs(End - Thread.StartTicks) : 0;
  }

  model::MpiPlace placeOf(const layout::MpiAccount &Account) {
    model::MpiPlace Place;
    Place.Operation = Code.intern({Account.Name, strnlen(Account.Name, sizeof(Account.Name))});
    Place.Kind = checked(Account.Kind, layout::MpiKind::File);
    Place.CommSize = Account.CommSize;
    const layout::Function *Address = Account.Caller;
    uint32_t Index = Address ? Account.SiteIndex : 0;
    const layout::Function *Caller = Records.find(Address, Index * sizeof(layout::Site));
    IsDamaged |= Address && !Caller;
    Place.From = Caller && Index <= Caller->SiteCount ? Reader.siteOf(Caller, Index) : 0;
    // Inside a region, only the site knows the function.
    Place.Caller = Place.From != 0 ? Code.site(Place.From).Caller : Reader.functionOf(Caller);
    return Place;
  }

  model::MpiFigures figuresOf(const layout::MpiAccount &Account) const {
    model::MpiFigures Sum{Account.Calls,
                          toNs(Account.Ticks),
                          Account.Failed,
                          Account.Cancelled,
                          Account.Abandoned,
                          trafficOf(Account.Traffic[layout::Sent]),
                          trafficOf(Account.Traffic[layout::Received]),
                          {}};
    const layout::MpiSizes *Sizes = Records.find(Account.Sizes);
    for (size_t Class = 0; Sizes && Class < layout::MessageClassCount; ++Class) {
      model::MessageSizes Entry = {Class, Sizes->Messages[layout::Sent][Class],
                                   Sizes->Messages[layout::Received][Class]};
      if (Entry.Sent != 0 || Entry.Received != 0)
        Sum.Sizes.push_back(Entry);
    }
    return Sum;
  }

  model::MpiSite &siteAt(const model::MpiPlace &Place, const layout::MpiAccount &Account) {
    const auto *Rest = reinterpret_cast<const layout::MpiCallAddress *>(&Account + 1);
    bool HasAddress = Account.SiteIndex == layout::MpiCallAddress::SiteIndex &&
                      Records.bytesFrom(Rest) >= sizeof(*Rest);
    model::CodeAddress At = HasAddress ? addressOf(Records, Rest->Binary, Rest->Address, Binaries)
                                       : model::CodeAddress();
    model::MpiSite &Site =
        Sites[{Place.Operation, Place.Caller, Place.From, Place.CommSize, At.second}];
    Site.At = At;
    Site.Place = Place;
    return Site;
  }

  void findSitesOfMpiCalls() {
    for (const model::Thread &Thread : Process.Threads)
      for (const model::Call &Made : Thread.Calls)
        if (Made.Kind != CallKind::Direct && Made.From != model::NoSite &&
            model::isMpiCall(Code.function(Thread.Paths[Made.Callee].Fn)))
          SitesOfMpiCalls.insert(Made.From);
  }

  /// If the site did not call MPI itself, it called a library without probes that did. The call
  /// paths lack that time in MPI, so it is noted apart.
  void noteTime(const layout::MpiThread &Thread, const model::MpiPlace &Place, uint64_t Ns) {
    const layout::Thread *Of = Records.find(Thread.Of);
    if (!Of)
      return;
    std::vector<model::WrappedMpiTime> &Times = Result.WrappedTimes;
    if (Times.empty() || Times.back().Thread != Of->Index)
      Times.push_back({Of->Index});
    Times.back().Ns += Ns;
    Times.back().UnprobedNs += SitesOfMpiCalls.contains(Place.From) ? 0 : Ns;
  }

  void readThread(const layout::MpiThread &Thread) {
    Lists.forEach(Thread.NewestAccount, [&](const layout::MpiAccount &Live) {
      const layout::MpiAccount Account = Live;
      model::MpiPlace Place = placeOf(Account);
      model::MpiFigures Figures = figuresOf(Account);
      model::MpiSite &Site = siteAt(Place, Live);
      Site.Sum += Figures;
      SitesOfAccounts.emplace_back(&Live, &Site);
      noteTime(Thread, Place, Figures.Ns);
    });
    forEach(Thread.NewestPeer, [&](const layout::MpiPeer &Record) {
      if (Record.Rank >= Size || (Record.Rank < 0 && Record.Rank != layout::PeerOutsideWorld)) {
        IsDamaged = true;
        return;
      }
      model::MpiPeer &Peer = Peers[Record.Rank];
      Peer.Rank = static_cast<int32_t>(Record.Rank);
      Peer.Sent += trafficOf(Record.Traffic[layout::Sent]);
      Peer.Received += trafficOf(Record.Traffic[layout::Received]);
    });
    readWait(Thread);
  }

  bool isInMpi() const { return Result.Stage != layout::MpiStage::Finalized; }

  void readWait(const layout::MpiThread &Thread) {
    const layout::MpiAccount *Latest = Records.find(Thread.Latest);
    const layout::Thread *Of = Records.find(Thread.Of);
    MpiActivity Activity = checked(Thread.Activity, MpiActivity::Polling);
    if (!Latest || !Of || Of->HasEnded != 0 || Activity == MpiActivity::Outside || !isInMpi())
      return;
    // A rank that has reached MPI_Finalize or MPI_Abort is no longer polling, whatever it last
    // tested.
    if (Activity == MpiActivity::Polling && Result.Stage != layout::MpiStage::Started)
      return;
    model::MpiWait &Wait = Result.Waits.emplace_back();
    Wait.Thread = Of->Index;
    Wait.Call = {placeOf(*Latest), Thread.Ends};
    Wait.IsPolling = Activity == MpiActivity::Polling;
    Wait.Ns = Wait.IsPolling ? 0 : nsSinceStartOf(Thread);
    siteAt(Wait.Call.Place, *Latest).Sum.Ns += Wait.Ns;
    noteTime(Thread, Wait.Call.Place, Wait.Ns);
    uint64_t Listed = std::min<uint64_t>(Thread.RequestCount, layout::MaxAwaitedRequests);
    Wait.MoreRequests = Thread.RequestCount - Listed;
    for (uint64_t Handle : llvm::ArrayRef<uint64_t>(Thread.Requests, Listed)) {
      auto Open = OpenRequests.find(Handle);
      if (Open == OpenRequests.end())
        continue;
      const layout::MpiAccount *Poster = Records.find(Open->second.Account);
      Wait.Requests.push_back({Poster ? placeOf(*Poster) : model::MpiPlace{}, Open->second.Ends});
    }
  }

  /// 0 unless all of the path's calls came from one site.
  static model::SiteId onlySiteOf(const model::Thread &Thread, model::PathId Callee) {
    llvm::DenseSet<model::SiteId> From;
    for (const model::Call &Made : Thread.Calls)
      if (Made.Callee == Callee)
        From.insert(Made.From);
    return From.size() == 1 ? *From.begin() : 0;
  }

  /// A call without a wrapper, such as MPI_Comm_disconnect, shows only in the thread's position.
  void addWaitsInOtherCalls() {
    llvm::DenseMap<uint64_t, size_t> Waiting;
    for (size_t At = 0; At < Result.Waits.size(); ++At)
      Waiting[Result.Waits[At].Thread] = At;
    // A polling loop often calls MPI_Wtime, which must not pass for the call that it waits in.
    llvm::StringSet<> Skipped = {"MPI_Wtime"};
    for (const model::MpiSite &Site : Result.Sites)
      Skipped.insert(Site.Place.Operation);
    for (const model::Thread &Thread : Process.Threads) {
      const model::Path &Last = Thread.Paths[Thread.LastSeen];
      const model::Function &Fn = Code.function(Last.Fn);
      if (!isInMpi() || Thread.HasEnded || !model::isMpiCall(Fn) ||
          Skipped.contains(model::mpiNameOf(Fn.Symbol)))
        continue;
      model::MpiWait Wait;
      Wait.Thread = Thread.Index;
      Wait.Call.Place.Operation = Code.intern(model::mpiNameOf(Fn.Symbol));
      Wait.Call.Place.Caller = Thread.Paths[Last.Parent].Fn;
      Wait.Call.Place.From = onlySiteOf(Thread, Thread.LastSeen);
      if (auto Old = Waiting.find(Thread.Index); Old == Waiting.end())
        Result.Waits.push_back(Wait);
      else if (Result.Waits[Old->second].IsPolling)
        Result.Waits[Old->second] = Wait;
    }
  }

  const Image &Records;
  ThreadReader &Reader;
  CatalogAccess &Code;
  SampledBinaries &Binaries;
  const model::Process &Process;
  model::Communication &Result;
  ListWalk Lists;
  int32_t Size = 0;
  bool IsDamaged = false;
  std::map<std::tuple<llvm::StringRef, uint32_t, uint32_t, uint32_t, uint64_t>, model::MpiSite>
      Sites;
  std::vector<std::pair<const layout::MpiAccount *, const model::MpiSite *>> SitesOfAccounts;
  std::map<int64_t, model::MpiPeer> Peers;
  std::map<uint64_t, layout::MpiRequest> OpenRequests;
  llvm::DenseSet<model::SiteId> SitesOfMpiCalls;
};

} // namespace

bool readCommunication(const Image &Records, ThreadReader &Reader, CatalogAccess &Code,
                       SampledBinaries &Binaries, model::Process &Into) {
  const auto *Rank = ListWalk(Records).findSection<layout::MpiRank>(Records.header().Sections);
  return !Rank || CommunicationReader(Records, Reader, Code, Binaries, Into).read(*Rank);
}

} // namespace tally::reader
