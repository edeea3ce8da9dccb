// Reads a pack, and trusts nothing in it.

#include "driver/reader/merged/pack.h"

#include "driver/support/regular_file.h"
#include "driver/support/text.h"
#include "rt/format/hash.h"

#include <cstring>
#include <unistd.h>
#include <zstd.h>

namespace tally::reader {
namespace {

using llvm::StringRef;

constexpr const char *CopyAgain = "if it is a copy, copy it again; else run tally merge again";

template <typename Record> bool take(StringRef &Rest, Record &Into) {
  if (Rest.size() < sizeof(Into))
    return false;
  std::memcpy(&Into, Rest.data(), sizeof(Into));
  Rest = Rest.drop_front(sizeof(Into));
  return true;
}

} // namespace

uint64_t checksumOf(const PackEntry &Entry, StringRef Name, StringRef Stored) {
  uint64_t Sum = hashPair(hashWords(&Entry, sizeof(Entry)), hashBytes(Name));
  return Entry.Kind == EntryKind::Loss ? hashPair(Sum, hashBytes(Stored)) : Sum;
}

void swapBase(ImageWords &Words, uint64_t Base) {
  constexpr uint64_t CommonBase = uint64_t{0xc0} << 56;
  constexpr uint64_t Span = uint64_t{1} << 37; // more than the largest profile
  if (Base >= CommonBase - Span)
    return;
  for (uint64_t &Word : Words) {
    if (Word - Base < Span)
      Word += CommonBase - Base;
    else if (Word - CommonBase < Span)
      Word -= CommonBase - Base;
  }
}

llvm::Expected<std::shared_ptr<const Pack>> Pack::open(const std::string &Path) {
  auto File = llvm::expectedToOptional(RegularFile::open(Path));
  char Start[sizeof(PackMagic)] = {};
  if (!File || pread(File->descriptor(), Start, sizeof(Start), 0) < 0 ||
      std::memcmp(Start, PackMagic, sizeof(Start)) != 0)
    return nullptr;
  auto Bytes = llvm::MemoryBuffer::getOpenFile(File->descriptor(), Path, File->size(),
                                               /*RequiresNullTerminator=*/false);
  if (!Bytes)
    return fail("cannot read '" + Path + "': " + Bytes.getError().message());
  return parse(std::move(*Bytes), Path);
}

llvm::Expected<std::shared_ptr<const Pack>> Pack::parse(std::unique_ptr<llvm::MemoryBuffer> Bytes,
                                                        const std::string &Path) {
  StringRef Rest = Bytes->getBuffer();
  PackHeader Header;
  if (!take(Rest, Header) || Header.Version == 0)
    return fail("cannot read '" + Path + "': its header is truncated or damaged", CopyAgain);
  if (Header.Version > PackVersion)
    return fail("cannot read '" + Path + "': it is a merged file of format " +
                    llvm::Twine(Header.Version) + ", and this tally reads formats up to " +
                    llvm::Twine(PackVersion),
                "use the newer tally that merged it");
  auto Result = std::make_shared<Pack>();
  Result->Path = Path;
  Result->Bytes = std::move(Bytes);
  if (!Result->takeEntries(Rest, /*HasChecksums=*/Header.Version >= 2) ||
      Result->Members.size() != Header.ProfileCount)
    Result->Losses.push_back({"'" + Path + "' is truncated or damaged after " +
                                  grouped(Result->Members.size()) + " of its " +
                                  counted(Header.ProfileCount, "profile"),
                              CopyAgain});
  if (Result->Members.empty())
    return fail("cannot read '" + Path + "': it is truncated or damaged before its first profile",
                CopyAgain);

  const Content &First = Result->Members.front().Profile;
  ImageWords Words;
  if (llvm::Error Failure = Result->unpack(First, Words).takeError())
    return Failure;
  swapBase(Words, First.Entry.Base);
  Words.resize(std::min(Words.size(), DictionaryBytes / sizeof(uint64_t)));
  Result->Dictionary = Words;
  return Result;
}

bool Pack::takeEntries(StringRef Rest, bool HasChecksums) {
  PackEntry Entry;
  while (take(Rest, Entry) && Entry.NameBytes <= std::min(Rest.size(), MaxEntryText) &&
         Entry.StoredBytes <= Rest.size() - Entry.NameBytes) {
    Content Next{Entry, Rest.take_front(Entry.NameBytes),
                 Rest.substr(Entry.NameBytes, Entry.StoredBytes)};
    Rest = Rest.drop_front(Entry.NameBytes + Entry.StoredBytes);
    if (uint64_t Sum = 0;
        HasChecksums && (!take(Rest, Sum) || Sum != checksumOf(Entry, Next.Name, Next.Stored)))
      return false;
    if (isImage(Entry.Kind))
      Members.push_back({Next, std::nullopt});
    else if (Entry.Kind == EntryKind::Snapshots && !Members.empty() && Entry.Base == 0)
      Members.back().Snapshots = Next;
    else if (Entry.Kind == EntryKind::Symbols && Entry.Base == 0)
      Symbols.push_back(Next);
    else if (Entry.Kind == EntryKind::Loss)
      Losses.push_back({Next.Name.str(), Next.Stored.take_front(MaxEntryText).str()});
    else
      return Entry.Kind == EntryKind::End && Rest.empty();
  }
  return false;
}

llvm::Expected<StringRef> Pack::unpack(const Content &One, ImageWords &Room) const {
  auto Damaged = [&](const llvm::Twine &Cause) {
    return fail("cannot read '" + One.Name + "' in '" + Path + "': it is damaged (" + Cause + ")",
                CopyAgain);
  };
  uint64_t Size = One.Entry.ImageBytes;
  if (!isPlausibleSize(Size, One.Stored.size()))
    return Damaged("it claims to hold " + counted(Size, "byte"));
  size_t Words = llvm::divideCeil(Size, sizeof(uint64_t));
  if (ZSTD_getFrameContentSize(One.Stored.data(), One.Stored.size()) != Words * sizeof(uint64_t))
    return Damaged("its sizes disagree");
  Room.resize(Words);
  std::unique_ptr<ZSTD_DCtx, size_t (*)(ZSTD_DCtx *)> Context(ZSTD_createDCtx(), ZSTD_freeDCtx);
  if (!Context)
    throw std::bad_alloc();
  if (isImage(One.Entry.Kind) && &One != &Members.front().Profile)
    ZSTD_DCtx_refPrefix(Context.get(), Dictionary.data(), Dictionary.size() * sizeof(uint64_t));
  size_t Result = ZSTD_decompressDCtx(Context.get(), Room.data(), Words * sizeof(uint64_t),
                                      One.Stored.data(), One.Stored.size());
  if (ZSTD_isError(Result) != 0)
    return Damaged(ZSTD_getErrorName(Result));
  swapBase(Room, One.Entry.Base);
  return StringRef(reinterpret_cast<const char *>(Room.data()), Size);
}

} // namespace tally::reader
