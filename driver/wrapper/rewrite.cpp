// Decides what Tally adds to a Clang command: the plugin and its marks when compiling, and the
// runtime and a linker that can load the plugin when linking.

#include "driver/wrapper/rewrite.h"

#include "driver/wrapper/flang.h"
#include "driver/wrapper/gfortran.h"
#include "driver/wrapper/hidden_inputs.h"
#include "driver/wrapper/invocation.h"
#include "driver/wrapper/mpi_library.h"
#include "pass/shared/option_table.h"
#include "rt/format/probes.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FileSystem.h"

#include <algorithm>

namespace tally::wrapper {
namespace {

void append(Arguments &To, const Arguments &Words) {
  To.insert(To.end(), Words.begin(), Words.end());
}

/// Hands words to one of Clang's tools. Unlike -Wl, this leaves the commas of a path alone, and
/// unlike a plain file name it is not subject to -x.
void forward(Arguments &To, const char *Via, const Arguments &Words) {
  for (const std::string &Word : Words)
    append(To, {Via, Word});
}

/// Adds arguments that must never cause a warning, which -Werror would make fatal.
void appendQuietly(Arguments &To, const Arguments &Words) {
  if (Words.empty())
    return;
  To.emplace_back("--start-no-unused-arguments");
  append(To, Words);
  To.emplace_back("--end-no-unused-arguments");
}

/// Works out the arguments to put before and after the user's options.
class Additions {
public:
  Additions(const Invocation &Command, const Toolchain &Tools, const OwnOptions &Options)
      : Command(Command), Tools(Tools), CarriesRuntime(Options.StaticRuntime) {
    if (Command.HasSources)
      append(After, {"-isystem", Tools.IncludeDir});
    if (!Command.SupportedTarget)
      return;
    if (Command.HasSources && canHostProbes()) {
      addProbes();
      addPluginOptions(Options);
      addSourceLines();
    }
    if (links())
      addLinkerPlugin();
    if (links() && Command.Output != LinkOutput::Relocatable) {
      addRuntime();
      addBuildId();
      if (Command.ForeignTarget.empty())
        addMpiWrappers();
    }
  }

  Arguments Before;
  Arguments After;
  Arguments BeforeMpi;
  size_t MpiPlace = 0;
  std::optional<Diagnostic> Warning;
  std::optional<Diagnostic> Error;

private:
  bool links() const { return Command.Output != LinkOutput::None; }
  std::string plugin() const { return Tools.LibDir + "/libtally-pass.so"; }

  std::string runtimeFolder() {
    if (Command.ForeignTarget.empty())
      return Tools.LibDir;
    std::string Folder = Tools.LibDir + "/" + Command.ForeignTarget;
    if (!llvm::sys::fs::is_directory(Folder))
      Error = {"this Tally has no runtime for " + Command.ForeignTarget + " in '" + Folder + "'",
               "build the runtime with a cross compiler and install it there; see docs/aarch64.md"};
    return Folder;
  }

  /// The runtime needs libc. A shared library finds one in the program that loads it. The programs
  /// of a configure script would leave profiles that nobody asked for.
  bool canHostProbes() const {
    return !Command.Freestanding && !Command.IsConfigureCheck &&
           (Command.HasLibc || Command.Output == LinkOutput::SharedLibrary);
  }

  /// Whether the link, now or later, is made by lld. LLVMgold.so, which does LTO for every other
  /// linker, cannot load a pass plugin. Objects compiled earlier may be waiting for the plugin, so
  /// a link that takes any overrules the user's choice.
  bool usesLld() const {
    if (Tools.isLld(Command.Linker))
      return true;
    return Command.Lto && !Tools.Lld.empty() &&
           (Command.Linker.empty() || (links() && Command.HasObjects));
  }

  void addProbes() {
    After.push_back("-fpass-plugin=" + plugin());
    // Naming a format for remarks makes Clang track source lines without emitting debug info.
    if (!Command.NamesRemarkFormat)
      forward(After, "-Xclang", {"-opt-record-format", "yaml"});
    // In IR, no_instrument_function shows only as the absence of an entry hook. The pass removes
    // these hooks again, so they cannot be mixed with the user's.
    if (!Command.HasEntryHooks)
      forward(After, "-Xclang",
              {"-finstrument-function-entry-bare", "-default-function-attr", "tally-marked"});
    if (Command.EmulatesTls)
      forward(After, "-Xclang", {"-default-function-attr", "tally-emulated-tls"});
    if (Command.WritesIntelText)
      forward(After, "-Xclang", {"-default-function-attr", "tally-intel-text"});
    // The machine code in a fat object may be linked as it is, so its probes cannot wait.
    if (Command.Lto && !Command.FatLtoObjects && usesLld())
      forward(After, "-Xclang", {"-default-function-attr", "tally-at-link"});
  }

