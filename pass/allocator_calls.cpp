// See allocator_calls.h.

#include "pass/allocator_calls.h"

#include "pass/llvm_versions.h"
#include "pass/probe_emitter.h"
#include "pass/shared/attributes.h"
#include "pass/source_files.h"
#include "pass/user_lines.h"
#include "rt/format/allocators.h"

#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

#include <optional>

using namespace llvm;

namespace tally {
namespace {

using layout::AllocatorEntry;

std::optional<unsigned> allocatorOf(StringRef Name) {
  for (unsigned Index = 0; Index < layout::AllocatorCount; ++Index)
    if (Name.starts_with(layout::AllocatorPrefixes[Index]))
      return Index;
  return std::nullopt;
}

/// A program may have a function of its own by such a name.
bool hasTypesOf(const CallBase &Call, const AllocatorEntry &Entry) {
  if (Call.arg_size() < Entry.Takes.size())
    return false;
  for (unsigned At = 0; At < Entry.Takes.size(); ++At) {
    const Type &Given = *Call.getArgOperand(At)->getType();
    char Letter = Entry.Takes[At];
    if (Letter == 'b' || Letter == 'p' ? !Given.isPointerTy()
                                       : Letter != '-' && !Given.isIntegerTy())
      return false;
  }
  return Entry.position('s') < 0 ||
         (Entry.position('p') < 0 ? Call.getType()->isPointerTy() : Call.getType()->isIntegerTy());
}

const AllocatorEntry *entryOf(const Instruction &I) {
  const auto *Call = dyn_cast<CallBase>(&I);
  StringRef Name = Call ? Call->getCalledOperand()->stripPointerCasts()->getName() : "";
  if (!allocatorOf(Name) || Call->isMustTailCall())
    return nullptr;
  for (const AllocatorEntry &Entry : layout::AllocatorEntries)
    if (Name == StringRef(Entry.Symbol))
      return hasTypesOf(*Call, Entry) ? &Entry : nullptr;
  return nullptr;
}

class Teller {
public:
  Teller(CallBase &Call, const AllocatorEntry &Entry)
      : Call(Call), Entry(Entry), M(*Call.getModule()), Builder(&Call) {}

  void tellOfRelease() {
    branchIfAsked(Call);
    tell(TALLY_TELL_RELEASE, {asWord(argument('b'))});
  }

  void tellOfAllocation() {
    branchIfAsked(instructionAfter(Call));
    Value *Size = asWord(argument('s'));
    if (Value *Count = argument('n'))
      Size = Builder.CreateMul(Size, asWord(Count));
    Value *Result = asWord(&Call);
    if (Value *Place = argument('p')) {
      Type *Word = Builder.getInt64Ty();
      Value *Stored = Builder.CreateLoad(Word, Builder.CreatePointerCast(Place, pointerTo(Word)));
      Result = Builder.CreateSelect(Builder.CreateIsNull(&Call), Stored, Builder.getInt64(0));
    }
    Value *Old = argument('b');
    tell(TALLY_TELL_ALLOCATION,
         {Result, Size, Old ? asWord(Old) : Builder.getInt64(0), asWord(placeOfCall())});
  }

private:
  Value *argument(char Letter) const {
    return Entry.position(Letter) >= 0 ? Call.getArgOperand(Entry.position(Letter)) : nullptr;
  }

  Value *asWord(Value *Given) {
    return Given->getType()->isPointerTy() ? Builder.CreatePtrToInt(Given, Builder.getInt64Ty())
                                           : Builder.CreateZExtOrTrunc(Given, Builder.getInt64Ty());
  }

  /// Leaves the builder in a block that runs before Next if the runtime has asked for that.
  void branchIfAsked(Instruction &Next) {
    Builder.SetInsertPoint(&Next);
    Type *Flags = ArrayType::get(Builder.getInt8Ty(), layout::AllocatorCount);
    Value *Flag =
        Builder.CreateConstGEP2_32(Flags, M.getOrInsertGlobal(TALLY_ALLOCATORS_TELL, Flags), 0,
                                   allocatorOf(Entry.Symbol).value_or(0));
    Value *IsAsked = Builder.CreateIsNotNull(Builder.CreateLoad(Builder.getInt8Ty(), Flag));
    Builder.SetInsertPoint(
        SplitBlockAndInsertIfThen(IsAsked, &Next, /*Unreachable=*/false, unlikely(M.getContext())));
    Builder.SetCurrentDebugLocation(Call.getDebugLoc());
  }

  void tell(StringRef Symbol, ArrayRef<Value *> Words) {
    SmallVector<Type *> Types(Words.size(), Builder.getInt64Ty());
    FunctionCallee Hook =
        M.getOrInsertFunction(Symbol, FunctionType::get(Builder.getVoidTy(), Types, false));
    auto &Declared = *cast<Function>(Hook.getCallee());
    Declared.setSection(attribute::ApiSection);
    Declared.setDoesNotThrow();
    Builder.CreateCall(Hook, Words);
  }

  Value *placeOfCall() {
    const DILocation *At = UserLines(M).find(Call.getDebugLoc());
    return makePlace(Builder, At);
  }

  CallBase &Call;
  const AllocatorEntry &Entry;
  Module &M;
  IRBuilder<> Builder;
};

} // namespace

void tellOfAllocations(Function &F) {
  StringRef Name = F.getName();
  Name.consume_front("_");
  SmallVector<std::pair<CallBase *, const AllocatorEntry *>> Calls;
  for (Instruction &I : instructions(F))
    if (const AllocatorEntry *Entry = entryOf(I);
        Entry && allocatorOf(Name) != allocatorOf(Entry->Symbol))
      Calls.emplace_back(cast<CallBase>(&I), Entry);
  for (auto [Call, Entry] : Calls) {
    if (Entry->position('b') >= 0)
      Teller(*Call, *Entry).tellOfRelease();
    if (Entry->position('s') >= 0)
      Teller(*Call, *Entry).tellOfAllocation();
  }
}

} // namespace tally
