// Where in LLVM's pipelines the plugin runs.
//
// Marks go in at the start, while the IR still shows what the source said. Probes go in last, after
// all inlining, which with link-time optimisation means in the linker.

#include "pass/code_models.h"
#include "pass/explanations.h"
#include "pass/filtering.h"
#include "pass/fortran.h"
#include "pass/intel_syntax.h"
#include "pass/lambda_lines.h"
#include "pass/light_probes.h"
#include "pass/line_tables.h"
#include "pass/llvm_versions.h"
#include "pass/openmp_loops.h"
#include "pass/options.h"
#include "pass/probe_pass.h"
#include "pass/regions.h"
#include "pass/selection.h"
#include "pass/shared/attributes.h"
#include "pass/shared/targets.h"
#include "pass/source_calls.h"
#include "pass/user_lines.h"
#include "pass/virtual_calls.h"

#include "llvm/IR/Constants.h"
#include "llvm/IR/Module.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace llvm;

namespace tally {
namespace {

/// Nothing defines it, so a linker that does not run the plugin fails with this for a message.
constexpr const char *MissingPlugin =
    "__tally_lto_needs_the_plugin_in_the_linker__link_with_tally_cc_and_lld";

void putOffUntilLink(Module &M) {
  for (Function &F : M)
    if (!F.isDeclaration())
      F.addFnAttr(attribute::AtLink);
  auto *Missing =
      cast<GlobalVariable>(M.getOrInsertGlobal(MissingPlugin, Type::getInt8Ty(M.getContext())));
  Missing->setVisibility(GlobalValue::HiddenVisibility);
  appendToUsed(M, new GlobalVariable(M, Missing->getType(), true, GlobalValue::PrivateLinkage,
                                     Missing, "tally.unprobed"));
}

void noteThatLinkerHasPlugin(Module &M) {
  if (GlobalVariable *Missing = M.getNamedGlobal(MissingPlugin)) {
    Missing->replaceAllUsesWith(Constant::getNullValue(Missing->getType()));
    Missing->eraseFromParent();
  }
}

/// Not a diagnostic, which -Werror would turn into a failed build.
void warnOfProbesBeforeLink(const Module &M) {
  errs() << "tally: warning: probing '" << M.getSourceFileName()
         << "' before the link: its functions will not be inlined into other files, and may be "
            "much slower\ntally: note: "
         << AdviceOnLto << '\n';
}

void warnOfTarget(const Module &M, const Triple &Target) {
  // Clang compiles a source once more for each device that it offloads to.
  if (Target.isNVPTX() || Target.isAMDGPU() || Target.isSPIR() || Target.isSPIRV())
    return;
  errs() << "tally: warning: '" << M.getSourceFileName() << "' gets no probes: Tally does not "
         << "support the target '" << Target.str()
         << "'\ntally: note: it supports Linux on x86-64 and on little-endian AArch64, with 64-bit "
            "pointers\n";
}

using SharedNotes = std::shared_ptr<SourceFunctions>;

class MarkPass : public PassInfoMixin<MarkPass> {
public:
  MarkPass(SharedNotes Noted, bool IsUnoptimised)
      : Noted(std::move(Noted)), IsUnoptimised(IsUnoptimised) {}
  static bool isRequired() { return true; }

  PreservedAnalyses run(Module &M, ModuleAnalysisManager & /*unused*/) const {
    adaptFortran(M, IsUnoptimised);
    noteUnwantedFunctions(M);
    noteGroups(M);
    for (Function &F : M)
      markVirtualCalls(F);
    if (!isSupported(Triple(M.getTargetTriple())))
      return PreservedAnalyses::all();
    if (addsLineTables())
      emitTrackedLines(M);
    noteSystemFolders(M);
    noteLambdaLines(M);
    Noted->note(M, noteFilteredFunctions(M));
    if (!countsBeforeInlining())
      return PreservedAnalyses::all();
    pinSourceCalls(M);
    return PreservedAnalyses::none();
  }

private:
  SharedNotes Noted;
  bool IsUnoptimised;
};

enum class Stage : uint8_t { Compiler, Linker, Explicit };

class ProbePass : public PassInfoMixin<ProbePass> {
public:
  ProbePass(Stage Where, SharedNotes Noted, OptimizationLevel Level)
      : Where(Where), Noted(std::move(Noted)), IsOptimised(Level != OptimizationLevel::O0) {}
  static bool isRequired() { return true; }

  PreservedAnalyses run(Module &M, ModuleAnalysisManager &Analyses) const {
    if (Triple Target(M.getTargetTriple()); !isSupported(Target)) {
      warnOfTarget(M, Target);
      return PreservedAnalyses::all();
    }
    markOpenMpLoops(M);
    noteLightFunctions(M);
    bool IsBeforeLink = Where == Stage::Compiler &&
                        (M.getModuleFlag("EnableSplitLTOUnit") || fortranLto() != FortranLto::None);
    if (IsBeforeLink &&
        any_of(M, [](const Function &F) { return F.hasFnAttribute(attribute::AtLink); })) {
      putOffUntilLink(M);
      Noted->explain(M);
      return PreservedAnalyses::none();
    }
    noteThatLinkerHasPlugin(M);
    auto &ForFunctions = Analyses.getResult<FunctionAnalysisManagerModuleProxy>(M).getManager();
    auto Probed = probeModule(M, ForFunctions, Where == Stage::Linker, IsOptimised);
    fitProbesIntoIntelText(M);
    keepProbesNearTheirData(M);
    Noted->explain(M);
    if (IsBeforeLink && !Probed.empty()) {
      warnOfProbesBeforeLink(M);
      // Probes are written for the function and the call sites that they were put into.
      for (Function *F : Probed) {
        F->removeFnAttr(Attribute::AlwaysInline);
        F->addFnAttr(Attribute::NoInline);
      }
    }
    return PreservedAnalyses::none();
  }

private:
  Stage Where;
  SharedNotes Noted;
  bool IsOptimised;
};

void registerPasses(PassBuilder &Builder) {
  // ThinLTO reaches the optimiser's end in the compiler and in the linker, but its start only in
  // the compiler.
  auto Where = std::make_shared<Stage>(Stage::Linker);
  auto Noted = std::make_shared<SourceFunctions>();
  Builder.registerPipelineStartEPCallback([=](ModulePassManager &Passes, OptimizationLevel Level) {
    *Where = Stage::Compiler;
    Passes.addPass(MarkPass(Noted, Level == OptimizationLevel::O0));
  });
  Builder.registerOptimizerLastEPCallback(
      [=](ModulePassManager &Passes, OptimizationLevel Level, auto... /*unused*/) {
        Passes.addPass(ProbePass(*Where, Noted, Level));
      });
  atEndOfFullLto(Builder, [=](ModulePassManager &Passes, OptimizationLevel Level) {
    Passes.addPass(ProbePass(Stage::Linker, Noted, Level));
  });
  Builder.registerPipelineParsingCallback(
      [=](StringRef Name, ModulePassManager &Passes, ArrayRef<PassBuilder::PipelineElement>) {
        if (Name != "tally")
          return false;
        Passes.addPass(MarkPass(Noted, false));
        Passes.addPass(ProbePass(Stage::Explicit, Noted, OptimizationLevel::O2));
        return true;
      });
}

} // namespace
} // namespace tally

extern "C" PassPluginLibraryInfo llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "tally", LLVM_VERSION_STRING, tally::registerPasses};
}
