// See light_probes.h.
//
// Counting at a site takes one instruction, given the address of the function's counters on this
// thread: its place. Finding the place takes six, so a function does that once, and only on the
// way to a call.

#include "pass/light_probes.h"

#include "pass/early_exits.h"
#include "pass/light_assembly.h"
#include "pass/llvm_versions.h"
#include "pass/options.h"
#include "pass/probe_emitter.h"
#include "pass/shared/attributes.h"
#include "rt/format/native_roles.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace tally {
namespace {

/// A raw system call may fork, and no handler would run in the child.
bool changesProcess(const CallSite &Site) {
  return Site.Symbol == "syscall" ||
         any_of(layout::NativeRoles, [&](const layout::NativeRole &Native) {
           return Native.Symbol == Site.Symbol && Native.Does != layout::Role::Unwinds &&
                  Native.Does != layout::Role::Aborts;
         });
}

bool callsMpi(const CallSite &Site) {
  StringRef Symbol = Site.Symbol;
  return Site.Callee && Site.Callee->isDeclaration() &&
         (Symbol.starts_with("MPI_") || (Symbol.starts_with("mpi_") && Symbol.ends_with("_")));
}

/// Makes the function get control back after the call, if it may.
void keepFrameFor(Instruction &At) {
  if (auto *Call = dyn_cast<CallInst>(&At); Call && !Call->isMustTailCall())
    Call->setTailCallKind(CallInst::TCK_NoTail);
}

class LightProber : ProbeEmitter {
public:
  LightProber(Function &F, ArrayRef<CallSite> Sites, const EmittedDescriptor &Described,
              bool IsOptimised, bool SwitchesStacks)
      : ProbeEmitter(F),
        Light(Triple(F.getParent()->getTargetTriple()).isAArch64() ? lightAssemblyForAArch64()
                                                                   : lightAssemblyForX86()),
        Features(F.getFnAttribute("target-features").getValueAsString()),
        FindsPlaceEachTime(SwitchesStacks || any_of(Sites, changesProcess)),
        AddsInIr(IsOptimised && Light.addsToMemory()) {
    layout::LightOffsets Offsets;
    for (const CallSite &Site : Sites)
      Counted[Site.At] = {&Site, static_cast<unsigned>(&Site - Sites.data()) + 1,
                          Offsets.next(Site.Kind)};
    Handle = makeHandle(Described, std::max(Offsets.bytesBelow(), Offsets.bytesAbove()) <=
                                       layout::LightSparePlace);
  }

  void countEntries() {
    Instruction &First = firstInstruction();
    PlaceAtEntry = findPlace(First, /*IsRare=*/false);
    addOne(First, PlaceAtEntry, 0);
  }

  void countCalls(ControlFlow &Flow) {
    if (Counted.empty())
      return;
    BasicBlock *Fork = weighSites(Flow);
    // Each block inherits the place that is known at the end of the block that dominates it.
    SmallVector<std::pair<DomTreeNode *, Value *>> Pending = {
        {Flow.dominators().getRootNode(), nullptr}};
    while (!Pending.empty()) {
      auto [Node, Place] = Pending.pop_back_val();
      Place = countCallsIn(*Node->getBlock(), Place, Node->getBlock() == Fork);
      for (DomTreeNode *Child : *Node)
        Pending.push_back({Child, Place});
    }
    // These may split edges, and so come last.
    for (const auto &[At, Site] : Counted)
      if (changesProcess(*Site.Call) || callsMpi(*Site.Call))
        announce(*At, Site.Index);
  }

private:
  struct CountedSite {
    const CallSite *Call = nullptr;
    unsigned Index = 0;
    int64_t Offset = 0;
    bool IsRare = false;
    bool IsInLoop = false;
  };

  GlobalVariable *makeHandle(const EmittedDescriptor &Described, bool FitsSpare) {
    Type *Half = Builder.getInt32Ty();
    auto *Shape = StructType::get(Half, Half, Word);
    GlobalVariable *Made = addPrivateData(*F.getParent(), Shape, false, "tally.handle");
    Made->setInitializer(ConstantStruct::get(Shape, Builder.getInt32(FitsSpare ? 1 : 0),
                                             offsetBetween(*Made, *Described.Data),
                                             Builder.getInt64(0)));
    Made->setAlignment(Align(sizeof(layout::LightHandle)));
    // Each has a section of its own, so that it does not keep a dead function from being dropped.
    Made->setComdat(F.getComdat());
    Made->setSection((".data" + Described.Data->getSection().drop_front(strlen(".rodata"))).str());
    return Made;
  }

  /// Marks the rare sites. Returns the last block outside loops through which all others are
  /// reached, or null if there are no others.
  BasicBlock *weighSites(ControlFlow &Flow) {
    constexpr double Seldom = 1.0 / 256;
    SmallVector<BasicBlock *> Ordinary;
    for (auto &[At, Site] : Counted) {
      BasicBlock *Block = At->getParent();
      Site.IsRare = Flow.frequencyOf(*Block) <= Seldom;
      Site.IsInLoop = Flow.loops().getLoopFor(Block) != nullptr;
      if (!Site.IsRare)
        Ordinary.push_back(Block);
    }
    OrdinarySites = Ordinary.size();
    return Flow.lastBlockBefore(Ordinary);
  }

