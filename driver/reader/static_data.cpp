// See static_data.h.

#include "driver/reader/static_data.h"

#include "driver/support/elf_file.h"
#include "driver/support/regular_file.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

#include <map>
#include <set>

namespace tally::reader {
namespace {

using llvm::StringRef;

constexpr size_t MaxObjectsOfAKind = 20;

/// As much of it as the runtime keeps.
std::string buildIdOf(const ElfFile &File) {
  std::string Id;
  File.forEachSection([&](Elf_Scn *Section, const GElf_Shdr &Header) {
    Elf_Data *Data = Header.sh_type == SHT_NOTE ? elf_getdata(Section, nullptr) : nullptr;
    GElf_Nhdr Note;
    size_t Owner = 0;
    size_t Content = 0;
    for (size_t At = gelf_getnote(Data, 0, &Note, &Owner, &Content); At != 0;
         At = gelf_getnote(Data, At, &Note, &Owner, &Content)) {
      StringRef Bytes(static_cast<const char *>(Data->d_buf), Data->d_size);
      size_t Size = std::min<size_t>(Note.n_descsz, sizeof(layout::MappedFile::BuildId));
      if (Note.n_type == NT_GNU_BUILD_ID && Bytes.substr(Owner).starts_with(ELF_NOTE_GNU))
        Id = llvm::toHex(Bytes.substr(Content, Size), /*LowerCase=*/true);
    }
  });
  return Id;
}

void readContents(const ElfFile &File, model::Binary &Into) {
  File.forEachSection([&](Elf_Scn *, const GElf_Shdr &Header) {
    if ((Header.sh_flags & SHF_ALLOC) != 0 && Header.sh_size != 0)
      Into.Sections.push_back(
          {File.nameOf(Header).str(), Header.sh_size, (Header.sh_flags & SHF_TLS) != 0});
  });
  // By address, since aliases and the two symbol tables name an object more than once.
  std::map<std::pair<bool, uint64_t>, std::pair<StringRef, uint64_t>> Found;
  File.forEachSymbol([&](const GElf_Sym &Symbol, StringRef Name) {
    int Type = GELF_ST_TYPE(Symbol.st_info);
    if ((Type == STT_OBJECT || Type == STT_TLS) && Symbol.st_size != 0 &&
        Symbol.st_shndx != SHN_UNDEF)
      Found.try_emplace({Type == STT_TLS, Symbol.st_value}, Name, Symbol.st_size);
  });
  auto IsLarger = [](const auto &A, const auto &B) { return A.Bytes > B.Bytes; };
  llvm::sort(Into.Sections, IsLarger);

  std::vector<model::StaticItem> All;
  All.reserve(Found.size());
  for (const auto &[Place, Object] : Found)
    All.push_back({Object.first.str(), Object.second, Place.first});
  llvm::sort(All, IsLarger);
  size_t Kept[2] = {};
  for (model::StaticItem &Object : All)
    if (++Kept[Object.IsThreadLocal ? 1 : 0] <= MaxObjectsOfAKind)
      Into.Objects.push_back(std::move(Object));
}

model::Binary readBinary(const model::ResidentFile &Loaded) {
  using model::BinaryState;
  model::Binary Result{Loaded.Path, Loaded.BuildId, BinaryState::Gone, {}, {}};
  auto File = llvm::expectedToOptional(RegularFile::open(Loaded.Path));
  if (!File)
    return Result;
  ElfFile Parsed(File->descriptor());
  if (elf_kind(Parsed.get()) != ELF_K_ELF || buildIdOf(Parsed) != Loaded.BuildId) {
    Result.State = BinaryState::Changed;
  } else {
    Result.State = Loaded.BuildId.empty() ? BinaryState::Unchecked : BinaryState::Same;
    readContents(Parsed, Result);
  }
  return Result;
}

} // namespace

void readStaticData(model::Profile &Whole) {
  std::set<std::pair<StringRef, StringRef>> Seen;
  for (const model::Process &Process : Whole.Processes)
    for (const model::ResidentFile &File : Process.Resident.Files)
      if (File.IsBinary && Seen.emplace(File.Path, File.BuildId).second)
        Whole.Binaries.push_back(readBinary(File));
}

} // namespace tally::reader
