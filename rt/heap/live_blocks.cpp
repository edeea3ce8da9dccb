// See live_blocks.h.

#include "rt/heap/live_blocks.h"

#include "rt/calls/threads.h"
#include "rt/os/single_threaded.h"
#include "rt/store/messages.h"

#include <algorithm>
#include <array>
#include <utility>

namespace tally::rt {

ShadowMap TheShadow;

namespace {

using namespace std::string_view_literals;

/// Each megabyte of the address space belongs to one shard, so threads seldom meet at a lock.
constexpr unsigned StretchBits = 20;
constexpr unsigned ShardBits = 8;
struct alignas(64) Shard {
  BlockTable Blocks;
  uint32_t Lock;
  /// The small blocks that have come to each region of its latest megabyte.
  uintptr_t Stretch;
  std::array<uint8_t, 1 << (StretchBits - ShadowMap::RegionBits)> Arrivals;
};
Shard Shards[1 << ShardBits];
uint64_t BytesInTables;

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
    warn({"a thread never came back from malloc or free; live bytes are wrong from here on"sv},
         {"do not leave a signal handler by longjmp while its thread allocates"sv});
  return false;
}

/// Runs Work on the shard, unless that cannot be done now.
template <typename Action> void withShard(Shard &Home, Action Work) {
  if (IsInShard)
    return;
  IsInShard = true;
  __atomic_signal_fence(__ATOMIC_SEQ_CST);
  if (isSingleThreaded() || replace(Home.Lock, 0, 1) || waitFor(Home.Lock)) {
    Work(Home);
    store(Home.Lock, 0);
  }
  store(IsInShard, false);
}

template <typename Action> void withShard(uintptr_t Address, Action Work) {
  if ((Address & ~KeyedAddressBits) == 0)
    withShard(Shards[(Address >> StretchBits) * 0x9e3779b97f4a7c15 >> (64 - ShardBits)], Work);
}

/// True for every 256th block that comes to a region.
bool provesBusy(Shard &Home, uintptr_t Address) {
  if (std::exchange(Home.Stretch, Address >> StretchBits) != Address >> StretchBits)
    Home.Arrivals = {};
  return ++Home.Arrivals[(Address >> ShadowMap::RegionBits) % Home.Arrivals.size()] == 0;
}

// A size that does not fit into a table's value has an entry of its own, under the next key.

Block unpack(BlockTable &Blocks, uint64_t Key, uint64_t Value) {
  if (Value == BlockTable::Missing)
    return {};
  Block Found = TableValue::unpack(Value);
  return {Found.Account, Found.Size == TableValue::LargestSize ? Blocks.take(Key + 1) : Found.Size};
}

/// Returns the block that it replaces.
Block put(BlockTable &Blocks, uint64_t Key, Block New) {
  uint64_t Size = std::min(New.Size, TableValue::LargestSize);
  Block Old = unpack(Blocks, Key, Blocks.put(Key, TableValue::pack({New.Account, Size})));
  if (Size == TableValue::LargestSize)
    Blocks.put(Key + 1, New.Size);
  return Old;
}

Block takeFrom(uint32_t *Word) {
  return Word && *Word != 0 ? ShadowWord::unpack(std::exchange(*Word, 0)) : Block{};
}

} // namespace

void openLiveBlocks(unsigned GranuleBits) {
  for (Shard &Each : Shards)
    Each = {};
  BytesInTables = 0;
  IsStuck = false;
  TheShadow.open(GranuleBits);
}

bool rememberBlock(uintptr_t Address, Block New, Block &Stale) {
  uint32_t *Word = TheShadow.find(Address);
  bool IsSmall = ShadowWord::fits(New) && ShadowMap::canCover(Address);
  if (IsSmall && !Word) {
    TheShadow.cover(Address, /*IsBusy=*/false);
    Word = TheShadow.find(Address);
  }
  Stale = takeFrom(Word);
  if (IsSmall && Word) {
    *Word = static_cast<uint32_t>(ShadowWord::pack(New));
    return true;
  }
  bool IsKept = false;
  bool IsBusy = false;
  withShard(Address, [&](Shard &Home) {
    IsBusy = IsSmall && provesBusy(Home, Address);
    IsKept = Home.Blocks.makeRoom(BytesInTables);
    if (Block Old = IsKept ? put(Home.Blocks, Address / 4, New) : Block{}; Old.Account)
      Stale = Old;
  });
  if (IsBusy)
    TheShadow.cover(Address, IsBusy);
  return IsKept;
}

Block forgetBlock(uintptr_t Address) {
  Block Found = takeFrom(TheShadow.find(Address));
  if (!Found.Account)
    withShard(Address, [&](Shard &Home) {
      Found = unpack(Home.Blocks, Address / 4, Home.Blocks.take(Address / 4));
    });
  return Found;
}

bool isInsideBlock(uintptr_t Address, uint64_t Spread) {
  bool IsInside = false;
  auto Consider = [&](uintptr_t Start, Block Live) {
    IsInside |=
        Address - Start < Live.Size * Spread && lineOf(*Live.Account).From == layout::Pool::None;
  };
  for (uint64_t Back = 0; Back <= ShadowWord::LargestSize * Spread; Back += 16)
    if (uintptr_t Start = (Address / 16 * 16) - Back; const uint32_t *Word = TheShadow.find(Start))
      if (uint32_t Packed = load(*Word))
        Consider(Start, ShadowWord::unpack(Packed));
  for (Shard &Each : Shards)
    withShard(Each, [&](Shard &Home) {
      Home.Blocks.forEach([&](uint64_t Key, uint64_t Value) {
        if (Key % 2 != 0)
          return;
        Block Live = TableValue::unpack(Value);
        Live.Size = Live.Size == TableValue::LargestSize ? Home.Blocks.get(Key + 1) : Live.Size;
        Consider(Key * 4, Live);
      });
    });
  return IsInside;
}

} // namespace tally::rt