  Value *countCallsIn(BasicBlock &Block, Value *Place, bool IsFork) {
    for (Instruction &I : Block) {
      auto Found = Counted.find(&I);
      bool IsSite = Found != Counted.end();
      if (IsFork && !FindsPlaceEachTime && (IsSite || I.isTerminator())) {
        Place = OrdinaryPlace = placeForOrdinarySites(I);
        IsFork = false;
      }
      if (!IsSite)
        continue;
      const CountedSite &Site = Found->second;
      // For the sake of a rare site, the place is not worth keeping across the only other call.
      if (!Place || FindsPlaceEachTime ||
          (Site.IsRare && OrdinarySites == 1 && Place == OrdinaryPlace))
        Place = findPlace(I, Site.IsRare);
      count(I, Site, Place);
    }
    return Place;
  }

  Value *placeForOrdinarySites(Instruction &Next) {
    if (!PlaceAtEntry)
      return findPlace(Next, /*IsRare=*/false);
    // With a copy, the paths that make no call need not save a register for it.
    return Next.getParent()->isEntryBlock() ? PlaceAtEntry : copyOf(PlaceAtEntry, Next);
  }

  Value *findPlace(Instruction &Next, bool IsRare) {
    if (IsRare)
      return emit(Next, Word, Light.findPlaceBriefly(),
                  {Handle, hook(TALLY_ABI_NAME(light_place))});
    return emit(Next, Word, Light.findPlace(), {Handle, hook(Light.missHook())});
  }

  void count(Instruction &At, const CountedSite &Site, Value *Place) {
    auto *Call = dyn_cast<CallBase>(&At);
    if (Call && !isa<IntrinsicInst>(Call))
      dropStaleAttributes(*Call);
    // Heap accounting finds the function that asked for a block on the stack.
    if (Site.Call->Heap == HeapUse::Allocates)
      keepFrameFor(At);
    if (layout::hasTargets(Site.Call->Kind))
      countTarget(*Call, Site, Place);
    else
      addOne(At, Place, Site.Offset);
  }

  void countTarget(CallBase &Call, const CountedSite &Site, Value *Place) {
    // In a function with many calls, most of those outside loops are seldom made.
    constexpr size_t FewSites = 6;
    bool Hashes = !Site.IsRare && !F.hasOptSize() && (Site.IsInLoop || OrdinarySites <= FewSites);
    emitForTarget(Call, {}, Light.countTarget(Features, Site.Offset, Hashes), Place,
                  {routine(TALLY_ABI_NAME(light_find), [&] { return Light.findTarget(); })});
  }

  /// It must be one instruction, as a signal handler may add to the same counter. Plain IR compiles
  /// much faster than assembly, but only the optimising code generator joins it up.
  void addOne(Instruction &Next, Value *Place, int64_t Offset) {
    if (!AddsInIr) {
      emit(Next, nullptr, Light.count(Features, Offset), {Place});
      return;
    }
    Builder.SetInsertPoint(&Next);
    Value *Counter = addressOf(Word, Place, Offset);
    storeWord(Builder.CreateAdd(loadWord(Counter), Builder.getInt64(1)), Counter);
  }

  /// Tells the runtime of the call, and then of its return.
  void announce(Instruction &At, unsigned SiteIndex) {
    auto Tell = [&](Instruction &Next, unsigned Index) {
      emit(Next, nullptr, Light.announce(),
           {Handle, Builder.getInt64(Index), hook(TALLY_ABI_NAME(light_announce))});
    };
    Tell(At, SiteIndex);
    keepFrameFor(At);
    if (auto &Call = cast<CallBase>(At); !Call.isMustTailCall() && !Call.doesNotReturn())
      Tell(instructionAfter(At), 0);
  }

  const LightAssembly &Light;
  StringRef Features;
  GlobalVariable *Handle = nullptr;
  /// Otherwise the function goes on counting for the thread and the process that it began on.
  bool FindsPlaceEachTime;
  bool AddsInIr;
  MapVector<Instruction *, CountedSite> Counted;
  size_t OrdinarySites = 0;
  Value *PlaceAtEntry = nullptr;
  Value *OrdinaryPlace = nullptr;
};

} // namespace

void noteLightFunctions(Module &M) {
  for (Function &F : M)
    if (wantsLightProbes() && !F.isDeclaration() && !F.hasFnAttribute(attribute::Probed))
      F.addFnAttr(attribute::Light);
}

bool switchesStacks(const Module &M) {
  static constexpr StringRef Switchers[] = {"swapcontext", "jump_fcontext",    "_ZN5boost6fibers",
                                            "ABT_",        "bthread_",         "_ZN3hpx",
                                            "_ZN4marl",    "_ZN5folly6fibers", "qthread_"};
  return any_of(M, [](const Function &F) {
    return any_of(Switchers, [&](StringRef Start) { return F.getName().starts_with(Start); });
  });
}

bool isLight(const Function &F) { return F.hasFnAttribute(attribute::Light); }

void addLightProbes(Function &F, ArrayRef<CallSite> Sites, const EmittedDescriptor &Described,
                    bool CountsEntries, bool IsOptimised, bool SwitchesStacks) {
  ControlFlow Flow(F);
  if (CountsEntries)
    separateCallingPart(F, Sites, Flow);
  LightProber Prober(F, Sites, Described, IsOptimised, SwitchesStacks);
  if (CountsEntries)
    Prober.countEntries();
  Prober.countCalls(Flow);
}

} // namespace tally
