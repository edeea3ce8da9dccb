// See elf_files.h.

#include "driver/symbols/elf_files.h"

#include "rt/format/samples.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CRC.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <sys/auxv.h>

using namespace llvm;

namespace tally::symbols {
namespace {

std::unique_ptr<ElfFile> parse(std::unique_ptr<MemoryBuffer> Contents) {
  if (!Contents->getBuffer().starts_with("\177ELF\2\1"))
    return nullptr;
  auto Object = object::ELFObjectFile<Elf>::create(*Contents);
  if (!Object) {
    consumeError(Object.takeError());
    return nullptr;
  }
  auto File = std::make_unique<ElfFile>();
  File->Contents = std::move(Contents);
  File->Object = std::make_unique<object::ELFObjectFile<Elf>>(std::move(*Object));
  return File;
}

/// A path from a profile could name a pipe or a device, which is never opened.
std::unique_ptr<ElfFile> openFile(const Twine &Path) {
  sys::fs::file_status Status;
  if (sys::fs::status(Path, Status) || !sys::fs::is_regular_file(Status))
    return nullptr;
  auto Contents = MemoryBuffer::getFile(Path, /*IsText=*/false, /*RequiresNullTerminator=*/false);
  std::unique_ptr<ElfFile> File = Contents ? parse(std::move(*Contents)) : nullptr;
  if (File)
    File->ModifiedNs = Status.getLastModificationTime().time_since_epoch().count();
  return File;
}

/// The kernel maps all of its object's file, which ends with the table of sections.
std::unique_ptr<ElfFile> openOwnVdso() {
  const auto *Header = reinterpret_cast<const Elf::Ehdr *>(getauxval(AT_SYSINFO_EHDR));
  if (!Header)
    return nullptr;
  const size_t Size = Header->e_shoff + (size_t{Header->e_shnum} * Header->e_shentsize);
  return parse(MemoryBuffer::getMemBufferCopy({reinterpret_cast<const char *>(Header), Size}));
}

/// Headers are those of sections or of segments.
template <typename Header> std::string buildIdIn(const ElfFile &File, const Header &Notes) {
  std::string Id;
  Error Failure = Error::success();
  // Unlike the note's own accessor, this is the same in every LLVM. The owner takes four bytes.
  for (auto Next = File.elf().notes_begin(Notes, Failure); Next != File.elf().notes_end(); ++Next) {
    const Elf::Note Note = *Next;
    if (Note.getType() != NT_GNU_BUILD_ID || Note.getName() != "GNU")
      continue;
    const char *Owner = Note.getName().data();
    const auto *Sizes = reinterpret_cast<const Elf::Nhdr *>(Owner) - 1;
    Id = toHex(StringRef(Owner + 4, Sizes->n_descsz), /*LowerCase=*/true);
  }
  consumeError(std::move(Failure));
  return Id;
}

std::string buildIdOf(const ElfFile &File) {
  std::string Id;
  for (const Elf::Shdr &Section : File.sections())
    if (Id.empty() && Section.sh_type == SHT_NOTE)
      Id = buildIdIn(File, Section);
  for (const Elf::Phdr &Segment : orEmpty(File.elf().program_headers()))
    if (Id.empty() && Segment.p_type == PT_NOTE)
      Id = buildIdIn(File, Segment);
  // The runtime keeps no more than this.
  return Id.substr(0, 2 * layout::MostBuildIdBytes);
}

std::unique_ptr<ElfFile> followDebugLink(const BinaryId &Binary, const ElfFile &Main,
                                         StringRef DebugFolder) {
  const Elf::Shdr *Section = Main.section(".gnu_debuglink");
  const StringRef Link =
      Section ? toStringRef(orEmpty(Main.elf().getSectionContents(*Section))) : "";
  if (Link.size() < 2 * sizeof(uint32_t))
    return nullptr;
  const StringRef Name = Link.split('\0').first;
  const uint32_t Checksum = support::endian::read32le(Link.end() - sizeof(uint32_t));
  const std::string Folder = sys::path::parent_path(Binary.Path).str();
  for (const std::string &Place : {Folder, Folder + "/.debug", DebugFolder.str() + Folder}) {
    std::unique_ptr<ElfFile> File = openFile(Place + "/" + Name);
    if (!File || Place + "/" + Name.str() == Binary.Path)
      continue;
    if (Binary.BuildId.empty()
            ? crc32(arrayRefFromStringRef(File->Contents->getBuffer())) == Checksum
            : buildIdOf(*File) == Binary.BuildId)
      return File;
  }
  return nullptr;
}

} // namespace

const Elf::Shdr *ElfFile::section(StringRef Name) const {
  for (const Elf::Shdr &Section : sections())
    if (Section.sh_type != SHT_NOBITS && nameOf(Section) == Name)
      return &Section;
  return nullptr;
}

std::unique_ptr<ElfFile> openBinary(const BinaryId &Binary, BinaryState &State) {
  const bool IsVdso = Binary.Path == layout::VdsoPath;
  std::unique_ptr<ElfFile> File = IsVdso ? openOwnVdso() : openFile(Binary.Path);
  if (!File) {
    const bool IsGone = IsVdso || sys::fs::access(Binary.Path, sys::fs::AccessMode::Exist) ==
                                      std::errc::no_such_file_or_directory;
    State = IsGone ? BinaryState::Missing : BinaryState::Unreadable;
    return nullptr;
  }
  const bool IsSame = Binary.BuildId.empty() ? File->Contents->getBufferSize() == Binary.FileSize &&
                                                   File->ModifiedNs == Binary.ModifiedNs
                                             : buildIdOf(*File) == Binary.BuildId;
  State = IsSame ? BinaryState::Found : BinaryState::Changed;
  return IsSame ? std::move(File) : nullptr;
}

std::unique_ptr<ElfFile> openDebugFile(const BinaryId &Binary, const ElfFile *Main,
                                       StringRef DebugFolder) {
  if (const StringRef Id = Binary.BuildId; Id.size() > 2 && all_of(Id, isHexDigit)) {
    std::unique_ptr<ElfFile> File = openFile(DebugFolder + "/.build-id/" + Id.take_front(2) + "/" +
                                             Id.drop_front(2) + ".debug");
    if (File && buildIdOf(*File) == Id)
      return File;
  }
  return Main ? followDebugLink(Binary, *Main, DebugFolder) : nullptr;
}

} // namespace tally::symbols
