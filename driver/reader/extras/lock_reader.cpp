// Reads the records of TALLY_LOCKS, and finds who holds the locks that threads are waiting for.

#include "driver/reader/extras/extras.h"

#include "driver/model/locks.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Path.h"

#include <climits>
#include <map>

namespace tally::reader {
namespace {

using layout::LockAccount;

class LockReader {
public:
  explicit LockReader(ExtrasReader &Shared)
      : Shared(Shared), Records(Shared.Records), Lists(Records) {}

  bool read() {
    for (const layout::Thread *Record : Shared.Threads) {
      const auto *Set = Lists.findSection<layout::ThreadLocks>(Record->Sections);
      if (!Set || !Lists.spend(sizeof(*Set) - sizeof(Set->Head)))
        continue;
      Lists.forEach(Set->Newest, [&](const LockAccount &Account) { addUse(*Record, Account); });
      readState(*Record, *Set);
    }
    for (size_t Index = 0; Index < Log.Waits.size(); ++Index)
      addHolders(Log.Waits[Index], Awaited[Index]);
    Shared.Into.Locks = std::make_shared<const model::LockLog>(std::move(Log));
    return !Lists.isDamaged();
  }

private:
  /// The node that a slot leads to.
  const layout::Node *nodeAt(const layout::Slot *Address) const {
    const layout::Slot *Via = Records.find(Address);
    return Via ? layout::nodeOf(Via->Callee) : nullptr;
  }

  model::Origin originOf(const LockAccount &Account) {
    return Shared.originOf(Account.From, nodeAt(Account.ReleasedVia));
  }

  void placeIn(layout::ObjectAddress At, model::LockName &Name) {
    SampledBinary *Binary = Shared.Frames.binaryOf(At.Object);
    if (!Binary)
      return;
    Name.Library =
        Shared.Code.intern(llvm::sys::path::filename(Binary->Id.Path).take_front(NAME_MAX));
    Name.Address = At.Address & INT64_MAX;
    if (!Name.IsVariable)
      return;
    symbols::FunctionName Found = Binary->functionAt(Name.Address);
    Name.Symbol = Shared.Code.intern(Found.Symbol);
    Name.Offset = Name.Address - Found.Start;
  }

  model::LockName nameOf(const layout::Lock *Record) {
    auto [Entry, IsNew] = Names.try_emplace(Record);
    model::LockName &Name = Entry->second;
    if (!IsNew)
      return Name;
    Name.IsOthers = !Record || Record->Hash == layout::OtherLocks;
    if (Name.IsOthers)
      return Name;
    Name.Kind = std::min(Record->Kind, layout::LockKind::Spin);
    Name.IsVariable = Record->Variable.Object != nullptr;
    layout::ObjectAddress At = Record->Variable;
    if (const LockAccount *First = Records.find(Record->FirstUse)) {
      model::Origin Use = originOf(*First);
      Name.FirstUser = Use.Fn;
      Name.FirstUse = Use.From;
      At = Name.IsVariable ? At : First->From.Code;
    }
    placeIn(At, Name);
    return Name;
  }

  void addUse(const layout::Thread &Record, const LockAccount &Live) {
    LockAccount Account = Live;
    // The longest wait of an interval is not known, but it is no longer than all of them.
    model::LockFigures Sum = {Account.FirstUses,
                              Account.Acquired,
                              Account.Contended,
                              Account.TimedOut,
                              Shared.toNs(Account.WaitTicks),
                              Shared.toNs(std::min(Account.LongestWait, Account.WaitTicks)),
                              Shared.toNs(Account.BlockingTicks)};
    Uses[&Live] = Log.Uses.size();
    Log.Uses.push_back(
        {nameOf(Records.find(static_cast<const layout::Lock *>(Account.Key.Subject))),
         originOf(Account), Sum, Shared.nameOf(Record), Record.Tid});
  }

  std::optional<size_t> useOf(const layout::LockInUse &Lock) const {
    auto Found = Uses.find(Records.find(Lock.Account));
    return Lock.Address != 0 && Found != Uses.end() ? std::optional(Found->second) : std::nullopt;
  }

  std::optional<size_t> addWait(const layout::Thread &Record, const layout::ThreadLocks &Set) {
    const layout::Header &Header = Records.header();
    uint64_t End =
        Header.LastAliveTicks - layout::pausedTicksAt(Header.Pauses, Header.LastAliveTicks);
    std::optional<size_t> Use = useOf(Set.Awaited);
    if (!Use || Record.HasEnded != 0)
      return std::nullopt;
    auto Thread = llvm::partition_point(
        Shared.Into.Threads, [&](const model::Thread &One) { return One.Index < Record.Index; });
    uint64_t Ns = End > Set.WaitingSince ? Shared.toNs(End - Set.WaitingSince) : 0;
    // In an interval, the thread's time begins with that.
    Ns = Thread != Shared.Into.Threads.end() ? std::min(Ns, Thread->WallNs) : Ns;
    model::LockFigures Open;
    Open.Contended = Open.Waiting = 1;
    Open.WaitNs = Open.LongestWaitNs = Ns;
    Log.Uses[*Use].Sum += Open;
    Log.Waits.push_back({*Use, Ns, Set.HasDeadline != 0, {}});
    Awaited.push_back(Set.Awaited.Address);
    return Log.Waits.size() - 1;
  }

  void readState(const layout::Thread &Record, layout::ThreadLocks Set) {
    std::optional<size_t> Wait = addWait(Record, Set);
    for (const layout::LockInUse &Lock : llvm::ArrayRef(Set.Held).take_front(Set.HeldCount))
      if (std::optional<size_t> Use = useOf(Lock))
        Holders.insert({{Lock.Address, !Wait}, {*Use, Wait}});
  }

  void addHolders(model::LockWait &Wait, uintptr_t Address) {
    constexpr size_t MostHolders = 8;
    for (auto Next = Holders.lower_bound({Address, false});
         Next != Holders.end() && Next->first.first == Address && Wait.Holders.size() < MostHolders;
         ++Next)
      Wait.Holders.push_back(Next->second);
    for (const model::LockWait::Holder &One : Wait.Holders)
      Log.Uses[One.Use].Sum.BlockingNs += Wait.Ns / Wait.Holders.size();
  }

  ExtrasReader &Shared;
  const Image &Records;
  ListWalk Lists;
  model::LockLog Log;
  llvm::DenseMap<const layout::Lock *, model::LockName> Names;
  llvm::DenseMap<const LockAccount *, size_t> Uses;
  std::vector<uintptr_t> Awaited; // for each of Log.Waits
  /// By the lock's address, and whether the holder is free to go on.
  std::multimap<std::pair<uintptr_t, bool>, model::LockWait::Holder> Holders;
};

} // namespace

bool readLocks(ExtrasReader &Shared) {
  const Image &Records = Shared.Records;
  return !ListWalk(Records).findSection<layout::LockRecording>(Records.header().Sections) ||
         LockReader(Shared).read();
}

} // namespace tally::reader
