// See partners.h. Sorting all arrivals by channel and number brings together those of one message
// or collective, which are here called a meeting.

#include "driver/reader/waits/partners.h"

#include "driver/reader/waits/clocks.h"
#include "driver/reader/waits/operations.h"

#include "llvm/ADT/STLExtras.h"

namespace tally::reader {
namespace {

using layout::MpiRole;

struct Entry {
  uint64_t Parties; // the two ranks of a message, or a collective's world and members
  uint32_t Series;  // the job, and whether it is a message or which kind of collective
  uint32_t Subject;
  uint32_t Number;
  uint32_t Process;
  uint32_t Arrival;

  auto channel() const { return std::tuple(Series, Parties, Subject); }
};
using Meeting = llvm::ArrayRef<Entry>;

bool isCollective(MpiRole Role) { return Role >= MpiRole::Member; }

Entry entryOf(const model::Process &One, uint32_t Process, uint32_t Index) {
  constexpr uint32_t SeriesInJob = 3;
  const model::Arrival &Own = One.Mpi.Log->Arrivals[Index];
  auto Pair = [](uint32_t High, uint32_t Low) { return (uint64_t{High} << 32) | Low; };
  Entry Result = {0, One.Job * SeriesInJob, Own.Subject, Own.Number, Process, Index};
  if (isCollective(Own.Role)) {
    Result.Parties = Pair(One.Mpi.FirstRank, Own.Parties);
    Result.Series += Own.Role == MpiRole::Member ? 1 : 2;
  } else {
    uint32_t Peer = Own.Parties + One.Mpi.FirstRank;
    Result.Parties = Own.Role == MpiRole::Sender ? Pair(One.Rank, Peer) : Pair(Peer, One.Rank);
  }
  return Result;
}

class PartnerSearch {
public:
  explicit PartnerSearch(llvm::ArrayRef<model::Process> Processes)
      : Processes(Processes), Time(Processes), Found(Processes.size()) {
    size_t Count = 0;
    for (const model::Process &One : Processes)
      Count += One.Mpi.Log ? One.Mpi.Log->Arrivals.size() : 0;
    Entries.reserve(Count);
    for (uint32_t Process = 0; Process < Processes.size(); ++Process) {
      const model::Process &One = Processes[Process];
      Found[Process].resize(One.Mpi.Log ? One.Mpi.Log->Arrivals.size() : 0);
      for (uint32_t Index = 0; Index < Found[Process].size(); ++Index)
        Entries.push_back(entryOf(One, Process, Index));
    }
    llvm::sort(Entries, [](const Entry &A, const Entry &B) {
      return std::tie(A.Series, A.Parties, A.Subject, A.Number, A.Process, A.Arrival) <
             std::tie(B.Series, B.Parties, B.Subject, B.Number, B.Process, B.Arrival);
    });
  }

  std::vector<std::vector<Partner>> run() {
    if (Time.areMany())
      forEachMeeting([&](Meeting Members, size_t /*Most*/) { alignAt(Members); });
    Time.settle();
    forEachMeeting([&](Meeting Members, size_t Most) {
      if (!isCollective(arrivalOf(Members.front()).Role))
        matchMessages(Members);
      else if (Members.size() == Most && agree(Members))
        matchCollective(Members);
    });
    return std::move(Found);
  }

private:
  const model::Arrival &arrivalOf(const Entry &One) const {
    return Processes[One.Process].Mpi.Log->Arrivals[One.Arrival];
  }
  const model::MpiPlace &placeOf(const Entry &One) const {
    return Processes[One.Process].Mpi.Sites[arrivalOf(One).Site].Place;
  }
  double postedNs(const Entry &One) const {
    return Time.nsAt(One.Process, arrivalOf(One).PostedTicks);
  }
  double endNs(const Entry &One) const { return Time.nsAt(One.Process, arrivalOf(One).EndTicks); }

  /// By how much a partner on another clock may seem to come after a call that it has let go.
  double slackNs(const Entry &Waiter) const {
    return (endNs(Waiter) - Time.nsAt(Waiter.Process, arrivalOf(Waiter).StartTicks)) / 2;
  }

  /// Visit also gets the size of the channel's largest meeting. A smaller one lacks some member.
  void forEachMeeting(llvm::function_ref<void(Meeting, size_t)> Visit) const {
    std::vector<Meeting> OfChannel;
    size_t Most = 0;
    for (Meeting Rest = Entries; !Rest.empty();) {
      const Entry &First = Rest.front();
      OfChannel.push_back(Rest.take_while([&](const Entry &Next) {
        return Next.Number == First.Number && Next.channel() == First.channel();
      }));
      Most = std::max(Most, OfChannel.back().size());
      Rest = Rest.drop_front(OfChannel.back().size());
      if (!Rest.empty() && Rest.front().channel() == First.channel())
        continue;
      for (Meeting Members : OfChannel)
        Visit(Members, Most);
      OfChannel.clear();
      Most = 0;
    }
  }

  /// Whether no member can leave the collective before all have come.
  bool synchronises(Meeting Members) const {
    const model::Arrival &First = arrivalOf(Members.front());
    return First.Role == MpiRole::Member && (First.Flags & layout::ArrivalIsBetweenGroups) == 0 &&
           waitsOf(placeOf(Members.front()).Operation) == layout::MpiWaitsFor::All;
  }

