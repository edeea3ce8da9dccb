// Classifies a command line with Clang's own tables of options and file types, which know every
// alias and how many values each option takes.

#include "driver/wrapper/invocation.h"

#include "driver/llvm_versions.h"
#include "driver/wrapper/gfortran.h"
#include "driver/wrapper/own_options.h"
#include "pass/shared/targets.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace tally::wrapper {
namespace {

using namespace options;
using llvm::StringRef;
using llvm::opt::Arg;
using llvm::opt::ArgList;
namespace types = clang::driver::types;

/// The options for which Clang's Driver::getFinalPhase, which is private, answers other than Link.
bool stopsBeforeLink(const ArgList &Args) {
  return Args.hasArg(OPT_E, OPT_M, OPT_MM, OPT__precompile, OPT_extract_api, OPT_fmodule_header,
                     OPT_fmodule_header_EQ, OPT_fsyntax_only, OPT_print_supported_cpus,
                     OPT_module_file_info, OPT_verify_pch, OPT_rewrite_objc,
                     OPT_rewrite_legacy_objc, OPT__migrate, OPT__analyze, OPT_emit_ast, OPT_S,
                     OPT_c, OPT_emit_interface_stubs, OPT_emit_static_lib);
}

bool passesToLinker(const ArgList &Args, StringRef Word) {
  return llvm::any_of(Args.filtered(OPT_Wl_COMMA, OPT_Xlinker),
                      [&](const Arg *Option) { return Option->containsValue(Word); });
}

/// What the user tells the linker overrules what Clang does.
bool linksUnoptimised(const ArgList &Args) {
  const Arg *Level = Args.getLastArg(OPT_O_Group);
  bool IsZero = Args.hasFlag(OPT_flto_EQ, OPT_fno_lto, false) && Level &&
                (Level->getOption().matches(OPT_O0) || Level->containsValue("0"));
  for (const Arg *Option : Args.filtered(OPT_Wl_COMMA, OPT_Xlinker))
    for (StringRef Word : Option->getValues())
      if (Word = Word.ltrim('-'); Word.consume_front("lto-O") || Word.consume_front("plugin-opt=O"))
        IsZero = Word == "0";
  return IsZero;
}

types::ID typeOfFile(StringRef File) {
  if (File == "-")
    return types::TY_C;
  const types::ID Type = types::lookupTypeForExtension(File.rsplit('.').second);
  return Type == types::TY_INVALID ? types::TY_Object : Type;
}

/// The linker reads any file that is no object or library as a script.
bool mayBeScript(StringRef File) {
  constexpr StringRef Binaries[] = {".o", ".obj", ".a", ".so"};
  const StringRef Name = llvm::sys::path::filename(File);
  return typeOfFile(File) == types::TY_Object && !Name.contains(".so.") &&
         !llvm::is_contained(Binaries, llvm::sys::path::extension(Name)) &&
         llvm::sys::fs::is_regular_file(File);
}

/// A script, or a file of more options, can say anything.
bool mayHideSymbols(const ArgList &Args) {
  const auto IsSuspect = [](StringRef Word) {
    const StringRef Name = Word.ltrim('-');
    return Word.starts_with("@") || Word.starts_with("-T") || Word.starts_with("-dT") ||
           Word.contains("script") || Word.contains("retain-symbols") || Name == "shared" ||
           Name == "Bshareable" || mayBeScript(Word);
  };
  return Args.hasArg(OPT_T, OPT_config) ||
         llvm::any_of(Args.getAllArgValues(OPT_INPUT), mayBeScript) ||
         llvm::any_of(Args.filtered(OPT_Wl_COMMA, OPT_Xlinker), [&](const Arg *Option) {
           return llvm::any_of(Option->getValues(), IsSuspect);
         });
}

bool mapsWorkingFolder(const ArgList &Args) {
  llvm::SmallString<128> Folder;
  const auto CoversFolder = [&](const Arg *Map) {
    return Folder.str().starts_with(StringRef(Map->getValue()).split('=').first);
  };
  return Args.hasArg(OPT_ffile_compilation_dir_EQ, OPT_fdebug_compilation_dir_EQ) ||
         (!llvm::sys::fs::current_path(Folder) &&
          llvm::any_of(Args.filtered(OPT_ffile_prefix_map_EQ, OPT_fdebug_prefix_map_EQ),
                       CoversFolder));
}

/// The type of each input. Libraries and linker options count as objects, as they do for Clang.
std::vector<types::ID> inputTypes(const ArgList &Args) {
  std::vector<types::ID> Types;
  types::ID Named = types::TY_Nothing;
  for (const Arg *Argument : Args) {
    const llvm::opt::Option &Option = Argument->getOption();
    if (Option.matches(OPT_x)) {
      Named = types::lookupTypeForTypeSpecifier(Argument->getValue());
      if (Named == types::TY_INVALID)
        Named = types::TY_Object;
    } else if (Option.matches(OPT_INPUT) || Option.matches(OPT__DASH_DASH)) {
      for (const char *File : Argument->getValues())
        Types.push_back(Named == types::TY_Nothing ? typeOfFile(File) : Named);
    } else if (Option.hasFlag(LinkerInput)) {
      Types.push_back(types::TY_Object);
    }
  }
  return Types;
}

bool reachesLinker(types::ID Type) {
  return llvm::is_contained(types::getCompilationPhases(Type), clang::driver::phases::Link);
}

LinkOutput linkOutput(const ArgList &Args) {
  if (Args.hasArg(OPT_r) || passesToLinker(Args, "-r") || passesToLinker(Args, "--relocatable"))
    return LinkOutput::Relocatable;
  return Args.hasArg(OPT_shared) ? LinkOutput::SharedLibrary : LinkOutput::Executable;
}

bool isFileOfCheck(StringRef File) {
  namespace path = llvm::sys::path;
  const StringRef Stem = path::stem(File);
  const auto IsFolderOfCheck = [](StringRef Part) {
    return Part == "meson-private" || Part.consume_front("cmTC_");
  };
  return Stem == "conftest" || Stem == "sanitycheckc" || Stem == "sanitycheckcpp" ||
         Stem == "sanitycheckf" || std::any_of(path::begin(File), path::end(File), IsFolderOfCheck);
}

/// Whether Autoconf, CMake or Meson is trying out the compiler, as the names of the files show.
bool isConfigureCheck(const ArgList &Args) {
  const StringRef Output = Args.getLastArgValue(OPT_o);
  if (isFileOfCheck(Output))
    return true;
  // Beside another source, or with objects on its way to a named program, it is the user's own.
  bool HasCheck = false;
  for (const Arg *Input : Args.filtered(OPT_INPUT)) {
    if (isFileOfCheck(Input->getValue()))
      HasCheck = true;
    else if (!Output.empty() || typeOfFile(Input->getValue()) != types::TY_Object)
      return false;
  }
  return HasCheck;
}

/// What decides whether an object depends on the folder in which it is compiled.
void classifyPaths(const ArgList &Args, Invocation &Result) {
  const Arg *Debug = Args.getLastArg(OPT_g_Group);
  Result.EmitsDebugInfo =
      Debug && !Debug->getOption().matches(OPT_g0) && !Debug->getOption().matches(OPT_ggdb0);
  Result.MapsWorkingFolder = mapsWorkingFolder(Args);
  Result.HasRelativePaths =
      llvm::any_of(Args.filtered(OPT_INPUT, OPT__DASH_DASH, OPT_I, OPT_iquote, OPT_isystem,
                                 OPT_idirafter, OPT_include),
                   [](const Arg *Option) {
                     return llvm::any_of(Option->getValues(),
                                         [](StringRef Path) { return !Path.starts_with("/"); });
                   });
}

llvm::Triple targetOf(const ArgList &Args) {
  const std::string Default = llvm::sys::getDefaultTargetTriple();
  llvm::Triple Target(llvm::Triple::normalize(Args.getLastArgValue(OPT_target, Default)));
  if (const Arg *Width = Args.getLastArg(OPT_m16, OPT_m32, OPT_mx32, OPT_m64)) {
    if (!Width->getOption().matches(OPT_m64))
      return Target.get32BitArchVariant();
    if (Target.isX32())
      Target.setEnvironment(llvm::Triple::GNU);
    return Target.get64BitArchVariant();
  }
  return Target;
}

void classifyCodeGeneration(const ArgList &Args, Invocation &Result) {
  const llvm::Triple Target = targetOf(Args);
  Result.SupportedTarget = isSupported(Target);
  if (Target.getArch() != llvm::Triple(llvm::sys::getProcessTriple()).getArch())
    Result.ForeignTarget = llvm::Triple::getArchTypeName(Target.getArch()).str() + "-linux-gnu";
  Result.Freestanding = Args.hasFlag(OPT_ffreestanding, OPT_fhosted, false);
  Result.IsConfigureCheck = isConfigureCheck(Args);
  Result.HasEntryHooks =
      Args.hasArg(OPT_pg, OPT_finstrument_functions, OPT_finstrument_functions_after_inlining,
                  OPT_finstrument_function_entry_bare);
  Result.NamesRemarkFormat = Args.hasArg(OPT_fsave_optimization_record_EQ);
  Result.WritesIntelText = Target.isX86() && Args.getLastArgValue(OPT_masm_EQ) == "intel" &&
                           !Args.hasFlag(OPT_fintegrated_as, OPT_fno_integrated_as, true);
  Result.HasDebugOption = Args.hasArg(OPT_g_Group, OPT_g_flags_Group);
  for (const Arg *Folder : Args.filtered(OPT_isystem, OPT_cxx_isystem, OPT_idirafter))
    Result.SystemHeaderFolders.emplace_back(Folder->getValue());
  Result.EmulatesTls = Args.hasFlag(OPT_femulated_tls, OPT_fno_emulated_tls, false);
  Result.Lto = Args.hasFlag(OPT_flto_EQ, OPT_fno_lto, false);
  Result.LinksUnoptimised = linksUnoptimised(Args);
  Result.FatLtoObjects = Args.hasFlag(OPT_ffat_lto_objects, OPT_fno_fat_lto_objects, false);
}

void classifyLibraries(const ArgList &Args, bool IsCxx, Invocation &Result) {
  const bool HasDefaults = !Args.hasArg(OPT_nostdlib, OPT_nodefaultlibs);
  Result.HasLibc = (HasDefaults && !Args.hasArg(OPT_nolibc)) ||
                   llvm::is_contained(Args.getAllArgValues(OPT_l), "c") ||
                   passesToLinker(Args, "-lc");
  Result.HasCxxLibrary = IsCxx && HasDefaults && !Args.hasArg(OPT_nostdlibxx);
  // A library shares the runtime of the program that loads it, even if all else in it is static.
  Result.Static = Args.hasArg(OPT_static, OPT_static_pie) && !Args.hasArg(OPT_shared);
  Result.ForbidsUndefined = llvm::is_contained(Args.getAllArgValues(OPT_z), "defs");
  for (StringRef Word : {"--no-undefined", "-no-undefined", "defs", "-zdefs"})
    Result.ForbidsUndefined |= passesToLinker(Args, Word);
  Result.MayHideSymbols = mayHideSymbols(Args);
  Result.Linker = Args.getLastArgValue(OPT_ld_path_EQ, Args.getLastArgValue(OPT_fuse_ld_EQ)).str();
}

void findMpiCandidates(const ArgList &Args, Invocation &Result) {
  Result.LibraryFolders = Args.getAllArgValues(OPT_L);
  for (const Arg *Option : Args.filtered(OPT_l, OPT_INPUT, OPT_Wl_COMMA, OPT_Xlinker)) {
    for (const char *Value : Option->getValues()) {
      const std::string Whole =
          (Option->getOption().matches(OPT_l) ? "-l" : "") + std::string(Value);
      StringRef Word = Whole;
      if (Word.starts_with("-lmpi") || Word.starts_with("-l:libmpi") ||
          (!Word.starts_with("-") && llvm::sys::path::filename(Word).starts_with("libmpi")))
        Result.MpiCandidates.emplace_back(Option->getIndex(), Whole);
      else if (Word.consume_front("-L"))
        Result.LibraryFolders.push_back(Word.str());
    }
  }
}

} // namespace

