// What a Clang command line asks for, as far as it matters to Tally.

#ifndef TALLY_DRIVER_WRAPPER_INVOCATION_H
#define TALLY_DRIVER_WRAPPER_INVOCATION_H

#include "driver/wrapper/arguments.h"

#include <cstddef>

namespace tally::wrapper {

enum class LinkOutput { None, Relocatable, SharedLibrary, Executable };

struct Invocation {
  /// The places of the --tally- options. An option's value or a file's name is never one.
  std::vector<size_t> OwnOptions;
  /// The places of the options of gfortran that Flang refuses, and that a program can do without.
  std::vector<size_t> ForGfortran;
  /// The place of `--`, after which only files may stand, or else the number of arguments.
  size_t EndOfOptions = 0;

  bool HasSources = false; ///< Some input goes through Clang's front end.
  bool HasObjects = false; ///< Some input goes straight to the linker.
  bool OnlyPreprocesses = false;
  bool SupportedTarget = false;
  std::string ForeignTarget; ///< As in "aarch64-linux-gnu"; empty for Tally's own architecture.
  bool Freestanding = false;
  bool IsConfigureCheck = false; ///< A build system is trying out the compiler.
  bool HasEntryHooks = false;    ///< -pg or -finstrument-function*.
  bool NamesRemarkFormat = false;
  bool WritesIntelText = false;                 ///< -masm=intel, for an external assembler.
  bool HasDebugOption = false;                  ///< Any -g option, even one that asks for nothing.
  std::vector<std::string> SystemHeaderFolders; ///< Beyond the compiler's own.
  bool EmitsDebugInfo = false;
  bool MapsWorkingFolder = false; ///< Debug information gets another name for it.
  bool HasRelativePaths = false;  ///< Of a source, or of a folder of headers.
  bool EmulatesTls = false;
  bool Lto = false;
  bool FatLtoObjects = false;

  LinkOutput Output = LinkOutput::None;
  bool LinksUnoptimised = false; ///< The level of link-time optimisation is 0.
  bool Static = false;
  bool ForbidsUndefined = false; ///< -z defs
  bool MayHideSymbols = false;   ///< The linker is told what to export, or may be.
  bool HasLibc = true;
  bool HasCxxLibrary = false;
  std::string Linker; ///< As the user named it; empty for the default.
  std::vector<std::string> Inputs;
  std::vector<std::string> IncludeFolders;
  std::vector<std::string> LibraryFolders;
  /// The libraries whose names start with "libmpi", as -lNAME or a path, each with its place.
  std::vector<std::pair<size_t, std::string>> MpiCandidates;
};

/// Classifies arguments whose response files are already expanded. A command that Clang will
/// refuse as incomplete, or that is not for its GCC-like driver, has no inputs and no output.
Invocation classify(const Arguments &Args, Language Driver);

} // namespace tally::wrapper

#endif
