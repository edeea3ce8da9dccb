// See mpi_library.h. A name is only a hint: libmpi.so may be any MPI, and libmpir.so is none.

#include "driver/wrapper/mpi_library.h"
#include "driver/support/elf_file.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"

#include <cstdlib>

namespace tally::wrapper {
namespace {

using llvm::StringRef;

struct Library {
  bool IsMpi = false;
  std::string Soname; ///< Empty for an archive.
};

constexpr StringRef MarkOfMpi = "PMPI_Init";

void readSection(Elf *File, Elf_Scn *Section, const GElf_Shdr &Header, Library &Into) {
  if (Header.sh_type != SHT_DYNSYM && Header.sh_type != SHT_DYNAMIC)
    return;
  Elf_Data *Data = elf_getdata(Section, nullptr);
  auto TextAt = [&](size_t Offset) { return StringRef(elf_strptr(File, Header.sh_link, Offset)); };
  GElf_Sym Symbol;
  for (int Index = 0; gelf_getsym(Data, Index, &Symbol); ++Index)
    Into.IsMpi |= Symbol.st_shndx != SHN_UNDEF && TextAt(Symbol.st_name) == MarkOfMpi;
  GElf_Dyn Entry;
  for (int Index = 0; gelf_getdyn(Data, Index, &Entry); ++Index)
    if (Entry.d_tag == DT_SONAME)
      Into.Soname = TextAt(Entry.d_un.d_val).str();
}

Library inspect(const std::string &Path) {
  Library Result;
  llvm::Expected<int> Descriptor = llvm::sys::fs::openNativeFileForRead(Path);
  if (!Descriptor) {
    llvm::consumeError(Descriptor.takeError());
    return Result;
  }
  ElfFile File(*Descriptor);
  size_t Count = 0;
  const Elf_Arsym *Index = elf_getarsym(File.get(), &Count);
  for (size_t I = 0; Index && I < Count; ++I)
    Result.IsMpi |= StringRef(Index[I].as_name) == MarkOfMpi;
  File.forEachSection([&](Elf_Scn *Section, const GElf_Shdr &Header) {
    readSection(File.get(), Section, Header, Result);
  });
  llvm::sys::fs::closeFile(*Descriptor);
  return Result;
}

/// The file that the linker will take for Word, or nothing.
std::string locate(StringRef Word, const Invocation &Command) {
  if (!Word.consume_front("-l"))
    return Word.str();
  std::vector<std::string> Names = {("lib" + Word + ".so").str(), ("lib" + Word + ".a").str()};
  if (Word.consume_front(":"))
    Names = {Word.str()};
  else if (Command.Static)
    Names.erase(Names.begin());

  llvm::SmallVector<StringRef> Folders(Command.LibraryFolders.begin(),
                                       Command.LibraryFolders.end());
  Folders.append({"/usr/lib/x86_64-linux-gnu", "/usr/lib64", "/usr/lib"});
  llvm::SplitString(std::getenv("LIBRARY_PATH"), Folders, ":");
  Folders.push_back("/usr/local/lib");
  for (StringRef Folder : Folders)
    for (const std::string &Name : Names)
      if (std::string Path = (Folder + "/" + Name).str(); llvm::sys::fs::exists(Path))
        return Path;
  return "";
}

} // namespace

MpiLink findMpi(const Invocation &Command, const std::string &LibDir) {
  constexpr const char *Outcome = "; MPI calls will be counted and timed, but not their messages";
  for (const auto &[Place, Word] : Command.MpiCandidates) {
    std::string Path = locate(Word, Command);
    Library Found = llvm::sys::fs::is_regular_file(Path) ? inspect(Path) : Library();
    if (!Found.IsMpi)
      continue;
    if (Found.Soname.empty() || Command.Static)
      return {Place, "",
              Diagnostic{"Tally's MPI wrappers cannot be used with '" + Path + "'" + Outcome,
                         "link MPI as a shared library"}};
    StringRef Stem = Found.Soname;
    Stem.consume_front("lib");
    if (std::string Ours = LibDir + "/libtally-" + Stem.str(); llvm::sys::fs::exists(Ours))
      return {Place, Ours, std::nullopt};
    return {Place, "",
            Diagnostic{"this Tally has no MPI wrappers for " + Found.Soname + Outcome,
                       "build Tally again with `cmake -DTALLY_MPI_COMPILERS=/path/to/mpicc`, "
                       "naming this MPI's mpicc"}};
  }
  return {};
}

} // namespace tally::wrapper
