// Tells profiles from other files, and running processes from dead ones.

#include "driver/reader/runs/profile_file.h"

#include "driver/reader/runs/live_copy.h"
#include "driver/support/problem.h"
#include "driver/support/text.h"
#include "rt/format/hash.h"

#include "llvm/ADT/SmallVector.h"
#include "llvm/Support/MemoryBuffer.h"

#include <cstring>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <unistd.h>

namespace tally::reader {
namespace {

using llvm::StringRef;
using llvm::Twine;

llvm::Error cannotRead(StringRef Path, const Twine &Cause, const Twine &Advice = "") {
  return fail("cannot read '" + Path + "': " + Cause, Advice);
}

std::string contentsOf(const Twine &Path) {
  auto Buffer = llvm::MemoryBuffer::getFileAsStream(Path);
  return Buffer ? (*Buffer)->getBuffer().trim().str() : "";
}

bool isFromHere(const layout::Header &Header) {
  return Header.BootHash == hashBytes(contentsOf("/proc/sys/kernel/random/boot_id"));
}

bool isRunningHere(const layout::Header &Header) {
  if (!isFromHere(Header))
    return false;
  layout::ProcessId Id = Header.Lineage[0];
  std::string Status = contentsOf("/proc/" + Twine(Id.Pid) + "/stat");
  // The second field is a name in parentheses, and may hold anything.
  llvm::SmallVector<StringRef> Fields;
  StringRef(Status).rsplit(") ").second.split(Fields, ' ');
  constexpr size_t State = 0;
  constexpr size_t StartTime = 19;
  return Fields.size() > StartTime && Fields[State] != "Z" &&
         Fields[StartTime] == std::to_string(Id.StartTime);
}

} // namespace

llvm::Expected<Image> checkHeader(StringRef Bytes, StringRef Path) {
  StringRef Magic(layout::Magic, sizeof(layout::Magic));
  StringRef Start = Bytes.take_front(Magic.size());
  if (Bytes.empty())
    return cannotRead(Path, "it is empty",
                      "its process may have been killed while starting, or the disk was full");
  if (Start.count('\0') == Start.size())
    return cannotRead(Path, "it has no header yet",
                      "its process was killed while starting, or is starting now");
  if (Start != Magic.take_front(Start.size()))
    return cannotRead(Path, "it is not a Tally profile",
                      "a program built with tally-cc or tally-c++ writes *.tally files into the "
                      "folder TALLY_OUTPUT (default tally.out)");

  layout::Header Header = {};
  std::memcpy(&Header, Bytes.data(), std::min(Bytes.size(), sizeof(Header)));
  if (Header.Version > layout::FormatVersion)
    return cannotRead(Path,
                      "it uses format " + Twine(Header.Version) +
                          ", and this tally reads formats up to " + Twine(layout::FormatVersion),
                      "use the newer tally that built the program, or rebuild it with this one");
  if (Bytes.size() < sizeof(Header))
    return cannotRead(Path,
                      "it is truncated within its header, at " + counted(Bytes.size(), "byte"),
                      "if it is a copy, copy it again");
  if (Header.Version == 0 ||
      std::memcmp(&Header.Sizes, &layout::CurrentSizes, sizeof(Header.Sizes)) != 0)
    return cannotRead(Path, "its header is damaged", "run the program again");
  return Image(Bytes.data(), Bytes.size());
}

llvm::Error recordEnding(const std::string &Path, int32_t Signal) {
  using layout::Ending;
  int File = open(Path.c_str(), O_RDWR | O_CLOEXEC);
  layout::Header Header = {};
  bool IsSound = File >= 0 && pread(File, &Header, sizeof(Header), 0) == sizeof(Header);
  Ending Ended = Signal != 0                       ? Ending::Signal
                 : Header.Ended == Ending::Unknown ? Ending::ExitAtOnce
                                                   : Header.Ended;
  IsSound = IsSound &&
            pwrite(File, &Signal, sizeof(Signal), offsetof(layout::Header, Signal)) >= 0 &&
            pwrite(File, &Ended, sizeof(Ended), offsetof(layout::Header, Ended)) >= 0;
  int Cause = errno;
  if (File >= 0)
    close(File);
  if (!IsSound)
    return fail("cannot record the ending in '" + Path + "': " + std::strerror(Cause));
  return llvm::Error::success();
}

llvm::Expected<ProfileFile> ProfileFile::open(const std::string &Path) {
  llvm::Expected<RegularFile> File = RegularFile::open(Path);
  if (!File)
    return cannotRead(Path, takeProblem(File.takeError()).What);

  using Region = llvm::sys::fs::mapped_file_region;
  Region Mapping;
  StringRef Bytes;
  if (File->size() != 0) {
    std::error_code Failure;
    Mapping = Region(File->descriptor(), Region::readonly, File->size(), 0, Failure);
    if (Failure)
      return cannotRead(Path, Failure.message());
    // Choosing among thousands of files must not read each of them whole.
    madvise(const_cast<char *>(Mapping.const_data()), Mapping.size(), MADV_RANDOM);
    Bytes = StringRef(Mapping.const_data(), Mapping.size());
  }
  llvm::Expected<Image> Records = checkHeader(Bytes, Path);
  if (!Records)
    return Records.takeError();
  if (Region Copy = takeLiveCopy(Path, *File, *Records)) {
    Image Newer(Copy.const_data(), Copy.size());
    return ProfileFile(std::move(*File), std::move(Copy), Newer, /*IsLiveCopy=*/true);
  }
  return ProfileFile(std::move(*File), std::move(Mapping), *Records, /*IsLiveCopy=*/false);
}

Image ProfileFile::load(llvm::SmallVectorImpl<uint64_t> &Room) const {
  constexpr size_t LargestCopy = size_t{8} << 20;
  size_t Size =
      std::clamp<uint64_t>(Records.header().FileBytes, sizeof(layout::Header), Records.size());
  // A copy of a file that is changing need not be consistent.
  if (Size <= LargestCopy && !IsLiveCopy && !isLive()) {
    Room.resize_for_overwrite(llvm::divideCeil(Size, sizeof(uint64_t)));
    if (pread(File.descriptor(), Room.data(), Size, 0) == static_cast<ssize_t>(Size))
      return {Room.data(), Size};
  }
  madvise(const_cast<char *>(Mapping.const_data()), Mapping.size(), MADV_NORMAL);
  return Records;
}

bool ProfileFile::lacksLiveCopy() const { return !IsLiveCopy && isBehind(Records); }

bool ProfileFile::hasSurelyEnded() const {
  const layout::Header &Header = Records.header();
  return !isLive() &&
         (Header.Ended == layout::Ending::Exit || Header.Ended == layout::Ending::Signal ||
          isFromHere(Header) ||
          Records.text(Header.Host) == std::string_view(contentsOf("/proc/sys/kernel/hostname")));
}

bool ProfileFile::isLive() const {
  if ((Records.header().Flags & layout::HoldsLock) == 0)
    return isRunningHere(Records.header());
  if (flock(File.descriptor(), LOCK_SH | LOCK_NB) != 0)
    return errno == EWOULDBLOCK || isRunningHere(Records.header());
  flock(File.descriptor(), LOCK_UN);
  return false;
}

} // namespace tally::reader
