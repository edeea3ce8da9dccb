// See records.h.

#include "rt/samples/records.h"

#include "rt/format/hash.h"
#include "rt/samples/unwind/code_map.h"
#include "rt/store/arena.h"
#include "rt/store/mapping.h"
#include "rt/store/sections.h"

#include <algorithm>

namespace tally::rt {

using namespace layout;

Sampling *TheSampling;

namespace {

/// How many eighths of the memory for samples a kind of record may fill. What says most is given
/// up first, so a long run goes on telling its lines, and after that its nodes.
enum Eighths : uint8_t { ForWholeStacks = 5, ForInnermostFrames = 7, ForNodes = 8 };

struct Block {
  static constexpr uint64_t Size = 2048;
  uint64_t Used; // with this header; may run past Size
};

Thread *Payer;
Block *CurrentBlock;
uint64_t TakenBytes;
StackFrame *Frames;
/// By CodeObject::Index. Those from ObjectsInUse on have never been set.
SampledObject *Objects[MostCodeObjects];
uint32_t ObjectsInUse;

void *reserveWithin(uint64_t Size, Eighths Share) {
  constexpr uint64_t PartOfLimit = 4;
  void *Memory = load(TakenBytes) + Size <= load(TheHeader->MemoryLimit) / PartOfLimit / 8 * Share
                     ? reserve(Size, /*IsOptional=*/true)
                     : nullptr;
  if (!Memory) {
    raiseSamplingFlag(StacksWereCut);
    return nullptr;
  }
  fetchAdd(TakenBytes, Size);
  fetchAdd(BytesOutsideLimit, Size);
  fetchAdd(bytesOf(*Payer, Part::Stacks), Size);
  return Memory;
}

/// Zeroed memory, or null.
template <typename Record> Record *take(Eighths Share, uint64_t Trailing = 0) {
  uint64_t Size = roundUp(sizeof(Record) + Trailing, alignof(uint64_t));
  if (Size > Block::Size / 4)
    return static_cast<Record *>(reserveWithin(Size, Share));
  if (Block *Old = load(CurrentBlock); Old && load(Old->Used) + Size <= Block::Size)
    if (uint64_t Offset = fetchAdd(Old->Used, Size); Offset + Size <= Block::Size)
      return reinterpret_cast<Record *>(reinterpret_cast<char *>(Old) + Offset);
  auto *New = static_cast<Block *>(reserveWithin(Block::Size, Share));
  if (!New)
    return nullptr;
  New->Used = sizeof(Block) + Size;
  store(CurrentBlock, New);
  return reinterpret_cast<Record *>(New + 1);
}

const SampledObject *findObject(const CodeObject &Code) {
  SampledObject *&Place = Objects[Code.Index];
  if (const SampledObject *Known = load(Place))
    return Known;
  auto *Path = take<Text>(ForInnermostFrames, Code.Path.size() + 1);
  auto *New = Path ? take<SampledObject>(ForInnermostFrames) : nullptr;
  if (!New)
    return nullptr;
  Path->Size = Code.Path.size();
  copyBytes(Path + 1, Code.Path.data(), Code.Path.size());
  New->Path = Path;
  New->FileSize = Code.FileSize;
  New->ModifiedNs = Code.ModifiedNs;
  New->BuildIdSize = Code.BuildIdSize;
  copyBytes(New->BuildId, Code.BuildId, Code.BuildIdSize);
  // It is listed before any frame can point to it, so a race may list an object twice.
  pushOnList(TheSampling->NewestObject, *New);
  for (uint32_t Old = load(ObjectsInUse); Old <= Code.Index; Old = load(ObjectsInUse))
    replace(ObjectsInUse, Old, Code.Index + 1);
  replace(Place, nullptr, New);
  return load(Place);
}

uint64_t numberOf(const void *Record) { return reinterpret_cast<uintptr_t>(Record); }

const StackFrame *findFrame(const StackFrame *Caller, const SeenFrame &Seen, uint32_t Flags,
                            Eighths Share) {
  const SampledObject *Object = Seen.Object ? findObject(*Seen.Object) : nullptr;
  if (Seen.Object && !Object)
    return nullptr;
  uint64_t Address = Object ? Seen.Pc - Seen.Object->Bias : 0;
  auto Matches = [&](const StackFrame &Old) {
    return Old.Address == Address && Old.Caller == Caller && Old.Object == Object &&
           Old.Flags == Flags;
  };
  return findOrAdd(Frames, hashPair(numberOf(Caller), Address + numberOf(Object)), Matches, [&] {
    auto *New = take<StackFrame>(Share);
    if (New) {
      New->Caller = Caller;
      New->Object = Object;
      New->Address = Address;
      New->IntoFunction = Seen.FunctionStart != 0
                              ? static_cast<uint32_t>(Seen.Pc - Seen.FunctionStart)
                              : NoFunctionStart;
      New->Flags = Flags;
    }
    return New;
  });
}

} // namespace

void openSampleRecords(Thread &First) {
  Payer = &First;
  CurrentBlock = nullptr;
  fetchAdd(BytesOutsideLimit, 0 - std::min(TakenBytes, load(BytesOutsideLimit)));
  TakenBytes = 0;
  Frames = nullptr;
  while (ObjectsInUse != 0)
    store(Objects[--ObjectsInUse], nullptr);
  TheSampling = allocate<Sampling>(First, Part::Threads);
  if (TheSampling)
    addSection(TheHeader->Sections, *TheSampling);
}

void noteObstacle(NoSamples Obstacle) {
  if (TheSampling && load(TheSampling->Obstacle) == NoSamples::None)
    store(TheSampling->Obstacle, Obstacle);
}

void raiseSamplingFlag(SamplingFlags Flag) {
  __atomic_fetch_or(&TheSampling->Flags, Flag, __ATOMIC_RELAXED);
}

const SampledObject *locateCall(const void *Return, uint64_t &Address) {
  const CodeObject *Code = TheSampling ? findCodeObject(numberOf(Return)) : nullptr;
  Address = Code ? numberOf(Return) - 1 - Code->Bias : 0;
  return Code ? findObject(*Code) : nullptr;
}

const StackFrame *findStack(const SeenFrame *Seen, size_t Count) {
  const StackFrame *Stack = nullptr;
  for (size_t I = 0; I < Count && (I == 0 || Stack); ++I)
    Stack = findFrame(Stack, Seen[I], Seen[I].Flags, ForWholeStacks);
  if (Stack || Count == 0)
    return Stack;
  const SeenFrame &Innermost = Seen[Count - 1];
  return findFrame(nullptr, Innermost, Innermost.Flags | (Count > 1 ? +FrameLacksCallers : 0),
                   ForInnermostFrames);
}

void addToStackShares(Thread &Me, ShareKeys OnStack, uint64_t CpuNs) {
  auto *Shares = findSection<StackShares>(Me.Sections);
  if (auto *New = Shares ? nullptr : take<StackShares>(ForNodes)) {
    addSection(Me.Sections, *New);
    Shares = New;
  }
  auto ShareOf = [&](uintptr_t Key) {
    auto Matches = [&](const StackShare &Old) { return Old.Key == Key; };
    return findOrAdd(Shares->Trie, hashPair(Key, 0), Matches, [&] {
      auto *New = take<StackShare>(ForNodes);
      if (New) {
        New->Key = Key;
        pushOnList(Shares->Newest, *New);
      }
      return New;
    });
  };
  // A sample counts for all of its functions or for none.
  if (!Shares || OnStack.First == OnStack.End || !std::all_of(OnStack.First, OnStack.End, ShareOf))
    return;
  fetchAdd(Shares->CpuNs, CpuNs);
  fetchAdd(Shares->Count, 1);
  for (const uintptr_t *Key = OnStack.First; Key != OnStack.End; ++Key)
    if (StackShare *Its = ShareOf(*Key))
      fetchAdd(Its->CpuNs, CpuNs);
}

void SampleTable::open(ThreadTimes &Times, const Node &Root) {
  Anywhere.Path = &Root;
  Times.NewestSample = Trie = &Anywhere;
}

Sample &SampleTable::find(ThreadTimes &Times, const SampleKey &Key) {
  uint64_t Hash = hashPair(hashPair(numberOf(Key.Path), numberOf(Key.Stack)), Key.SiteIndex);
  auto Matches = [&](const Sample &Old) {
    return Old.Stack == Key.Stack && Old.Path == Key.Path && Old.Caller == Key.Caller &&
           Old.SiteIndex == Key.SiteIndex;
  };
  Sample *Found = findOrAdd(Trie, Hash, Matches, [&] {
    auto *New = take<Sample>(Key.Stack ? ForInnermostFrames : ForNodes);
    if (New) {
      New->Path = Key.Path;
      New->Stack = Key.Stack;
      New->Caller = Key.Caller;
      New->SiteIndex = Key.SiteIndex;
      pushOnList(Times.NewestSample, *New);
    }
    return New;
  });
  if (Found)
    return *Found;
  return Key.Stack || Key.Caller ? find(Times, {Key.Path}) : Anywhere;
}

} // namespace tally::rt
