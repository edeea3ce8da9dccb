// See openmp_loops.h.

#include "pass/openmp_loops.h"

#include "llvm/IR/Constants.h"
#include "llvm/IR/InstrTypes.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace tally {
namespace {

// The second member of an ident_t has flags, three of which name kinds of construct.
constexpr unsigned FlagsMember = 1;
constexpr uint64_t IsLoop = 0x200;
constexpr uint64_t AnyKind = 0xe00;

void markAsLoop(Value &Argument) {
  auto *Ident = dyn_cast<GlobalVariable>(Argument.stripPointerCasts());
  auto *Old = Ident && Ident->hasInitializer() ? dyn_cast<ConstantStruct>(Ident->getInitializer())
                                               : nullptr;
  auto *Flags =
      Old ? dyn_cast_or_null<ConstantInt>(Old->getAggregateElement(FlagsMember)) : nullptr;
  if (!Flags || (Flags->getZExtValue() & AnyKind) != 0)
    return;
  SmallVector<Constant *> Members;
  for (Value *Member : Old->operand_values())
    Members.push_back(cast<Constant>(Member));
  Members[FlagsMember] = ConstantInt::get(Flags->getType(), Flags->getZExtValue() | IsLoop);
  Ident->setInitializer(ConstantStruct::get(Old->getType(), Members));
}

} // namespace

void markOpenMpLoops(Module &M) {
  for (const char *Type : {"4", "4u", "8", "8u"})
    if (Function *Start = M.getFunction(std::string("__kmpc_for_static_init_") + Type))
      for (User *Each : Start->users())
        if (auto *Call = dyn_cast<CallBase>(Each); Call && Call->arg_size() != 0)
          markAsLoop(*Call->getArgOperand(0));
}

} // namespace tally
