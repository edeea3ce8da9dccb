// See descriptors.h.

#include "pass/descriptors.h"

#include "pass/light_probes.h"
#include "pass/llvm_versions.h"
#include "pass/openmp_lines.h"
#include "pass/shared/attributes.h"
#include "pass/source_files.h"

#include "rt/format/fortran_names.h"
#include "rt/format/light.h"
#include "rt/format/probes.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/LEB128.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace tally {
namespace {

/// The functions whose addresses a resolver mentions.
SmallVector<const Function *> choicesOf(const GlobalIFunc &Indirect) {
  SmallVector<const Function *> Choices;
  if (const Function *Resolver = Indirect.getResolverFunction())
    for (const Instruction &I : instructions(*Resolver))
      for (const Use &Operand : I.operands())
        if (const auto *Choice = dyn_cast<Function>(Operand->stripPointerCastsAndAliases());
            Choice && !isa<CallBase>(I))
          Choices.push_back(Choice);
  return Choices;
}

} // namespace

GlobalVariable *addPrivateData(Module &M, Type *Shape, bool IsConstant, const Twine &Name) {
  auto *Data = new GlobalVariable(M, Shape, IsConstant, GlobalValue::PrivateLinkage,
                                  Constant::getNullValue(Shape), Name);
  hideFromSanitizers(*Data);
  return Data;
}

Constant *offsetBetween(Constant &From, Constant &To) {
  Type *Int64 = Type::getInt64Ty(From.getContext());
  return ConstantExpr::getTrunc(ConstantExpr::getSub(ConstantExpr::getPtrToInt(&To, Int64),
                                                     ConstantExpr::getPtrToInt(&From, Int64)),
                                Type::getInt32Ty(From.getContext()));
}

/// Builds the numbers and offsets that follow a descriptor, and a hash of what they mean.
class Descriptors::Encoder {
public:
  explicit Encoder(Descriptors &Owner) : Owner(Owner) {}

  void number(uint64_t Value) { encodeULEB128(Value, Stream); }
  void reference(Constant *Target, StringRef Meaning) {
    auto [Entry, IsNew] = Targets.insert({Target, Targets.size()});
    number(Entry->second);
    if (IsNew)
      hashAlso(Meaning);
  }
  void string(StringRef Text) { reference(Owner.stringFor(Text), Text); }
  void hashAlso(StringRef Text) { Meanings.append(Text.begin(), Text.end()).push_back('\0'); }

  StringRef bytes() const { return Bytes; }
  auto targets() const { return make_first_range(Targets); }
  size_t targetCount() const { return Targets.size(); }
  uint64_t hash() const { return xxHash64(Meanings + Bytes) | 1; }

private:
  Descriptors &Owner;
  std::string Bytes;
  raw_string_ostream Stream{Bytes};
  std::string Meanings;
  MapVector<Constant *, size_t> Targets;
};

Descriptors::Descriptors(Module &M) : M(M), Lines(M) {
  for (const GlobalAlias &Alias : M.aliases())
    Aliases[Alias.getAliaseeObject()].push_back(symbolOf(Alias));
  for (const GlobalIFunc &Indirect : M.ifuncs()) {
    auto Names = Aliases.lookup(&Indirect);
    Names.push_back(symbolOf(Indirect));
    // Clang gives a function with several versions a second name, and calls it by either.
    if (StringRef Plain = Indirect.getName(); Plain.consume_back(".ifunc"))
      Names.push_back(Plain.str());
    for (const Function *Choice : choicesOf(Indirect))
      append_range(Aliases[Choice], Names);
  }
}

/// The linker merges equal strings from all objects.
Constant *Descriptors::stringFor(StringRef Text) {
  Constant *&Found = Strings[Text];
  if (!Found) {
    Constant *Chars = ConstantDataArray::getString(M.getContext(), Text);
    GlobalVariable *Data = addPrivateData(M, Chars->getType(), true, "tally.name");
    Data->setInitializer(Chars);
    Data->setUnnamedAddr(GlobalValue::UnnamedAddr::Global);
    Data->setAlignment(Align(1));
    Found = Data;
  }
  return Found;
}

