// See callers.h.
//
// The samples' unwinder trusts nothing, and so takes system calls. Here the thread has made an
// ordinary call, its stack is whole, and a step needs only three numbers from the unwind tables.

#include "rt/light/callers.h"

#include "rt/calls/functions.h"
#include "rt/calls/threads.h"
#include "rt/calls/tree.h"
#include "rt/format/hash.h"
#include "rt/light/addresses.h"
#include "rt/samples/unwind/code_map.h"
#include "rt/samples/unwind/frame_rules.h"
#include "rt/samples/unwind/shared_state.h"

#include <algorithm>
#include <iterator>

namespace tally::rt {
namespace {

using namespace layout;

/// How to leave the frame that an address is in. Offsets count from the frame's CFA.
struct Step {
  uint64_t Key;             // of the address, and of the code that was loaded then
  uint32_t FrameBytes : 31; // from the base register to the CFA; 0 if the caller is not known
  uint32_t UsesFramePointer : 1;
  int16_t ReturnOffset;       // in words
  int16_t FramePointerOffset; // in words; 0 if the register is unchanged
  uintptr_t Start;            // of the function
  Function *Light;            // or null
};

constexpr size_t Ways = 4;
struct Cache {
  CachePlace<Step> Sets[8192][Ways];
};
Cache *Steps;
uint64_t Generation;

Step decodeStep(uintptr_t Address) {
  MemoryReader Memory;
  FrameRules Rules;
  const CodeObject *Object = findCodeObject(Memory, Address);
  decodeFrameRules(Memory, Object, Address, Rules);
  const FrameShape &Shape = Rules.Shape;
  Step Found = {0, 0, 0, 0, 0, 0, nullptr};
  if (!Object || Shape.Kind != FrameShape::Described)
    return Found;
  Found.Start = Object->Range.Begin + Shape.Function;
  Found.Light = lightFunctionAt(Found.Start);
  Found.UsesFramePointer = Shape.CfaRegister == cpu::FramePointer;
  bool IsSimple = Found.UsesFramePointer || Shape.CfaRegister == cpu::StackPointer;
  for (const RegisterRule *Rule = Rules.Rules; Rule != Rules.Rules + Shape.RuleCount; ++Rule) {
    if (Rule->Register != Shape.ReturnColumn && Rule->Register != cpu::FramePointer)
      continue;
    auto Words = static_cast<int16_t>(Rule->Operand / 8);
    IsSimple &= Rule->Kind == RegisterRule::AtCfaPlus && Words * 8 == Rule->Operand && Words < 0;
    (Rule->Register == cpu::FramePointer ? Found.FramePointerOffset : Found.ReturnOffset) = Words;
  }
  if (IsSimple && Found.ReturnOffset != 0 && Shape.CfaOperand > 0)
    Found.FrameBytes = Shape.CfaOperand;
  return Found;
}

Step findStep(Cache &Known, uintptr_t Address) {
  uint64_t Key = hashPair(Address, load(Generation));
  CachePlace<Step> *Set = Known.Sets[Key % std::size(Known.Sets)];
  Step Found;
  for (const CachePlace<Step> *One = Set; One != Set + Ways; ++One)
    if (One->glance().Key == Key && One->read(Found) && Found.Key == Key)
      return Found;
  Found = decodeStep(Address);
  Found.Key = Key;
  static uint32_t Turn;
  Set[Set->isEmpty() ? 0 : fetchAdd(Turn, 1) % Ways].write(Found);
  return Found;
}

/// Where the code of the nearest function with full probes starts, or 0.
uintptr_t entryOf(const Node *Probed) {
  const Function *Fn = Probed ? Probed->Fn : nullptr;
  Fn = isRegion(Fn) ? Fn->Host : Fn;
  return Fn && !isNative(*Fn) ? Fn->LoadedAt : 0;
}

/// The innermost comes first.
class LightFrames {
public:
  /// Walks up to the function that starts at Limit.
  [[gnu::noinline]] LightFrames(Cache &Known, uintptr_t Limit) {
    constexpr uint32_t MostSteps = 1024;
    constexpr uintptr_t LargestFrame = uintptr_t{1} << 24;
    auto [Pc, Sp, Fp] = cpu::here();
    for (uint32_t Taken = 0; Taken < MostSteps && Count < std::size(Functions); ++Taken) {
      Step Next = findStep(Known, Pc - 1);
      ReachedLimit = Limit != 0 && Next.Start == Limit;
      if (Next.Light && (Count == 0 || Functions[Count - 1] != Next.Light))
        Functions[Count++] = Next.Light;
      uintptr_t Cfa = (Next.UsesFramePointer ? Fp : Sp) + Next.FrameBytes;
      if (ReachedLimit || Next.FrameBytes == 0 || Cfa - Sp - 1 >= LargestFrame)
        return;
      const auto *Saved = reinterpret_cast<const uintptr_t *>(Sp = Cfa);
      Pc = cpu::withoutSignature(Saved[Next.ReturnOffset]);
      Fp = Next.FramePointerOffset != 0 ? Saved[Next.FramePointerOffset] : Fp;
    }
    // The path is too long to follow, but the function is still known.
    Count = std::min(Count, 1U);
    ReachedLimit = true;
  }

  /// For a function that has left by a tail call: keeps the frames from its callee inwards.
  void startAt(const Text *Symbol) {
    uint32_t Inner = 0;
    while (Inner < Count && Functions[Inner]->Symbol != Symbol)
      ++Inner;
    Count = Inner < Count ? Inner + 1 : 0;
  }

  Function *Functions[128];
  uint32_t Count = 0;
  bool ReachedLimit = false;
};

} // namespace

Node *findLightPath(Node *Probed) {
  Thread *Me = ThisThread;
  Cache *Known = Me ? mapOnce(Steps) : nullptr;
  if (!Known)
    return Probed;
  uintptr_t Limit = entryOf(Probed);
  LightFrames Frames(*Known, Limit);
  if (const Node *Called = nodeOf(Position->Callee); Limit != 0 && !Frames.ReachedLimit)
    Frames.startAt(Called && Called->Fn ? Called->Fn->Symbol : nullptr);
  Node *Path = Probed ? Probed : Me->Root;
  for (uint32_t I = Frames.Count; Path && I-- > 0;)
    Path = findCallee(*Me, *Path, *Frames.Functions[I]);
  Path = Path ? &recordedNodeOf(*Path) : nullptr;
  return Path && Path->Fn ? Path : Probed;
}

void forgetLightCallers() { fetchAdd(Generation, 1); }

} // namespace tally::rt
