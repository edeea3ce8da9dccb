// `tally flags`: prints what the wrappers would give to Clang, for builds that cannot use them.

#include "driver/commands/commands.h"
#include "driver/wrapper/command_line.h"
#include "driver/wrapper/rewrite.h"

#include "llvm/ADT/STLExtras.h"

namespace tally::commands {
namespace {

struct Steps {
  bool Compiles = false;
  bool Links = false;
};

constexpr OptionFor<Steps> Options[] = {
    {"--compile", nullptr, "Print only the flags for compiling", setFlag<&Steps::Compiles>},
    {"--link", nullptr, "Print only the flags for linking objects", setFlag<&Steps::Links>},
};

/// The start of a command that takes these steps.
wrapper::Arguments standInFor(Steps Asked) {
  if (Asked.Compiles == Asked.Links)
    return {"<input>.c"};
  if (Asked.Compiles)
    return {"<input>.c", "-c"};
  return {"<input>.o"};
}

int runFlags(const Arguments &Given) {
  Steps Asked;
  if (llvm::Error Mistake = applyTable(Options, Given.Options, Asked))
    return refuse(std::move(Mistake));
  const wrapper::Arguments StandIn = standInFor(Asked);
  wrapper::Arguments Args = StandIn;
  llvm::append_range(Args, Given.Operands);
  if (std::optional<wrapper::Diagnostic> Mistake = wrapper::expandResponseFiles(Args))
    return refuse(fail(Mistake->Message, Mistake->Note));

  wrapper::Rewritten Clang =
      wrapper::rewrite(Args, wrapper::findToolchain(wrapper::Language::C), /*IsWhole=*/false);
  if (Clang.Error)
    return refuse(fail(Clang.Error->Message, Clang.Error->Note));
  if (Clang.Warning)
    printWarning({Clang.Warning->Message, Clang.Warning->Note});
  for (const std::string &Word : StandIn)
    Clang.Args.erase(llvm::find(Clang.Args, Word));
  llvm::outs() << wrapper::shellWords(Clang.Args) << '\n';
  return 0;
}

} // namespace

Command flagsCommand() {
  return {"flags",
          "[-- FLAGS...]",
          "Print the flags that make plain Clang build as tally-cc does",
          "FLAGS are those of yours that change what Tally needs: -flto, -static, -shared, an MPI\n"
          "library and --tally- options. They are printed too, and all is quoted for a shell.",
          optionsOf(Options),
          runFlags};
}

} // namespace tally::commands
