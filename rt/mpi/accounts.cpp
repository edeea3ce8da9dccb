// See accounts.h.

#include "rt/mpi/accounts.h"

#include "rt/calls/tree.h"
#include "rt/light/announced.h"
#include "rt/store/trie.h"

#include <cstring>

namespace tally::mpi {

using namespace layout;
using rt::ForMpi;

TALLY_THREAD_LOCAL MpiThread *ThisThread;
TALLY_THREAD_LOCAL uint64_t PollingSince;
TALLY_THREAD_LOCAL const void *WrapperReturn;

namespace {

struct AccountKey {
  const Function *Caller;
  uint32_t SiteIndex;
  uint32_t CommSize;
  uint16_t Operation;
  const void *Return = nullptr; // only outside probed code
};

struct AddressedAccount : MpiAccount {
  MpiCallAddress From;
};

/// A thread's record, and what it has lately looked up, which no reader needs.
struct ThreadWithCaches : MpiThread {
  static constexpr unsigned Bits = 6;
  struct {
    const Slot *Position;
    MpiAccount *Account;
  } RecentSites[1 << Bits];
  MpiPeer *RecentPeers[1 << Bits];
};
ThreadWithCaches &cachesOf(MpiThread &Me) { return static_cast<ThreadWithCaches &>(Me); }
size_t placeInCache(uint64_t Number) { return spread(Number) >> (64 - ThreadWithCaches::Bits); }

const void *returnOf(const MpiAccount &Account) {
  return Account.SiteIndex == MpiCallAddress::SiteIndex
             ? static_cast<const AddressedAccount &>(Account).From.Return
             : nullptr;
}

[[gnu::noinline]] MpiAccount *openAccount(MpiThread &Me, const AccountKey &Key) {
  auto *New = allocate<AddressedAccount>();
  if (!New)
    return nullptr;
  New->From.Return = Key.Return;
  New->From.Binary = Key.Return ? ForMpi.LocateCall(Key.Return, New->From.Address) : nullptr;
  New->Owner = &Me;
  New->Caller = Key.Caller;
  New->SiteIndex = Key.SiteIndex;
  New->CommSize = Key.CommSize;
  New->Operation = Key.Operation;
  New->Kind = OperationKinds[Key.Operation];
  std::strncpy(New->Name, OperationNames[Key.Operation], sizeof(New->Name) - 1);
  rt::pushOnList<MpiAccount>(Me.NewestAccount, *New);
  return New;
}

[[gnu::always_inline]] inline MpiAccount *findAccount(MpiThread &Me, const AccountKey &Key) {
  uint64_t Hash =
      spread(numberOf(Key.Caller) + numberOf(Key.Return) + (uint64_t{Key.SiteIndex} << 40) +
             (uint64_t{Key.CommSize} << 16) + Key.Operation);
  auto Matches = [&](const MpiAccount &Old) {
    return Old.SiteIndex == Key.SiteIndex && Old.Caller == Key.Caller &&
           Old.Operation == Key.Operation && Old.CommSize == Key.CommSize &&
           (!Key.Return || returnOf(Old) == Key.Return);
  };
  return rt::findOrAdd(Me.Accounts, Hash, Matches, [&] { return openAccount(Me, Key); });
}

/// The probed call that the thread is in: of MPI itself, or of a library that has called MPI.
AccountKey keyOfPosition(Operation Op, uint32_t CommSize) {
  AccountKey Key = {nullptr, 0, CommSize, static_cast<uint16_t>(Op)};
  if (rt::Announced.Caller) {
    Key.Caller = rt::Announced.Caller;
    Key.SiteIndex = rt::Announced.SiteIndex;
  } else if (Slot &Via = *rt::Position; Via.Callee) {
    Key.Caller = rt::callerOf(Via).Fn;
    Key.SiteIndex = Via.Index == EdgeIndex ? rt::edgeOf(Via).SiteIndex : Via.Index;
  }
  if (!Key.Caller) {
    Key.SiteIndex = MpiCallAddress::SiteIndex;
    Key.Return = ForMpi.ReturnPastBindings(WrapperReturn);
  }
  return Key;
}

[[gnu::noinline]] MpiAccount *lookUpPosition(MpiThread &Me, Operation Op, uint32_t CommSize) {
  AccountKey Key = keyOfPosition(Op, CommSize);
  MpiAccount *Found = findAccount(Me, Key);
  if (Found && Key.Caller && !rt::Announced.Caller)
    cachesOf(Me).RecentSites[placeInCache(numberOf(rt::Position))] = {rt::Position, Found};
  return Found;
}

MpiAccount *accountOfPosition(MpiThread &Me, Operation Op, uint32_t CommSize) {
  auto [Position, Account] = cachesOf(Me).RecentSites[placeInCache(numberOf(rt::Position))];
  bool IsKnown = Position == rt::Position && !rt::Announced.Caller &&
                 Account->Operation == static_cast<uint16_t>(Op) && Account->CommSize == CommSize;
  return IsKnown ? Account : lookUpPosition(Me, Op, CommSize);
}

[[gnu::noinline]] MpiPeer *findPeer(MpiThread &Me, int32_t Rank) {
  auto Matches = [&](const MpiPeer &Old) { return Old.Rank == Rank; };
  return rt::findOrAdd(Me.Peers, spread(numberOf(Rank)), Matches, [&] {
    auto *New = allocate<MpiPeer>();
    if (New) {
      New->Rank = Rank;
      rt::pushOnList(Me.NewestPeer, *New);
    }
    return New;
  });
}

void add(MpiTraffic &Sum, uint64_t Messages, uint64_t Bytes) {
  Sum.Messages += Messages;
  Sum.Bytes += Messages * Bytes;
}

} // namespace

MpiThread *attachThread() {
  startRank();
  const Thread *Record = TheRank ? ForMpi.CallingThread() : nullptr;
  if (!Record)
    return nullptr;
  // A thread that takes over the record of one that has ended takes this one over too.
  for (MpiThread *Old = rt::load(TheRank->NewestThread); Old; Old = Old->Previous)
    if (Old->Of == Record)
      return ThisThread = Old;
  auto *New = allocate<ThreadWithCaches>();
  if (New) {
    New->Of = Record;
    rt::pushOnList<MpiThread>(TheRank->NewestThread, *New);
  }
  return ThisThread = New;
}

Call::Call(MpiThread *Me, Operation Op, const MpiEnds &Ends, uint32_t CommSize) : Me(Me) {
  if (!Me)
    return;
  MpiAccount *Found = accountOfPosition(*Me, Op, CommSize);
  Account = rt::load(IsPaused) ? nullptr : Found;
  if (Account)
    ++Account->Calls;
  bool PollsAgain = Me->Activity == MpiActivity::Polling && Me->Latest == Found;
  Me->Latest = Found;
  copyEnds(Me->Ends, Ends);
  Me->RequestCount = 0;
  Me->StartTicks = StartTicks = readTicks();
  WaitingSince = PollsAgain ? PollingSince : StartTicks;
  rt::store(Me->Activity, MpiActivity::InCall);
}

MpiAccount *ownTwinOf(MpiThread &Me, MpiAccount *Account) {
  if (!Account || Account->Owner == &Me)
    return Account;
  return findAccount(Me, {Account->Caller, Account->SiteIndex, Account->CommSize,
                          Account->Operation, returnOf(*Account)});
}

void countMessage(MpiThread &Me, MpiAccount *Account, MpiDirection Direction, int32_t Peer,
                  uint64_t Bytes, int64_t Count) {
  if (!Account || Peer == NoPeer || Peer == AnyPeer)
    return;
  auto Messages = static_cast<uint64_t>(Count);
  add(Account->Traffic[Direction], Messages, Bytes);
  if (!Account->Sizes)
    Account->Sizes = allocate<MpiSizes>();
  if (Account->Sizes)
    Account->Sizes->Messages[Direction][messageClassOf(Bytes)] += Messages;
  MpiPeer *&Partner = cachesOf(Me).RecentPeers[placeInCache(numberOf(Peer))];
  if (!Partner || Partner->Rank != Peer)
    Partner = findPeer(Me, Peer);
  if (Partner)
    add(Partner->Traffic[Direction], Messages, Bytes);
}

} // namespace tally::mpi
