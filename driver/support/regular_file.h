// Opens a file whose name cannot be trusted: a FIFO or a device must not stall the reader.

#ifndef TALLY_DRIVER_SUPPORT_REGULAR_FILE_H
#define TALLY_DRIVER_SUPPORT_REGULAR_FILE_H

#include "llvm/Support/Error.h"
#include "llvm/Support/FileSystem.h"

namespace tally {

class RegularFile {
public:
  /// An error holds only the cause, such as "it is a folder".
  static llvm::Expected<RegularFile> open(const std::string &Path);

  RegularFile(RegularFile &&Other) noexcept
      : Descriptor(std::exchange(Other.Descriptor, -1)), Status(Other.Status) {}
  RegularFile(const RegularFile &) = delete;
  RegularFile &operator=(const RegularFile &) = delete;
  RegularFile &operator=(RegularFile &&) = delete;
  ~RegularFile();

  int descriptor() const { return Descriptor; }
  uint64_t size() const { return Status.getSize(); }
  llvm::sys::fs::UniqueID identity() const { return Status.getUniqueID(); }

private:
  RegularFile() = default;

  int Descriptor = -1;
  llvm::sys::fs::file_status Status;
};

} // namespace tally

#endif