void Descriptors::encode(Encoder &Out, Function &F, ArrayRef<CallSite> Sites) {
  auto OtherNames = Aliases.lookup(&F);
  bool IsLocal = F.hasLocalLinkage() && OtherNames.empty();
  bool IsInline = F.hasLinkOnceODRLinkage() || F.hasWeakODRLinkage();
  // Copies of a static function in a header may call different functions of the same name.
  if (F.hasLocalLinkage())
    Out.hashAlso(M.getSourceFileName());
  const DISubprogram *Source = F.getSubprogram();
  std::string File = pathOf(Source, M);
  StringRef Groups = F.getFnAttribute(attribute::Groups).getValueAsString();
  StringRef LambdaLines = contextOf(F).LambdaLines;
  Out.number((IsLocal ? layout::FunctionIsLocal : 0) | (IsInline ? layout::FunctionIsInline : 0) |
             (Groups.empty() ? 0 : layout::FunctionHasGroups) |
             (isLight(F) ? layout::FunctionIsLight : 0) |
             (LambdaLines.empty() ? 0 : layout::FunctionHasLambdas));
  Out.string(symbolOf(F));
  Out.string(File);
  Out.number(Source && Source->getLine() != 0 ? Source->getLine() : openMpLineOf(F));
  Out.number(OtherNames.size());
  for (const std::string &Name : OtherNames)
    Out.string(Name);
  if (!Groups.empty())
    Out.string(Groups);
  if (!LambdaLines.empty())
    Out.string(LambdaLines);

  for (const CallSite &Site : Sites) {
    EmittedDescriptor Callee = Silent.lookup(Site.Callee);
    // To the tree, a light function is native code.
    if (Callee.Data && isLight(F) != isLight(*cast<Function>(Site.Callee)))
      Callee = {};
    Out.number(static_cast<unsigned>(Site.Kind) | (Site.IsTail ? layout::SiteIsTail : 0) |
               (Site.Callee && Site.Callee->hasLocalLinkage() ? layout::SiteCallsLocal : 0) |
               (Callee.Data ? layout::SiteCallsSilent : 0) |
               (Site.Lanes > 1 ? layout::SiteRepeats : 0) |
               (Site.Transfers ? layout::SiteTransfers : 0));
    const DILocation *Place = Lines.find(Site.At->getDebugLoc());
    Out.string(Place ? pathOf(Place->getScope(), M) : File);
    unsigned ConstructLine = isFortranSource(File) ? openMpLineOf(*Site.At) : 0;
    Out.number(ConstructLine != 0 ? ConstructLine : Place ? Place->getLine() : 0);
    Out.number(Place && ConstructLine == 0 ? Place->getColumn() : 0);
    if (Callee.Data)
      Out.reference(Callee.Data, std::to_string(Callee.Hash));
    else if (!layout::hasTargets(Site.Kind))
      Out.string(Site.Symbol);
    if (Site.Lanes > 1)
      Out.number(Site.Lanes);
  }
}

EmittedDescriptor Descriptors::emit(Function &F, ArrayRef<CallSite> Sites) {
  Encoder Out(*this);
  encode(Out, F, Sites);

  LLVMContext &Context = M.getContext();
  Type *Int32 = Type::getInt32Ty(Context);
  Type *Int64 = Type::getInt64Ty(Context);
  constexpr size_t FixedWords = sizeof(layout::Descriptor) / sizeof(uint32_t);
  auto *WordsType = ArrayType::get(Int32, FixedWords + Out.targetCount());
  Constant *Numbers = ConstantDataArray::getString(Context, Out.bytes(), /*AddNull=*/false);
  auto *Shape = StructType::get(Context, {WordsType, Numbers->getType()}, /*isPacked=*/true);
  GlobalVariable *Data = addPrivateData(M, Shape, true, "tally.descriptor");
  Data->setAlignment(Align(alignof(layout::Descriptor)));
  // Only its function refers to it, and the two are kept or dropped together.
  Data->setComdat(F.getComdat());
  Data->setSection((".rodata.tally." + Twine(Emitted++)).str());

  auto Word = [&](uint64_t Value) { return ConstantInt::get(Int32, static_cast<uint32_t>(Value)); };
  auto OffsetTo = [&](Constant *Target) -> Constant * {
    return Target ? offsetBetween(*Data, *Target) : Word(0);
  };
  // A private alias is this very copy, whichever one the function's name comes to mean.
  Constant *Entry = GlobalAlias::create(GlobalValue::PrivateLinkage, "tally.entry", &F);
  GlobalVariable *Spare = nullptr;
  if (Sites.size() > layout::MaxSharedSpareSlots) {
    uint64_t Bytes = isLight(F) ? layout::lightSpareBytes(Sites.size())
                                : (Sites.size() + 1) * sizeof(layout::Slot);
    auto *Slots = ArrayType::get(Int64, Bytes / sizeof(uint64_t));
    Spare = addPrivateData(M, Slots, false, "tally.spare");
    Spare->setComdat(F.getComdat());
    Spare->setAlignment(Align(layout::LightPlaceAlignment));
  }

  uint64_t Hash = Out.hash();
  SmallVector<Constant *> Words = {Word(Hash),      Word(Hash >> 32),   OffsetTo(Entry),
                                   OffsetTo(Spare), Word(Sites.size()), Word(Out.targetCount())};
  for (Constant *Target : Out.targets())
    Words.push_back(OffsetTo(Target));
  Data->setInitializer(ConstantStruct::get(Shape, {ConstantArray::get(WordsType, Words), Numbers}));
  return {Data, Hash};
}

void Descriptors::emitSilent(Function &F) { Silent[&F] = emit(F, {}); }

} // namespace tally
