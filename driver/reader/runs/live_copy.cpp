// See live_copy.h.

#include "driver/reader/runs/live_copy.h"

#include "driver/support/text.h"
#include "rt/format/list_walk.h"
#include "rt/format/live_copy.h"

#include <algorithm>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

namespace tally::reader {
namespace {

using Region = llvm::sys::fs::mapped_file_region;

const layout::LiveCopy *recordIn(const Image &Records) {
  return ListWalk(Records).findSection<layout::LiveCopy>(Records.header().Sections);
}

/// The flag is cleared last, so that the copy still counts if this is cut short.
bool save(const Image &Copy, const layout::LiveCopy &Record, const std::string &Path) {
  int File = open(Path.c_str(), O_WRONLY | O_CLOEXEC);
  if (File < 0)
    return false;
  llvm::raw_fd_ostream Out(File, /*shouldClose=*/true);
  if (struct stat Status;
      fstat(File, &Status) != 0 || Status.st_dev != Record.Device || Status.st_ino != Record.Inode)
    return false;
  Out.write(reinterpret_cast<const char *>(&Copy.header()),
            std::min<uint64_t>(Copy.header().FileBytes, Copy.size()));
  Out.flush();
  if (!Out.has_error()) {
    Out.seek(Copy.offsetOf(&Record.FileIsBehind));
    Out.write_zeros(sizeof(Record.FileIsBehind));
  }
  Out.close();
  bool IsSaved = !Out.has_error();
  Out.clear_error();
  return IsSaved;
}

} // namespace

bool isBehind(const Image &Records) {
  const layout::LiveCopy *Record = recordIn(Records);
  return Record && Record->FileIsBehind != 0;
}

Region takeLiveCopy(const std::string &Path, const RegularFile &File, const Image &Records) {
  std::string Name = textFrom([&](auto &Out) { layout::writeLiveCopyPath(Out, Records.header()); });
  auto Copy = llvm::expectedToOptional(RegularFile::open(Name));
  struct stat OfCopy;
  struct stat OfFile;
  layout::Header Head;
  if (!Copy || fstat(Copy->descriptor(), &OfCopy) != 0 || fstat(File.descriptor(), &OfFile) != 0 ||
      OfCopy.st_uid != OfFile.st_uid ||
      pread(Copy->descriptor(), &Head, sizeof(Head), 0) != sizeof(Head) ||
      Head.StartUnixNs != Records.header().StartUnixNs)
    return {};
  // Like a file on disk, the mapping has room for what a running process adds while it is read.
  constexpr uint64_t Slack = uint64_t{512} << 10;
  uint64_t Size = std::min(Copy->size(), (2 * std::min(Head.FileBytes, Copy->size())) + Slack);
  std::error_code Failure;
  Region Mapping(Copy->descriptor(), Region::readonly, Size, 0, Failure);
  if (Failure)
    return {};
  Image Newer(Mapping.const_data(), Size);
  const layout::LiveCopy *Record = recordIn(Newer);
  if (Record && flock(Copy->descriptor(), LOCK_SH | LOCK_NB) == 0 && save(Newer, *Record, Path))
    unlink(Name.c_str());
  return Mapping;
}

} // namespace tally::reader