  void addPluginOptions(const OwnOptions &Options) {
    // Clang reads LLVM's options before it loads a pass plugin, but after it loads this kind.
    // It is also the only kind that ccache hashes.
    After.push_back("-fplugin=" + plugin());
    // A plain -mllvm would also reach the assembler and the linker, which do not know these.
    for (const std::string &Option : Options.ForPlugin)
      forward(After, "-Xclang", {"-mllvm", Option});
    HiddenInputs Inputs;
    Error = Inputs.read(Options.FilterFiles, plugin());
    bool HasFilters = llvm::any_of(Options.ForPlugin, [](llvm::StringRef Option) {
      return Option.split('=').first.ends_with("-file") || Option.contains(option::Filter.Name);
    });
    // A cache knows by itself that debug information holds the folder.
    if (HasFilters || (!Command.EmitsDebugInfo && !Command.MapsWorkingFolder))
      Inputs.addWorkingFolder(Tools.IncludeDir, Command.HasRelativePaths);
    forward(After, "-Xclang", Inputs.forFrontEnd());
    if (Command.OnlyPreprocesses)
      append(After, Inputs.forPreprocessor(Tools.IncludeDir));
  }

  void addSourceLines() {
    const auto ToPlugin = [&](const option::Row &Option, const std::string &Value) {
      forward(After, "-Xclang", {"-mllvm", std::string("-") + Option.Name + Value});
    };
    if (!Command.HasDebugOption)
      ToPlugin(option::LineTables, "");
    // The newer way to follow variables takes its time even where there are only lines.
    if (!Command.EmitsDebugInfo)
      forward(After, "-Xclang", {"-mllvm", "-experimental-debug-variable-locations=false"});
    for (const std::string &Folder : Command.SystemHeaderFolders)
      ToPlugin(option::SystemFolder, "=" + Folder);
  }

  /// By it a report knows that a file is the one that ran. It comes first, so that the user's own
  /// choice overrules it.
  void addBuildId() {
    if (canHostProbes())
      forward(Before, "-Xlinker", {"--build-id"});
  }

  void addLinkerPlugin() {
    if (!usesLld())
      return;
    // Even without -flto, since lld optimises any bitcode that it is given.
    forward(After, "-Xlinker", {"--load-pass-plugin=" + plugin()});
    // At level 0 ThinLTO calls no plugin. What was compiled at -O0 stays unoptimised at level 1.
    if (Command.LinksUnoptimised)
      forward(After, "-Xlinker", {"--lto-O1"});
    if (Tools.isLld(Command.Linker))
      return;
    append(After, {"-fuse-ld=lld", "--ld-path=" + Tools.Lld});
    if (!Command.Linker.empty())
      Warning = {"linking with lld instead of '" + Command.Linker +
                     "', which cannot add Tally's probes under -flto",
                 "pass -fuse-ld=lld to silence this warning, or build without -flto"};
  }

  void addRuntime() {
    if (Command.Static) {
      if (Command.HasLibc && Command.IsConfigureCheck)
        addArchiveLast(Tools.LibDir + "/libtally.a");
      else if (Command.HasLibc)
        addStaticRuntime();
    } else if (Command.IsConfigureCheck) {
      // It may try out a library that has probes, or Tally's own functions.
      addSharedRuntime(After, "--as-needed");
    } else if (CarriesRuntime && Command.Output == LinkOutput::SharedLibrary) {
      // A process can have only one runtime, so a library takes that of its program.
      if (Command.ForbidsUndefined)
        forward(After, "-Xlinker", {"-z", "undefs"});
    } else if (CarriesRuntime && Command.HasLibc) {
      addCarriedRuntime();
    } else if (Command.HasLibc || canHostProbes()) {
      // Under LTO nothing refers to the runtime yet when the linker decides what is needed.
      addPosition();
      addSharedRuntime(Before, "--no-as-needed");
    } else if (Command.HasObjects && !Command.Freestanding) {
      // Only the link says that there is no libc, so the objects may have probes all the same.
      addSharedRuntime(After, "--as-needed");
    }
  }

  /// Right before MPI, so that a tool of the user's that takes MPI's calls still gets them.
  void addMpiWrappers() {
    MpiLink Mpi = canHostProbes() ? findMpi(Command, Tools.LibDir) : MpiLink();
    MpiPlace = Mpi.Place;
    // Libraries find these wrappers in the program too, which comes before MPI.
    if (!Mpi.Wrappers.empty() && CarriesRuntime && Command.Output == LinkOutput::Executable)
      addWholeArchive(BeforeMpi, Mpi.Wrappers + ".a");
    else if (!Mpi.Wrappers.empty() && !CarriesRuntime)
      addSharedLibrary(BeforeMpi, "--no-as-needed", Mpi.Wrappers);
    if (Mpi.Warning)
      Warning = Mpi.Warning;
  }

