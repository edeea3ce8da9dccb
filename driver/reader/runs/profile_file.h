// A profile on disk: mapped, with its header checked, and nothing else touched.

#ifndef TALLY_DRIVER_READER_RUNS_PROFILE_FILE_H
#define TALLY_DRIVER_READER_RUNS_PROFILE_FILE_H

#include "driver/support/regular_file.h"
#include "rt/format/image.h"

namespace tally::reader {

/// The image of a profile's 8-byte aligned bytes, or why they cannot be read at all.
llvm::Expected<Image> checkHeader(llvm::StringRef Bytes, llvm::StringRef Path);

/// Notes in a dead process's profile how it ended, which its parent knows best. Signal is 0 if it
/// exited.
llvm::Error recordEnding(const std::string &Path, int32_t Signal);

class ProfileFile {
public:
  static llvm::Expected<ProfileFile> open(const std::string &Path);

  const Image &image() const { return Records; }
  llvm::sys::fs::UniqueID identity() const { return File.identity(); }
  /// Whether the process that made it is still writing to it.
  bool isLive() const;
  /// Whether its later records were in a live copy, which is gone or on another machine.
  bool lacksLiveCopy() const;
  /// Stricter than !isLive(), since locks need not reach a process on another machine.
  bool hasSurelyEnded() const;
  /// The image of all its records, for a reader that will visit them all. A small file is copied
  /// into Room by one read, which is quicker than page faults, above all over a network.
  Image load(llvm::SmallVectorImpl<uint64_t> &Room) const;

private:
  ProfileFile(RegularFile File, llvm::sys::fs::mapped_file_region Mapping, const Image &Records,
              bool IsLiveCopy)
      : File(std::move(File)), Mapping(std::move(Mapping)), Records(Records),
        IsLiveCopy(IsLiveCopy) {}

  RegularFile File;
  llvm::sys::fs::mapped_file_region Mapping;
  Image Records;
  bool IsLiveCopy; // Mapping is of that, and not of File
};

} // namespace tally::reader

#endif
