// See accounts.h.

#include "rt/heap/accounts.h"

#include "rt/arena.h"
#include "rt/functions.h"
#include "rt/heap/block_table.h"
#include "rt/messages.h"
#include "rt/process.h"
#include "rt/tree.h"

#include <sys/single_threaded.h>

namespace tally::rt {

using namespace layout;

HeapTotals *TheHeap;

namespace {

using namespace std::string_view_literals;

/// Each megabyte of the address space belongs to one shard, so threads seldom meet at a lock, and
/// blocks that are used together have their entries in the cache together.
struct alignas(64) Shard {
  BlockTable Blocks;
  int64_t Unreported; // the change in live bytes that Live does not have yet
  uint32_t Lock;
};
constexpr unsigned ShardBits = 8;
constexpr int64_t MostUnreported = 2048;
Shard Shards[1 << ShardBits];

struct alignas(64) {
  int64_t Bytes;
} Live;

// An entry's value is an account's place in the mapping, and a size. A size that does not fit has
// an entry of its own, under the next key.
constexpr unsigned SizeBits = 23;
constexpr uint64_t LargeSize = (uint64_t{1} << SizeBits) - 1;
constexpr uint64_t AccountAlignment = 64;
constexpr uint64_t AccountRange = AccountAlignment << (BlockTable::ValueBits - SizeBits);
constexpr uintptr_t KeyedAddressBits = (uintptr_t{4} << BlockTable::KeyBits) - 8;

/// Keeps out a signal handler that allocates, as it would meet its own thread's lock.
TALLY_THREAD_LOCAL bool IsInShard;
bool IsStuck;

[[gnu::noinline]] bool waitFor(uint32_t &Lock) {
  constexpr int Spins = 200;
  constexpr int Pauses = 100000; // some seconds
  for (int Try = 0; Try < Spins + Pauses && !load(IsStuck); ++Try) {
    if (load(Lock) == 0 && replace(Lock, 0, 1))
      return true;
    if (Try >= Spins)
      pauseBriefly();
  }
  if (replace(IsStuck, false, true))
    warn({"a thread never came back from malloc or free; heap figures stop here"sv},
         {"do not leave a signal handler by longjmp while its thread allocates"sv});
  return false;
}

/// Runs Work on the shard of Address, unless nothing can be recorded now.
template <typename Action> void withShard(uintptr_t Address, Action Work) {
  if (!TheHeap || !Canary.IsOwnProcess || IsInShard || IsStuck)
    return;
  Shard &Home = Shards[(Address >> 20) * 0x9e3779b97f4a7c15 >> (64 - ShardBits)];
  IsInShard = true;
  __atomic_signal_fence(__ATOMIC_SEQ_CST);
  if (__libc_single_threaded || replace(Home.Lock, 0, 1) || waitFor(Home.Lock)) {
    Work(Home);
    store(Home.Lock, 0);
  }
  store(IsInShard, false);
}

[[gnu::noinline]] void report(Shard &Home) {
  int64_t Now = fetchAdd(Live.Bytes, Home.Unreported) + Home.Unreported;
  Home.Unreported = 0;
  for (uint64_t Peak = load(TheHeap->Peak); Now > static_cast<int64_t>(Peak);
       Peak = load(TheHeap->Peak))
    replace(TheHeap->Peak, Peak, static_cast<uint64_t>(Now));
}

void changeLiveBytes(Shard &Home, int64_t Change) {
  if (__libc_single_threaded) {
    Live.Bytes += Change;
    if (Live.Bytes > static_cast<int64_t>(TheHeap->Peak))
      TheHeap->Peak = static_cast<uint64_t>(Live.Bytes);
    return;
  }
  // Live may be too low at the true peak, and too high at the one that is taken for it.
  if (TheHeap->PeakMargin == 0)
    TheHeap->PeakMargin = 2 * MostUnreported << ShardBits;
  Home.Unreported += Change;
  if (Home.Unreported > MostUnreported || Home.Unreported < -MostUnreported ||
      load(Live.Bytes) + Home.Unreported > static_cast<int64_t>(load(TheHeap->Peak)))
    report(Home);
}

/// Comes before each change to the account.
void notePeak(HeapAccount &Account) {
  uint64_t Peak = load(TheHeap->Peak);
  if (Account.NotedPeak != Peak) {
    Account.BytesAtNotedPeak = liveBytesIn(Account);
    store(Account.NotedPeak, Peak);
  }
}

bool mayAddLocally(const HeapAccount &Account) {
  return __libc_single_threaded || (Account.Owner && Account.Owner == ThisThread);
}

/// Blocks is 1, or -1 to take the release back.
void credit(Shard &Home, Block Freed, int64_t Blocks = 1) {
  HeapAccount &Account = *Freed.Account;
  auto Count = static_cast<uint64_t>(Blocks);
  notePeak(Account);
  if (mayAddLocally(Account)) {
    Account.FreedByOwner.Blocks += Count;
    Account.FreedByOwner.Bytes += Count * Freed.Size;
  } else {
    fetchAdd(Account.FreedByOthers.Blocks, Count);
    fetchAdd(Account.FreedByOthers.Bytes, Count * Freed.Size);
  }
  changeLiveBytes(Home, -Blocks * static_cast<int64_t>(Freed.Size));
}

Block unpack(Shard &Home, uint64_t Key, uint64_t Value) {
  uint64_t Size = Value & LargeSize;
  uintptr_t Place =
      reinterpret_cast<uintptr_t>(TheHeader) + ((Value >> SizeBits) * AccountAlignment);
  return {reinterpret_cast<HeapAccount *>(Place),
          Size == LargeSize ? Home.Blocks.take(Key + 1) : Size};
}

void remember(Shard &Home, uintptr_t Address, Block New) {
  if ((Address & ~KeyedAddressBits) != 0 || !Home.Blocks.makeRoom(TheHeap->TableBytes)) {
    fetchAdd(TheHeap->LostBlocks, 1);
    return credit(Home, New);
  }
  uint64_t Key = Address / 4;
  uint64_t Place =
      reinterpret_cast<uintptr_t>(New.Account) - reinterpret_cast<uintptr_t>(TheHeader);
  uint64_t Size = New.Size < LargeSize ? New.Size : LargeSize;
  uint64_t Old = Home.Blocks.put(Key, Place / AccountAlignment << SizeBits | Size);
  // The block that was here has been freed in a way that is not seen.
  if (Old != BlockTable::Missing)
    credit(Home, unpack(Home, Key, Old));
  if (Size == LargeSize)
    Home.Blocks.put(Key + 1, New.Size);
}

template <typename Record> Record *makeSection(uint32_t Kind, Thread &Payer) {
  auto *New =
      mappedSize() < AccountRange / 2 ? static_cast<Record *>(reserve(sizeof(Record))) : nullptr;
  if (New) {
    New->Head = {nullptr, Kind, sizeof(Record)};
    fetchAdd(bytesOf(Payer, Part::HeapAccounts), sizeof(Record));
  }
  return New;
}

void link(Section *&List, Section &New) {
  do
    New.Previous = load(List);
  while (!replace(List, New.Previous, &New));
}

[[gnu::noinline]] HeapAccount *openAccount(Node &Path) {
  auto *New = makeSection<HeapAccount>(HeapAccountKind, *Path.Tree);
  if (New) {
    New->Owner = Path.Tree;
    link(Path.Sections, New->Head);
  }
  return New;
}

HeapAccount *accountOf(Node *Path) {
  HeapAccount *Account = Path ? findAccount(*Path) : nullptr;
  return Path && !Account ? openAccount(*Path) : Account;
}

HeapAccount *currentAccount() {
  HeapAccount *Account = accountOf(allocatingNode());
  return Account ? Account : TheHeap->Unprobed;
}

} // namespace

Node *allocatingNode() {
  Slot *Way = Position;
  Node *Path = nodeOf(Way->Callee);
  // The slot knows its caller even where paths were cut.
  if (Path && Path->Fn && isNative(*Path->Fn))
    Path = &callerOf(*Way);
  while (Path && Path->Fn && isNative(*Path->Fn))
    Path = Path->Parent;
  return Path && Path->Fn ? Path : nullptr;
}

HeapAccount *findAccount(const Node &Path) {
  Section *Found = load(Path.Sections);
  while (Found && Found->Kind != HeapAccountKind)
    Found = Found->Previous;
  return reinterpret_cast<HeapAccount *>(Found);
}

void openHeapAccounts() {
  for (Shard &Each : Shards)
    Each = {};
  Live.Bytes = 0;
  IsStuck = false;
  Thread *Payer = load(TheHeader->NewestThread);
  auto *Totals = Payer ? makeSection<HeapTotals>(HeapTotalsKind, *Payer) : nullptr;
  auto *Unprobed = Totals ? makeSection<HeapAccount>(HeapAccountKind, *Payer) : nullptr;
  if (!Unprobed)
    return;
  Totals->Unprobed = Unprobed;
  link(TheHeader->Sections, Totals->Head);
  store(TheHeap, Totals);
}

[[gnu::flatten]] void noteAllocation(void *Address, uint64_t Size) {
  if (IsMuted)
    return;
  withShard(reinterpret_cast<uintptr_t>(Address), [&](Shard &Home) {
    HeapAccount &Account = *currentAccount();
    notePeak(Account);
    if (mayAddLocally(Account)) {
      ++Account.Sizes[sizeClassOf(Size)];
      Account.Bytes += Size;
    } else {
      fetchAdd(Account.Sizes[sizeClassOf(Size)], 1);
      fetchAdd(Account.Bytes, Size);
    }
    remember(Home, reinterpret_cast<uintptr_t>(Address), {&Account, Size});
    changeLiveBytes(Home, static_cast<int64_t>(Size));
  });
}

[[gnu::flatten]] Block noteRelease(void *Address) {
  Block Freed = {nullptr, 0};
  auto Number = reinterpret_cast<uintptr_t>(Address);
  if (Address && (Number & ~KeyedAddressBits) == 0)
    withShard(Number, [&](Shard &Home) {
      if (uint64_t Value = Home.Blocks.take(Number / 4); Value != BlockTable::Missing) {
        Freed = unpack(Home, Number / 4, Value);
        credit(Home, Freed);
      }
    });
  return Freed;
}

void undoRelease(void *Address, Block Kept) {
  if (Kept.Account)
    withShard(reinterpret_cast<uintptr_t>(Address), [&](Shard &Home) {
      credit(Home, Kept, -1);
      remember(Home, reinterpret_cast<uintptr_t>(Address), Kept);
    });
}

void noteFailure(uint64_t Size) {
  if (HeapAccount *Account = TheHeap ? currentAccount() : accountOf(allocatingNode())) {
    store(Account->FailedBytes, Size);
    fetchAdd(Account->Failures, 1);
  }
}

} // namespace tally::rt
