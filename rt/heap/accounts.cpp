// See accounts.h.
//
// The quick case is for a small block that the shadow map covers. It takes no lock, and makes no
// atomic change if the account is the thread's own. All else goes the general case.

#include "rt/heap/accounts.h"

#include "rt/calls/functions.h"
#include "rt/calls/threads.h"
#include "rt/calls/tree.h"
#include "rt/format/hash.h"
#include "rt/heap/live_blocks.h"
#include "rt/include/tally/tally.h"
#include "rt/light/callers.h"
#include "rt/light/places.h"
#include "rt/os/single_threaded.h"
#include "rt/samples/allocations.h"
#include "rt/store/arena.h"
#include "rt/store/sections.h"

#include <array>
#include <utility>

namespace tally::rt {

using namespace layout;

HeapTotals *TheHeap;

namespace {

unsigned BlockSpacingBits;

struct alignas(64) {
  int64_t Bytes;
} Live;

/// The change in live bytes that Live does not have yet, and how large it may get. The latter is
/// zero until the margin allows for the thread, and where the thread's end would go unnoticed.
TALLY_THREAD_LOCAL struct {
  int64_t Bytes;
  int64_t Most;
} Unreported;
/// The block that the thread allocated last, until it frees that.
TALLY_THREAD_LOCAL const void *LatestBlock;
uint64_t Margin; // for the threads that are running now

void raiseTo(uint64_t &Highest, uint64_t Value) {
  for (uint64_t Old = load(Highest); static_cast<int64_t>(Value - Old) > 0; Old = load(Highest))
    replace(Highest, Old, Value);
}

[[gnu::noinline, gnu::cold]] void report() {
  constexpr int64_t Batch = 8192;
  const Thread *Me = ThisThread;
  bool Batches = Me && Me->HasEnded == 0;
  if (Batches != (Unreported.Most != 0)) {
    Unreported.Most = Batches ? Batch : 0;
    // Live may be too low at the true peak, and too high at the one that is taken for it.
    uint64_t Step = Batches ? 2 * Batch : -2 * Batch;
    raiseTo(TheHeap->PeakMargin, fetchAdd(Margin, Step) + Step);
  }
  int64_t Change = Unreported.Bytes;
  addLocally(Unreported.Bytes, -Change);
  raiseTo(TheHeap->Peak, static_cast<uint64_t>(fetchAdd(Live.Bytes, Change) + Change));
}

void addLiveBytes(uint64_t Size, uint64_t Peak) {
  if (__builtin_expect(isSingleThreaded(), true)) {
    Live.Bytes += static_cast<int64_t>(Size);
    if (Live.Bytes > static_cast<int64_t>(Peak))
      TheHeap->Peak = static_cast<uint64_t>(Live.Bytes);
    return;
  }
  // A small heap's peak is followed more closely than the margin says.
  constexpr uint64_t SmallHeap = uint64_t{1} << 20;
  Unreported.Bytes += static_cast<int64_t>(Size);
  if (Unreported.Bytes > Unreported.Most ||
      (Peak < SmallHeap && load(Live.Bytes) + Unreported.Bytes > static_cast<int64_t>(Peak)))
    report();
}

/// Returns whether a report is due.
bool removeLiveBytes(uint64_t Size) {
  if (__builtin_expect(isSingleThreaded(), true)) {
    Live.Bytes -= static_cast<int64_t>(Size);
    return false;
  }
  Unreported.Bytes -= static_cast<int64_t>(Size);
  return Unreported.Bytes + Unreported.Most < 0;
}

/// Comes before each change to the account. Returns the peak.
uint64_t notePeak(HeapAccount &Account) {
  uint64_t Peak = load(TheHeap->Peak);
  if (__builtin_expect(Account.NotedPeak != Peak, false)) {
    Account.BytesAtNotedPeak = liveBytesIn(Account);
    store(Account.NotedPeak, Peak);
  }
  return Peak;
}

bool isOwn(const HeapAccount &Account, const Thread *Me) { return Me && Account.Owner == Me; }

void charge(Block New, size_t SizeClass, const Thread *Me, bool AddsToLive = true) {
  HeapAccount &Account = *New.Account;
  uint64_t Peak = notePeak(Account);
  if (__builtin_expect(isOwn(Account, Me), true) || isSingleThreaded()) {
    addLocally(Account.Sizes[SizeClass], uint64_t{1});
    addLocally(Account.Bytes, New.Size);
  } else {
    fetchAdd(Account.Sizes[SizeClass], 1);
    fetchAdd(Account.Bytes, New.Size);
  }
  if (AddsToLive)
    addLiveBytes(New.Size, Peak);
}

void addToFreed(HeapAccount &Account, HeapSum Freed, const Thread *Me) {
  if (__builtin_expect(isOwn(Account, Me), true) || isSingleThreaded()) {
    addLocally(Account.FreedByOwner.Blocks, Freed.Blocks);
    addLocally(Account.FreedByOwner.Bytes, Freed.Bytes);
  } else {
    fetchAdd(Account.FreedByOthers.Blocks, Freed.Blocks);
    fetchAdd(Account.FreedByOthers.Bytes, Freed.Bytes);
  }
}

void noteLifetime(const void *Address, HeapAccount &Account, const Thread *Me) {
  if (Address != LatestBlock)
    return;
  LatestBlock = nullptr;
  if (__builtin_expect(isOwn(Account, Me), true))
    addLocally(lineOf(Account).ShortLived, uint64_t{1});
  else
    fetchAdd(lineOf(Account).ShortLived, 1);
}

void credit(Block Freed, const Thread *Me) {
  notePeak(*Freed.Account);
  addToFreed(*Freed.Account, {1, Freed.Size}, Me);
  if (countsInSums(lineOf(*Freed.Account)) && removeLiveBytes(Freed.Size))
    report();
}

/// Comes after the block has been charged.
void remember(void *Address, Block New) {
  Block Stale = {};
  if (!rememberBlock(reinterpret_cast<uintptr_t>(Address), New, Stale)) {
    fetchAdd(TheHeap->LostBlocks, 1);
    credit(New, ThisThread);
  }
  if (Stale.Account)
    credit(Stale, ThisThread);
}

bool isAccounting() { return TheHeap && Canary.IsOwnProcess; }

template <typename Record> Record *reserveRecord(Thread &Payer, uint64_t Size = sizeof(Record)) {
  auto *New =
      mappedSize() < TableValue::AccountRange / 2 ? static_cast<Record *>(reserve(Size)) : nullptr;
  if (New)
    fetchAdd(bytesOf(Payer, Part::HeapAccounts), Size);
  return New;
}

/// Every account has its line, and the size that says so, though it may be in no list.
HeapAccount *reserveAccount(Thread &Payer) {
  auto *New = reserveRecord<HeapAccount>(Payer, AccountWithLineBytes);
  if (New)
    New->Head = {nullptr, HeapAccount::Is, AccountWithLineBytes};
  return New;
}

HeapAccount *findAccount(const Node &Path, const void *Key) {
  auto *Found = findSection<HeapAccount>(Path.Sections);
  while (Found && lineOf(*Found).Key != Key)
    Found = findSection<HeapAccount>(Found->Head.Previous);
  return Found;
}

[[gnu::noinline]] HeapAccount *openAccount(Node &Path, const HeapLine &Line) {
  HeapAccount *New = reserveAccount(*Path.Tree);
  if (New) {
    New->Owner = Path.Tree;
    lineOf(*New) = Line;
    addSection(Path.Sections, *New, AccountWithLineBytes);
  }
  return New;
}

/// By the slots of their calls, so that a function with many lines needs no search.
constexpr unsigned RecentBits = 13;
HeapAccount *RecentAccounts[1 << RecentBits];

HeapAccount *&recentAccount(const Slot *Via) {
  return RecentAccounts[reinterpret_cast<uintptr_t>(Via) * 0x9e3779b97f4a7c15 >> (64 - RecentBits)];
}

/// Of the line that the thread's innermost probed call is at, which is in Path.
HeapAccount *accountOfPosition(Node *Path) {
  Slot *Via = Position;
  const Site *Call =
      Via->Key == 0 && Via->Index != 0 && &callerOf(*Via) == Path ? siteOf(*Via) : nullptr;
  HeapAccount *Account = findAccount(*Path, Call ? Via : nullptr);
  if (!Account)
    Account = openAccount(*Path,
                          Call ? HeapLine{Via, Call->File, Call->Line, Pool::None, 0} : HeapLine{});
  if (Account && Call)
    store(recentAccount(Via), Account);
  return Account;
}

/// For code that no probed function has called.
HeapAccount *accountOfStack() {
  Thread *Me = ThisThread;
  Sample *Place = Me ? findAllocatingSample(*Me) : nullptr;
  if (auto *New = Place && !load(Place->Heap) ? reserveAccount(*Me) : nullptr) {
    New->Owner = Me;
    replace(Place->Heap, nullptr, New);
  }
  return Place ? load(Place->Heap) : nullptr;
}

HeapAccount *currentAccount() {
  Node *Path = allocatingNode();
  HeapAccount *Account = Path ? accountOfPosition(Path) : accountOfStack();
  return Account ? Account : TheHeap->Unprobed;
}

/// The account of the call to native code that the thread is in, if it is at hand.
HeapAccount *callersAccount() {
  const Slot *Via = Position;
  HeapAccount *Recent = load(recentAccount(Via));
  return Recent && lineOf(*Recent).Key == Via && Via->Key == 0 && !TheLightCode ? Recent : nullptr;
}

/// By size in sixteens, rounded up. Counting leading zeroes is slow on some processors.
constexpr auto SmallSizeClasses = [] {
  std::array<uint8_t, (ShadowWord::LargestSize / 16) + 2> Classes = {};
  for (size_t I = 0; I < Classes.size(); ++I)
    Classes[I] = static_cast<uint8_t>(sizeClassOf(I * 16));
  return Classes;
}();

[[gnu::noinline]] void *noteAnyAllocation(void *Address, uint64_t Size) {
  if (isAccounting() && !IsMuted) {
    Block New = {currentAccount(), Size};
    LatestBlock = Address;
    charge(New, sizeClassOf(Size), ThisThread);
    remember(Address, New);
  }
  return Address;
}

[[gnu::noinline]] void *reportAndRelease(void *Address, uintptr_t Second, uintptr_t Third,
                                         Releaser Real) {
  report();
  return Real(Address, Second, Third);
}

[[gnu::noinline]] void *releaseAny(void *Address, uintptr_t Second, uintptr_t Third,
                                   Releaser Real) {
  noteRelease(Address);
  return Real(Address, Second, Third);
}

} // namespace

uint64_t liveHeapBytes() {
  int64_t Bytes = load(Live.Bytes) + Unreported.Bytes;
  return Bytes > 0 ? static_cast<uint64_t>(Bytes) : 0;
}

Node *allocatingNode() {
  Slot *Via = Position;
  Node *Path = nodeOf(Via->Callee);
  // The slot knows its caller even where paths were cut.
  if (Path && Path->Fn && isNative(*Path->Fn))
    Path = &callerOf(*Via);
  while (Path && Path->Fn && isNative(*Path->Fn))
    Path = Path->Parent;
  Path = Path && Path->Fn ? Path : nullptr;
  Path = TheLightCode ? findLightPath(Path) : Path;
  Path = Path ? &recordedNodeOf(*Path) : nullptr;
  return Path && Path->Fn ? Path : nullptr;
}

bool isLatestAllocation(const void *Address) { return Address == LatestBlock; }

void noteAllocationAt(const tally_place_ &Place, Pool From, void *Address, uint64_t Size) {
  Thread *Me = isAccounting() && !IsMuted ? ThisThread : nullptr;
  Node *Path = Me ? allocatingNode() : nullptr;
  // A pool may come to take its memory from the heap only later, and then gets another account.
  const void *Key = reinterpret_cast<const char *>(&Place) + static_cast<size_t>(From);
  HeapAccount *Account = Path ? findAccount(*Path, Key) : nullptr;
  if (Path && !Account)
    Account = openAccount(*Path, {Key, internText(*Me, viewOf(Place.File)),
                                  static_cast<uint32_t>(Place.Line), From, 0});
  if (!Account) {
    if (From != Pool::InsideBlocks)
      noteAnyAllocation(Address, Size);
    return;
  }
  LatestBlock = Address;
  charge({Account, Size}, sizeClassOf(Size), Me, countsInSums(lineOf(*Account)));
  remember(Address, {Account, Size});
}

void setBlockSpacing(unsigned Bits) { BlockSpacingBits = Bits; }

void openHeapAccounts() {
  openLiveBlocks(BlockSpacingBits);
  Margin = 0;
  // Only a forked child has any, and pages that were never used are better left alone.
  for (HeapAccount *&Recent : RecentAccounts)
    if (Recent)
      Recent = nullptr;
  Live.Bytes = Unreported.Bytes = Unreported.Most = 0;
  Thread *Payer = load(TheHeader->NewestThread);
  auto *Totals = Payer ? reserveRecord<HeapTotals>(*Payer) : nullptr;
  auto *Unprobed = Totals ? reserveAccount(*Payer) : nullptr;
  if (!Unprobed)
    return;
  Totals->Unprobed = Unprobed;
  addSection(TheHeader->Sections, *Totals);
  store(TheHeap, Totals);
}

[[gnu::flatten]] void *noteAllocation(void *Address, uint64_t Size) {
  // The map is empty unless the heap is being accounted for, and a muted thread is in no call.
  uint32_t *Word = TheShadow.find(reinterpret_cast<uintptr_t>(Address));
  Block New = {Word && *Word == 0 ? callersAccount() : nullptr, Size};
  const Thread *Me = ThisThread;
  if (__builtin_expect(!New.Account || !ShadowWord::fits(New) || !isOwn(*New.Account, Me), false))
    return noteAnyAllocation(Address, Size);
  *Word = static_cast<uint32_t>(ShadowWord::pack(New));
  LatestBlock = Address;
  charge(New, SmallSizeClasses[(Size + 15) / 16], Me);
  return Address;
}

[[gnu::flatten]] void *release(void *Address, uintptr_t Second, uintptr_t Third, Releaser Real) {
  uint32_t *Word = TheShadow.find(reinterpret_cast<uintptr_t>(Address));
  if (__builtin_expect(!Word || *Word == 0, false))
    return releaseAny(Address, Second, Third, Real);
  Block Freed = ShadowWord::unpack(std::exchange(*Word, 0));
  notePeak(*Freed.Account);
  addToFreed(*Freed.Account, {1, Freed.Size}, ThisThread);
  noteLifetime(Address, *Freed.Account, ThisThread);
  // Ending in a call either way saves the function a frame.
  return removeLiveBytes(Freed.Size) ? reportAndRelease(Address, Second, Third, Real)
                                     : Real(Address, Second, Third);
}

Block noteRelease(void *Address) {
  Block Freed =
      Address && isAccounting() ? forgetBlock(reinterpret_cast<uintptr_t>(Address)) : Block{};
  if (Freed.Account) {
    credit(Freed, ThisThread);
    noteLifetime(Address, *Freed.Account, ThisThread);
  }
  return Freed;
}

void undoRelease(void *Address, Block Kept) {
  if (!Kept.Account)
    return;
  uint64_t Peak = notePeak(*Kept.Account);
  addToFreed(*Kept.Account, {UINT64_MAX, 0 - Kept.Size}, ThisThread);
  addLiveBytes(Kept.Size, Peak);
  remember(Address, Kept);
}

void noteThreadEndInHeap() {
  if (Unreported.Most != 0 && isAccounting())
    report();
}

bool noteFailure(uint64_t Size) {
  // A failed operator new goes on to allocate its exception, which is not what the program wanted.
  static uint64_t LastCall;
  uint64_t Call = hashPair(reinterpret_cast<uintptr_t>(Position), callsIn(Position->Counter));
  if (Position->Index != 0 && __atomic_exchange_n(&LastCall, Call, __ATOMIC_RELAXED) == Call)
    return false;
  Node *Path = TheHeap ? nullptr : allocatingNode();
  if (HeapAccount *Account = TheHeap ? currentAccount()
                             : Path  ? accountOfPosition(Path)
                                     : nullptr) {
    store(Account->FailedBytes, Size);
    fetchAdd(Account->Failures, 1);
  }
  return true;
}

} // namespace tally::rt
