// The file that `tally merge` writes: the images of many profiles, whole and compressed. It knows
// nothing of their records, so it keeps any section. The names and lines of sampled code go with
// them. docs/format.md describes it.

#ifndef TALLY_DRIVER_READER_MERGED_PACK_H
#define TALLY_DRIVER_READER_MERGED_PACK_H

#include "driver/support/problem.h"

#include "llvm/Support/MemoryBuffer.h"

#include <memory>
#include <optional>
#include <vector>

namespace tally::reader {

constexpr char PackMagic[8] = {'\x89', 'T', 'A', 'L', 'L', 'Y', 'M', '\n'};
constexpr uint32_t PackVersion = 3;

struct PackHeader {
  char Magic[8];
  uint32_t Version;
  uint32_t ProfileCount;
};

enum class EntryKind : uint32_t { Profile = 1, RunningProfile, Snapshots, Loss, End, Symbols };

/// Whether it holds a profile, which is compressed against the first.
constexpr bool isImage(EntryKind Kind) {
  return Kind == EntryKind::Profile || Kind == EntryKind::RunningProfile;
}

/// The name follows it, then the stored bytes, and from version 2 their checksumOf(). For a loss,
/// the name and the bytes are its cause and its advice.
struct PackEntry {
  EntryKind Kind;
  uint32_t NameBytes;
  uint64_t StoredBytes;
  uint64_t ImageBytes;
  uint64_t Base; // see swapBase()
};
static_assert(sizeof(PackHeader) == 16 && sizeof(PackEntry) == 32);

/// Covers all of an entry but a compressed frame, which has a checksum of its own.
uint64_t checksumOf(const PackEntry &Entry, llvm::StringRef Name, llvm::StringRef Stored);

constexpr size_t MaxEntryText = 8192;
/// How much of the first image is the dictionary of all others.
constexpr size_t DictionaryBytes = size_t{4} << 20;

/// A few bytes must not be able to claim all of the reader's memory.
constexpr bool isPlausibleSize(uint64_t ImageBytes, uint64_t StoredBytes) {
  return ImageBytes <= uint64_t{128} << 20 || ImageBytes / 1000 <= StoredBytes;
}

/// The bytes of an image, aligned.
using ImageWords = std::vector<uint64_t>;
/// Makes an image's pointers the same wherever it was mapped, so that ranks compress against each
/// other. Doing it twice changes nothing, whatever the words are.
void swapBase(ImageWords &Words, uint64_t Base);

class Pack {
public:
  struct Content {
    PackEntry Entry;
    llvm::StringRef Name; // the path that the profile had
    llvm::StringRef Stored;
  };
  struct Member {
    Content Profile;
    std::optional<Content> Snapshots;
  };

  /// Null if the file is no pack.
  static llvm::Expected<std::shared_ptr<const Pack>> open(const std::string &Path);
  static llvm::Expected<std::shared_ptr<const Pack>>
  parse(std::unique_ptr<llvm::MemoryBuffer> Bytes, const std::string &Path);

  llvm::ArrayRef<Member> members() const { return Members; }
  /// For each binary that samples met, what symbols::saveSymbols() wrote of it.
  llvm::ArrayRef<Content> symbols() const { return Symbols; }
  /// What was missing when it was made, and what has gone since.
  llvm::ArrayRef<Problem> losses() const { return Losses; }
  /// The bytes, which live in Room. Any thread may call it.
  llvm::Expected<llvm::StringRef> unpack(const Content &One, ImageWords &Room) const;

private:
  /// Whether Rest was whole entries up to the end.
  bool takeEntries(llvm::StringRef Rest, bool HasChecksums);

  std::string Path;
  std::unique_ptr<llvm::MemoryBuffer> Bytes;
  std::vector<Member> Members;
  std::vector<Content> Symbols;
  std::vector<Problem> Losses;
  ImageWords Dictionary;
};

} // namespace tally::reader

#endif