  static void addSharedLibrary(Arguments &Place, const char *Need, const std::string &Path) {
    forward(Place, "-Xlinker", {"--push-state", Need, "-Bdynamic", Path, "--pop-state"});
  }

  void addSharedRuntime(Arguments &Place, const char *Need) {
    addSharedLibrary(Place, Need, runtimeFolder() + "/libtally.so");
    // Last, so that Tally's folder never hides a library in one of the user's.
    forward(After, "-Xlinker", {"-rpath", runtimeFolder()});
  }

  /// It makes a program's probes faster, but the runtime must be able to bind to it.
  void addPosition() {
    if (Command.Output == LinkOutput::Executable && !Command.MayHideSymbols)
      forward(Before, "-Xlinker",
              {runtimeFolder() + "/libtally-position.o", "--wrap=" TALLY_ABI_NAME(position),
               "--wrap=" TALLY_ABI_NAME(light_word)});
  }

  /// The archive comes first, where a libc that the user names can serve it, and again last, for
  /// the parts that only the program refers to.
  void addStaticRuntime() {
    const std::string Archive = runtimeFolder() + "/libtally.a";
    forward(Before, "-Xlinker", {"-u", TALLY_ABI_NAME(enter), Archive});
    // For ifunc resolvers without probes; see rt/calls/resolvers.cpp.
    forward(Before, "-Xlinker", {"-u", "__libc_start_main", "--wrap=__libc_start_main"});
    // The runtime's weak reference to the demangler would not bring it in.
    if (Command.HasCxxLibrary)
      forward(Before, "-Xlinker", {"-u", "__cxa_demangle"});
    addArchiveLast(Archive);
  }

  /// Before glibc 2.34, the runtime needs these two parts of libc by name.
  void addArchiveLast(const std::string &Archive) {
    forward(After, "-Xlinker", {Archive, "-lpthread", "-ldl"});
  }

  static void addWholeArchive(Arguments &Place, const std::string &Path) {
    forward(Place, "-Xlinker", {"--whole-archive", Path, "--no-whole-archive"});
  }

  /// All of it, and exported, since a library that is loaded later may need any part.
  void addCarriedRuntime() {
    forward(Before, "-Xlinker", {runtimeFolder() + "/libtally-whole.o"});
    forward(After, "-Xlinker", {"--dynamic-list=" + Tools.LibDir + "/libtally.exports"});
    forward(After, "-Xlinker", {"--push-state", "--as-needed", "-lpthread", "-ldl", "--pop-state"});
  }

  const Invocation &Command;
  const Toolchain &Tools;
  bool CarriesRuntime;
};

} // namespace

Rewritten rewrite(const Arguments &Args, const Toolchain &Tools, bool IsWhole) {
  Invocation Command = classify(Args, Tools.Driver);
  Command.MayHideSymbols |= !IsWhole;
  const std::vector<size_t> &Own = Command.OwnOptions;

  Rewritten Result;
  for (size_t Place : Own) {
    Result.Error = Result.Options.set(Args[Place]);
    if (Result.Error)
      return Result;
  }

  const Additions Added(Command, Tools, Result.Options);
  Result.Warning = Added.Warning;
  Result.Error = Added.Error;
  const bool IsFortran = Tools.Driver == Language::Fortran;
  const auto Add = [&](const Arguments &Words) {
    if (IsFortran)
      append(Result.Args, wordedForFlang(Words, Command));
    else
      appendQuietly(Result.Args, Words);
  };
  if (IsFortran && Tools.LibDir.find(',') != std::string::npos)
    Result.Error = {"Flang cannot pass '" + Tools.LibDir + "' to the linker, as it has a comma",
                    "move Tally to a folder with no comma in its path"};
  if (IsFortran && Command.HasSources)
    Result.Args.emplace_back(FlangTracksLines);
  if (IsFortran && Command.HasSources)
    Result.LikelyFailure = findModuleOfGfortran(Command);
  Add(Added.Before);
  for (size_t Place = 0; Place < Command.EndOfOptions; ++Place) {
    if (Place == Added.MpiPlace)
      Add(Added.BeforeMpi);
    if (!std::binary_search(Own.begin(), Own.end(), Place) &&
        !llvm::is_contained(Command.ForGfortran, Place))
      Result.Args.push_back(Args[Place]);
  }
  Add(Added.After);
  for (size_t Place = Command.EndOfOptions; Place < Args.size(); ++Place)
    Result.Args.push_back(Args[Place]);
  if (!Result.Error && !Result.Options.Help)
    Result.Error = Added.Error;
  return Result;
}

} // namespace tally::wrapper
