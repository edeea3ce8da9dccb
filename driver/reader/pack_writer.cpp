// Compresses the profiles on all cores, each against the first.

#include "driver/reader/pack_writer.h"

#include "driver/reader/decode/about_reader.h"
#include "driver/reader/samples/saved.h"
#include "driver/support/parallel.h"
#include "driver/support/progress.h"

#include <cstring>
#include <zstd.h>

namespace tally::reader {
namespace {

using llvm::StringRef;

constexpr int Level = 3;

template <typename Record> StringRef bytesOf(const Record &Value) {
  return {reinterpret_cast<const char *>(&Value), sizeof(Value)};
}

std::string entryOf(PackEntry Entry, StringRef Name, StringRef Stored) {
  Name = Name.take_back(MaxEntryText);
  Entry.NameBytes = Name.size();
  Entry.StoredBytes = Stored.size();
  uint64_t Checksum = checksumOf(Entry, Name, Stored);
  return (bytesOf(Entry) + Name + Stored + bytesOf(Checksum)).str();
}

struct Copy {
  PackEntry Entry = {};
  ImageWords Words;
};

Copy copyOf(StringRef Bytes, EntryKind Kind, uint64_t Base) {
  Copy Result{{Kind, 0, 0, Bytes.size(), Base},
              ImageWords(llvm::divideCeil(Bytes.size(), sizeof(uint64_t)))};
  llvm::copy(Bytes, reinterpret_cast<char *>(Result.Words.data()));
  if (isImage(Kind))
    eraseSecrets(Result.Words.data(), Bytes.size());
  swapBase(Result.Words, Base);
  return Result;
}

llvm::Expected<Copy> copyOf(const Source &One, SymbolSaver &Symbols) {
  Copy Result;
  llvm::Error Failure = withImage(One, [&](const Image &Records, bool IsLive) {
    // A process that did not exit leaves its file far longer than its records.
    size_t Size =
        std::clamp<uint64_t>(Records.header().FileBytes, sizeof(layout::Header), Records.size());
    Result = copyOf({reinterpret_cast<const char *>(&Records.header()), Size},
                    IsLive ? EntryKind::RunningProfile : EntryKind::Profile, Records.header().Base);
    Symbols.add(Records);
  });
  if (Failure)
    return Failure;
  return Result;
}

llvm::Error compress(const Copy &Plain, StringRef Name, const ZSTD_CDict *Dictionary,
                     std::string &Into) {
  std::unique_ptr<ZSTD_CCtx, size_t (*)(ZSTD_CCtx *)> Context(ZSTD_createCCtx(), ZSTD_freeCCtx);
  if (!Context)
    throw std::bad_alloc();
  ZSTD_CCtx_setParameter(Context.get(), ZSTD_c_compressionLevel, Level);
  ZSTD_CCtx_setParameter(Context.get(), ZSTD_c_checksumFlag, 1);
  ZSTD_CCtx_refCDict(Context.get(), Dictionary);
  size_t Size = Plain.Words.size() * sizeof(uint64_t);
  llvm::SmallVector<char, 0> Room;
  Room.resize_for_overwrite(ZSTD_compressBound(Size));
  size_t Stored = ZSTD_compress2(Context.get(), Room.data(), Room.size(), Plain.Words.data(), Size);
  if (ZSTD_isError(Stored) != 0)
    return fail("cannot compress '" + Name + "': " + ZSTD_getErrorName(Stored));
  if (!isPlausibleSize(Size, Stored))
    return fail("cannot merge '" + Name + "': it is huge and nearly empty", "leave it out");
  Into += entryOf(Plain.Entry, Name, {Room.data(), Stored});
  return llvm::Error::success();
}

/// The entry of a profile, and that of its snapshots, which may be empty.
llvm::Expected<std::string> entriesOf(const Source &One, const Copy &Profile,
                                      const ZSTD_CDict *Dictionary) {
  std::string Bytes;
  if (llvm::Error Failure = compress(Profile, One.From.Path, Dictionary, Bytes))
    return Failure;
  llvm::Expected<std::unique_ptr<llvm::MemoryBuffer>> Snapshots = snapshotsOf(One);
  if (!Snapshots)
    return Snapshots.takeError();
  if (*Snapshots)
    if (llvm::Error Failure = compress(copyOf((*Snapshots)->getBuffer(), EntryKind::Snapshots, 0),
                                       One.From.Path, nullptr, Bytes))
      return Failure;
  return Bytes;
}

struct Packed {
  std::string Bytes;
  std::optional<Problem> Failure;
};

Packed pack(const Source &One, const ZSTD_CDict *Dictionary, SymbolSaver &Symbols) {
  llvm::Expected<Copy> Profile = copyOf(One, Symbols);
  llvm::Expected<std::string> Bytes =
      Profile ? entriesOf(One, *Profile, Dictionary) : Profile.takeError();
  return Bytes ? Packed{std::move(*Bytes), {}} : Packed{"", takeProblem(Bytes.takeError())};
}

} // namespace

llvm::Error writePack(const Listing &Run, llvm::raw_ostream &Out) {
  PackHeader Header{{}, PackVersion, static_cast<uint32_t>(Run.Sources.size())};
  std::memcpy(Header.Magic, PackMagic, sizeof(PackMagic));
  Out << bytesOf(Header);
  for (const Problem &Loss : Run.Losses)
    Out << entryOf({EntryKind::Loss, 0, 0, 0, 0}, Loss.What, Loss.Advice);

  SymbolSaver Symbols(Run.Sources);
  // It is copied only once, since a running process changes it.
  llvm::Expected<Copy> First = copyOf(Run.Sources.front(), Symbols);
  llvm::Expected<std::string> Bytes =
      First ? entriesOf(Run.Sources.front(), *First, nullptr) : First.takeError();
  if (!Bytes)
    return Bytes.takeError();
  Out << *Bytes;
  std::unique_ptr<ZSTD_CDict, size_t (*)(ZSTD_CDict *)> Dictionary(
      ZSTD_createCDict(First->Words.data(),
                       std::min(First->Words.size() * sizeof(uint64_t), DictionaryBytes), Level),
      ZSTD_freeCDict);

  Progress Bar("Merging profiles", Run.Sources.size());
  for (auto Rest = llvm::ArrayRef(Run.Sources).drop_front(); !Rest.empty();) {
    llvm::ArrayRef<Source> Batch = Rest.take_front(batchSize(Rest));
    Rest = Rest.drop_front(Batch.size());
    for (const Packed &Result : mapInParallel(
             Batch, [&](const Source &One) { return pack(One, Dictionary.get(), Symbols); })) {
      if (Result.Failure)
        return fail(Result.Failure->What, Result.Failure->Advice);
      Out << Result.Bytes;
    }
    Bar.advance(Batch.size());
  }
  for (const auto &[Path, Text] : Symbols.save()) {
    std::string Entry;
    if (llvm::Error Failure = compress(copyOf(Text, EntryKind::Symbols, 0), Path, nullptr, Entry))
      return Failure;
    Out << Entry;
  }
  // Nothing follows, so that a file that is cut between two entries shows it.
  Out << entryOf({EntryKind::End, 0, 0, 0, 0}, "", "");
  return llvm::Error::success();
}

} // namespace tally::reader