  /// They may have counted differently, as after a call that failed on some of them.
  bool agree(Meeting Members) const {
    llvm::StringRef Name = placeOf(Members.front()).Operation;
    return llvm::all_of(Members, [&](const Entry &One) {
      llvm::StringRef Other = placeOf(One).Operation;
      return arrivalOf(One).Role != MpiRole::Member || Other.starts_with(Name) ||
             Name.starts_with(Other);
    });
  }

  void alignAt(Meeting Members) {
    if (!synchronises(Members) || !agree(Members))
      return;
    std::vector<std::pair<uint32_t, uint64_t>> Ends;
    for (const Entry &One : Members)
      Ends.emplace_back(One.Process, arrivalOf(One).EndTicks);
    Time.addMeeting(Ends);
  }

  Partner &note(const Entry &Own, const Entry &Other, bool HasWaited) {
    double StartNs = Time.nsAt(Own.Process, arrivalOf(Own).StartTicks);
    double WaitNs = HasWaited ? std::min(postedNs(Other), endNs(Own)) - StartNs : 0;
    bool MayBeMiscounted =
        ((arrivalOf(Own).Flags | arrivalOf(Other).Flags) & layout::ArrivalMayBeMiscounted) != 0;
    return Found[Own.Process][Own.Arrival] = {
               Other.Process, Other.Arrival, static_cast<float>(std::max(WaitNs, 0.0)),
               MayBeMiscounted || !Time.isShared(Own.Process, Other.Process)};
  }

  /// A number stands for several messages if their channel was forgotten in between, or a receive
  /// was cancelled. Each receive then goes with the last send before its end.
  void matchMessages(Meeting Ends) {
    auto Has = [&](MpiRole Role) {
      return [this, Role](const Entry &One) { return arrivalOf(One).Role == Role; };
    };
    auto IsSender = Has(MpiRole::Sender);
    auto IsReceiver = Has(MpiRole::Receiver);
    if (llvm::count_if(Ends, IsSender) <= 1 && llvm::count_if(Ends, IsReceiver) <= 1)
      return matchMessage(Ends);
    std::vector<Entry> ByTime = Ends.vec();
    auto TimeOf = [&](const Entry &One) { return IsSender(One) ? postedNs(One) : endNs(One); };
    llvm::stable_sort(ByTime,
                      [&](const Entry &A, const Entry &B) { return TimeOf(A) < TimeOf(B); });
    const Entry *Sender = nullptr;
    for (const Entry &One : ByTime) {
      if (IsSender(One)) {
        Sender = &One;
      } else if (Sender && IsReceiver(One)) {
        matchMessage(Meeting(Sender, &One + 1));
        Sender = nullptr;
      }
    }
  }

  void matchMessage(Meeting Ends) {
    const Entry *Sender = nullptr;
    const Entry *FirstToAsk = nullptr;
    for (const Entry &One : Ends) {
      if (arrivalOf(One).Role == MpiRole::Sender)
        Sender = &One;
      else if (!FirstToAsk || postedNs(One) < postedNs(*FirstToAsk))
        FirstToAsk = &One;
    }
    if (!Sender || !FirstToAsk)
      return;
    // Nothing arrives before it is sent. If it seems to, the two ends have counted differently.
    constexpr double OneClockNs = 1e4;
    constexpr double TwoClocksNs = 1e7;
    bool IsShared = Time.isShared(Sender->Process, FirstToAsk->Process);
    double SlackNs = IsShared ? OneClockNs : std::max(TwoClocksNs, slackNs(*FirstToAsk));
    if (postedNs(*Sender) > endNs(*FirstToAsk) + SlackNs)
      return;
    for (const Entry &One : Ends)
      if (&One != Sender)
        note(One, *Sender, /*HasWaited=*/true);
    // A send that was over before the receiver came has gone into a buffer.
    note(*Sender, *FirstToAsk,
         postedNs(*FirstToAsk) <= endNs(*Sender) + (IsShared ? 0 : slackNs(*Sender)));
  }

  /// Each member has waited for the last of those that came before it left.
  void matchCollective(Meeting Members) {
    const model::MpiPlace &Place = placeOf(Members.front());
    if (Members.size() == 1 && Place.CommSize != 1)
      return;
    std::vector<std::pair<double, const Entry *>> ByArrival;
    for (const Entry &One : Members)
      ByArrival.emplace_back(postedNs(One), &One);
    llvm::sort(ByArrival);
    bool WaitsForAll = synchronises(Members);
    bool IsShared = llvm::all_of(Members, [&](const Entry &One) {
      return Time.isShared(One.Process, Members.front().Process);
    });
    for (const Entry &One : Members) {
      double EndNs = endNs(One) + (IsShared ? 0 : slackNs(One));
      auto Later = llvm::partition_point(
          ByArrival, [&](const auto &Other) { return WaitsForAll || Other.first <= EndNs; });
      const Entry &Last = Later == ByArrival.begin() ? One : *std::prev(Later)->second;
      note(One, Last, /*HasWaited=*/true).IsUnsure |= Members.size() < Place.CommSize;
    }
  }

  llvm::ArrayRef<model::Process> Processes;
  Clocks Time;
  std::vector<Entry> Entries;
  std::vector<std::vector<Partner>> Found;
};

} // namespace

std::vector<std::vector<Partner>> findPartners(llvm::ArrayRef<model::Process> Processes) {
  return PartnerSearch(Processes).run();
}

} // namespace tally::reader
