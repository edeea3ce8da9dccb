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

layout::LiveCopyOwner ownerIn(const Image &Records, uid_t OfFile) {
  const auto *Record = ListWalk(Records).findSection<layout::LiveCopy>(
      Records.header().Sections, sizeof(layout::LiveCopyOwner));
  return Record ? *reinterpret_cast<const layout::LiveCopyOwner *>(Record + 1)
                : layout::LiveCopyOwner{OfFile, 0};
}

/// The flag is cleared last, so that the copy still counts if this is cut short.
bool save(int Source, const Image &Copy, const layout::LiveCopy &Record, const std::string &Path) {
  int File = open(Path.c_str(), O_WRONLY | O_CLOEXEC);
  if (File < 0)
    return false;
  llvm::raw_fd_ostream Out(File, /*shouldClose=*/true);
  if (struct stat Status;
      fstat(File, &Status) != 0 || Status.st_dev != Record.Device || Status.st_ino != Record.Inode)
    return false;
  // The holes that a forked child's profile has stay holes.
  auto Size = static_cast<off_t>(std::min<uint64_t>(Copy.header().FileBytes, Copy.size()));
  for (off_t At = 0, End = 0; (At = lseek(Source, End, SEEK_DATA)) >= 0 && At < Size;) {
    End = std::clamp(lseek(Source, At, SEEK_HOLE), At + 1, Size);
    Out.seek(At);
    Out.write(reinterpret_cast<const char *>(&Copy.header()) + At, End - At);
  }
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
  struct stat OfFile;
  const layout::LiveCopy *Own = recordIn(Records);
  if (!Own || fstat(File.descriptor(), &OfFile) != 0)
    return {};
  layout::LiveCopyOwner Owner = ownerIn(Records, OfFile.st_uid);
  std::string Name = textFrom([&](auto &Out) {
    Out << (Owner.IsInHeldFolder != 0 ? layout::HeldCopiesFolder : layout::LiveCopyFolder) << '/';
    layout::writeLiveCopyName(Out, Records.header());
  });
  auto Copy = llvm::expectedToOptional(RegularFile::open(Name));
  struct stat OfCopy;
  if (!Copy || fstat(Copy->descriptor(), &OfCopy) != 0 || OfCopy.st_uid != Owner.User)
    return {};
  // A process that has just gone back to its file no longer locks the copy, but it locks the file.
  bool HasEnded = flock(File.descriptor(), LOCK_SH | LOCK_NB) == 0;
  if (Own->FileIsBehind == 0) {
    // It was killed in the middle of a move. A duplicate of the file may be from before one.
    if (HasEnded && Own->Device == OfFile.st_dev && Own->Inode == OfFile.st_ino)
      unlink(Name.c_str());
    return {};
  }
  layout::Header Head;
  if (pread(Copy->descriptor(), &Head, sizeof(Head), 0) != sizeof(Head) ||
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
  // Only one saves it, since another's writes would mark the file as behind again.
  if (const layout::LiveCopy *Record = recordIn(Newer);
      Record && HasEnded && flock(Copy->descriptor(), LOCK_EX | LOCK_NB) == 0 &&
      Own->FileIsBehind != 0 && save(Copy->descriptor(), Newer, *Record, Path))
    unlink(Name.c_str());
  return Mapping;
}

} // namespace tally::reader
