// Reads the file with libelf. See binary.h.

#include "driver/inspect/binary.h"

#include "driver/support/elf_file.h"
#include "driver/support/problem.h"
#include "driver/support/regular_file.h"

#include "llvm/ADT/StringExtras.h"

#include <set>

namespace tally::inspect {
namespace {

using llvm::StringRef;

/// Empty if the file is too short for one of them.
std::vector<Segment> segmentsOf(Elf *File, StringRef Bytes) {
  std::vector<Segment> Loaded;
  GElf_Phdr Header;
  for (int Index = 0; gelf_getphdr(File, Index, &Header); ++Index) {
    if (Header.p_type != PT_LOAD)
      continue;
    StringRef Part = Bytes.substr(Header.p_offset, Header.p_filesz);
    if (Part.size() != Header.p_filesz)
      return {};
    Loaded.push_back({Header.p_vaddr, Part, (Header.p_flags & PF_X) != 0});
  }
  return Loaded;
}

void parseRecords(StringRef Section, Binary &Into) {
  using unprobed::Reason;
  auto KindOf = [](StringRef Text) { return static_cast<Reason>(Text.empty() ? 0 : Text.front()); };
  llvm::StringMap<StringRef> Rules;
  llvm::StringSet<> Matched;
  for (StringRef Text : llvm::split(Section, '\0')) {
    if (KindOf(Text) == Reason::Rule)
      Rules[unprobed::digestOf(Text)] = Text.drop_front();
    else if (KindOf(Text) == Reason::Matched)
      Matched.insert(Text.drop_front());
  }
  for (StringRef Text : llvm::split(Section, '\0')) {
    Reason Why = KindOf(Text);
    size_t RuleSize = Why == Reason::Filtered ? unprobed::DigestSize : 0;
    auto [Subject, Detail] = Text.substr(1 + RuleSize).split(unprobed::Separator);
    if (Why == Reason::Entry) {
      Into.FilterEntries.push_back({Subject, Detail, Matched.count(unprobed::digestOf(Text)) != 0});
    } else if (Why >= Reason::Inlined && Why < Reason::Rule) {
      auto [Line, LambdaLines] = Detail.split(' ');
      NameContext Context = {Detail == "F", 0, LambdaLines};
      llvm::to_integer(Line, Context.Line, 10);
      Into.Records.push_back({Why, Subject, Rules.lookup(Text.substr(1, RuleSize)), Context});
    }
  }
}

void readSections(const ElfFile &File, Binary &Into) {
  std::set<uint64_t> Starts;
  File.forEachSymbol([&](const GElf_Sym &Symbol, StringRef Name) {
    Name = Name.split(".llvm.").first;
    int Type = GELF_ST_TYPE(Symbol.st_info);
    if (Name.empty() || Name.take_front(8) == "__tally_")
      return;
    if (Symbol.st_shndx == SHN_UNDEF && (Type == STT_FUNC || Type == STT_NOTYPE)) {
      Into.Imported.insert(Name);
    } else if (Type == STT_FUNC) {
      Into.Defined.try_emplace(Name, Symbol.st_value);
      Starts.insert(Symbol.st_value);
    }
  });
  File.forEachSection([&](Elf_Scn *, const GElf_Shdr &Header) {
    if (File.nameOf(Header) == unprobed::Section)
      parseRecords(Into.Contents->getBuffer().substr(Header.sh_offset, Header.sh_size), Into);
  });
  // A weak function that another has replaced keeps its code, but loses its name.
  llvm::erase_if(Into.Probed, [&](const ProbedFunction &Fn) {
    return Fn.Entry != 0 && !Fn.IsLocal && Fn.Aliases.empty() &&
           Into.Defined.count(Fn.Symbol) != 0 && Starts.count(Fn.Entry) == 0;
  });
}

llvm::Error readElf(const ElfFile &File, Binary &Into) {
  GElf_Ehdr Header;
  bool IsElf = gelf_getehdr(File.get(), &Header) != nullptr;
  if (elf_kind(File.get()) == ELF_K_AR || (IsElf && Header.e_type == ET_REL))
    return fail("it is not linked yet", "link it first, or compile it with -Rpass=tally");
  if (!IsElf || (Header.e_type != ET_EXEC && Header.e_type != ET_DYN))
    return fail("it is not a program or a shared library",
                "name an ELF file; in place of a script, the program that it starts");
  StringRef Bytes = Into.Contents->getBuffer();
  std::vector<Segment> Segments = segmentsOf(File.get(), Bytes);
  if (Segments.empty() ||
      Header.e_shoff + (uint64_t{Header.e_shnum} * Header.e_shentsize) > Bytes.size())
    return fail("it is truncated", "copy or link it again");
  llvm::Expected<std::vector<ProbedFunction>> Probed = findDescriptors(Segments, Bytes.size());
  if (!Probed)
    return Probed.takeError();
  Into.Probed = std::move(*Probed);
  readSections(File, Into);
  return llvm::Error::success();
}

llvm::Error read(Binary &Into) {
  llvm::Expected<RegularFile> File = RegularFile::open(Into.Path);
  if (!File)
    return File.takeError();
  auto Contents = llvm::MemoryBuffer::getOpenFile(File->descriptor(), Into.Path, File->size(),
                                                  /*RequiresNullTerminator=*/false);
  if (!Contents)
    return fail(Contents.getError().message());
  Into.Contents = std::move(*Contents);
  return readElf(ElfFile(File->descriptor()), Into);
}

} // namespace

llvm::Expected<Binary> readBinary(const std::string &Path) {
  Binary Result;
  Result.Path = Path;
  if (llvm::Error Failure = read(Result)) {
    Problem Cause = takeProblem(std::move(Failure));
    return fail("cannot inspect '" + Path + "': " + Cause.What, Cause.Advice);
  }
  return Result;
}

} // namespace tally::inspect
