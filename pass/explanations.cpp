// See explanations.h.

#include "pass/explanations.h"

#include "pass/shared/attributes.h"
#include "pass/shared/filter/patterns.h"
#include "pass/shared/names/shown_names.h"
#include "pass/source_files.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace tally {
namespace {

using unprobed::Reason;
using Argument = DiagnosticInfoOptimizationBase::Argument;

constexpr const char *PassName = "tally";

bool wantsRemarks(LLVMContext &Context) {
  return Context.getLLVMRemarkStreamer() ||
         Context.getDiagHandlerPtr()->isAnyRemarkEnabled(PassName);
}

/// Only the link can tell whether a function from another file has probes.
StringRef kindOf(const CallSite &Site, const FunctionSet &Probed) {
  if (layout::hasTargets(Site.Kind))
    return Site.Kind == layout::SiteKind::Virtual ? "virtual" : "indirect";
  auto *Callee =
      Site.Callee ? dyn_cast_or_null<Function>(Site.Callee->getAliaseeObject()) : nullptr;
  if (Callee && Probed.contains(Callee))
    return "direct";
  if (Site.Kind == layout::SiteKind::Language)
    return "special";
  return Callee && !Callee->isDeclarationForLinker() ? "native" : "direct or native";
}

std::string recordOf(Reason Why, StringRef Text) {
  std::string Record(1, static_cast<char>(Why));
  for (char Next : Text)
    Record += static_cast<unsigned char>(Next) < ' ' ? '?' : Next;
  return Record;
}

/// With what `tally inspect` needs to give the function its name.
std::string listingOf(const std::string &Symbol, NameContext Context) {
  if (Context.IsFortran)
    return Symbol + unprobed::Separator + 'F';
  return mayHoldLambda(Symbol) ? Symbol + unprobed::Separator + std::to_string(Context.Line) + ' ' +
                                     Context.LambdaLines.str()
                               : Symbol;
}

/// As assembly, because IR has no sections that are not loaded.
void emitRecords(Module &M, const std::set<std::string> &Records) {
  std::string Code;
  raw_string_ostream Out(Code);
  Out << ".pushsection " << unprobed::Section << ",\"MS\",%progbits,1\n";
  for (const std::string &Record : Records)
    (Out << ".asciz \"").write_escaped(Record) << "\"\n";
  Out << ".popsection\n";
  M.appendModuleInlineAsm(Out.str());
}

} // namespace

void SourceFunctions::note(Module &M, ArrayRef<filter::Filter> Filters) {
  Entries.clear();
  for (const filter::Filter &Rules : Filters) {
    for (const filter::Rule *Rule : Rules.rules()) {
      std::string Record = recordOf(Reason::Entry, Rule->Origin + unprobed::Separator + Rule->Text);
      if (Rule->HasMatched)
        Records.insert(recordOf(Reason::Matched, unprobed::digestOf(Record)));
      Records.insert(Record);
    }
  }
  FunctionSet RunBeforeTls = findResolversAndTheirCallees(M);
  // Clang's own helpers would look as if the user had marked them.
  for (Function &F : M)
    if (!F.isDeclaration() && !F.hasFnAttribute(attribute::Probed) &&
        F.getName().take_front(8) != "__clang_")
      Entries.push_back({symbolOf(F), F.getSubprogram(), contextOf(F),
                         reasonToSkip(F, RunBeforeTls).value_or(Reason::Inlined),
                         F.getFnAttribute(attribute::Unwanted).getValueAsString()});
}

void SourceFunctions::explain(Module &M) {
  bool WantsRemarks = wantsRemarks(M.getContext());
  FunctionSet RunBeforeTls = findResolversAndTheirCallees(M);
  for (Entry &Noted : Entries) {
    Function *Left = M.getFunction(Noted.Symbol);
    if (!Left)
      Left = M.getFunction("\1" + Noted.Symbol);
    bool HasCode = Left && !Left->isDeclarationForLinker();
    // The linker may yet drop a function that has probes, or is waiting for them.
    bool IsMissing = !HasCode || reasonToSkip(*Left, RunBeforeTls);
    if (Noted.Why == Reason::Resolver && !(HasCode && IsMissing))
      Noted.Why = Reason::Inlined;
    if (WantsRemarks && IsMissing)
      remarkOnMissing(M, Noted);

    std::string Text;
    if (Noted.Why == Reason::Filtered) {
      std::string Rule = recordOf(Reason::Rule, Noted.Rule);
      Text = unprobed::digestOf(Rule);
      Records.insert(Rule);
    }
    bool IsProbed = HasCode && Left->hasFnAttribute(attribute::Probed);
    bool IsListed = (HasCode && IsMissing) || (!IsProbed && isInMainFile(Noted.Source, M));
    Text += IsListed ? listingOf(Noted.Symbol, Noted.Context)
                     : unprobed::DigestMark + unprobed::digestOf(filter::plainNameOf(Noted.Symbol));
    Records.insert(recordOf(Noted.Why, Text));
  }
  if (!Records.empty())
    emitRecords(M, Records);
  Records.clear();
  Entries.clear();
}

void SourceFunctions::remarkOnMissing(Module &M, const Entry &Missing) {
  // A remark must be about some block of a function, and this function may be gone.
  LLVMContext &Context = M.getContext();
  Function *StandIn = Function::Create(FunctionType::get(Type::getVoidTy(Context), false),
                                       GlobalValue::PrivateLinkage, Missing.Symbol, M);
  OptimizationRemarkMissed Remark(PassName, "NotProbed", Missing.Source,
                                  BasicBlock::Create(Context, "", StandIn));
  Remark << "'" << Argument("Name", shownName(Missing.Symbol, Missing.Context))
         << "' is not probed: "
         << Argument("Reason", unprobed::explain(unprobed::wordingOf(Missing.Why), Missing.Rule));
  Context.diagnose(Remark);
  StandIn->eraseFromParent();
}

void remarkOnProbes(Function &F, ArrayRef<CallSite> Sites, const FunctionSet &Probed) {
  if (!wantsRemarks(F.getContext()))
    return;
  MapVector<StringRef, unsigned> Counts;
  for (const CallSite &Site : Sites)
    ++Counts[kindOf(Site, Probed)];
  OptimizationRemark Remark(PassName, "Probed", &F);
  Remark << "'" << Argument("Name", shownName(symbolOf(F), contextOf(F)))
         << "' is probed; call sites: " << (Sites.empty() ? "none" : "");
  ListSeparator Comma;
  for (const auto &[Kind, Count] : Counts)
    Remark << StringRef(Comma) << Argument(Kind, Count) << " " << Kind;
  F.getContext().diagnose(Remark);
}

} // namespace tally