Invocation classify(const Arguments &Args, Language Driver) {
  Invocation Result;
  Result.EndOfOptions = Args.size();
  if (!Args.empty() && (StringRef(Args.front()).starts_with("-cc1") || Args.front() == "-fc1"))
    return Result;

  std::vector<const char *> Words;
  for (const std::string &Word : Args)
    Words.push_back(Word.c_str());
  const bool IsFortran = Driver == Language::Fortran;
  unsigned MissingValues = 0;
  const llvm::opt::InputArgList Parsed = parseOptions(Words, IsFortran, MissingValues);

  for (const Arg *Argument : Parsed) {
    if (StringRef(Args[Argument->getIndex()]).starts_with(OwnOptionPrefix))
      Result.OwnOptions.push_back(Argument->getIndex());
    else if (IsFortran && Argument->getOption().matches(OPT_UNKNOWN) &&
             isOnlyForGfortran(Args[Argument->getIndex()]))
      Result.ForGfortran.push_back(Argument->getIndex());
    else if (Argument->getOption().matches(OPT__DASH_DASH))
      Result.EndOfOptions = Argument->getIndex();
  }

  const StringRef Mode =
      Parsed.getLastArgValue(OPT_driver_mode, Driver == Language::Cxx ? "g++" : "gcc");
  if (MissingValues != 0 || (!IsFortran && Mode != "gcc" && Mode != "g++"))
    return Result;

  const std::vector<types::ID> Inputs = inputTypes(Parsed);
  Result.HasSources =
      llvm::any_of(Inputs, IsFortran ? isAcceptedByFlang : types::isAcceptedByClang);
  Result.OnlyPreprocesses = Parsed.hasArg(OPT_E);
  Result.HasObjects = llvm::is_contained(Inputs, types::TY_Object);
  if (!stopsBeforeLink(Parsed) && llvm::any_of(Inputs, reachesLinker))
    Result.Output = linkOutput(Parsed);
  classifyCodeGeneration(Parsed, Result);
  Result.Inputs = Parsed.getAllArgValues(OPT_INPUT);
  Result.IncludeFolders = Parsed.getAllArgValues(OPT_I);
  classifyPaths(Parsed, Result);
  findMpiCandidates(Parsed, Result);
  classifyLibraries(Parsed, Mode == "g++", Result);
  return Result;
}

} // namespace tally::wrapper
