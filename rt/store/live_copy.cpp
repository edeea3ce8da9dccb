// See live_copy.h.

#include "rt/store/live_copy.h"

#include "rt/format/live_copy.h"
#include "rt/os/descriptors.h"
#include "rt/store/mapping_move.h"
#include "rt/store/profile_file.h"
#include "rt/store/sections.h"

#include <fcntl.h>
#include <linux/magic.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/statfs.h>

namespace tally::rt {
namespace {

using namespace layout;

/// Made for the first move, and used for all.
LiveCopy *TheRecord;
bool HasCopy;
bool IsInHeldFolder;
bool IsEnding;
FileId CopyId;
/// A move takes it after the mapping's lock. Saving takes it alone, since the profile must be able
/// to grow while a slow disk is written.
uint32_t CopyLock;

uint64_t offsetOfFlag() {
  return reinterpret_cast<uintptr_t>(&TheRecord->FileIsBehind) - TheHeader->Base;
}

/// The copy's name, and the folder that it is to be looked up in.
struct CopyPlace {
  CopyPlace() : Held(IsInHeldFolder ? openHeldCopyFolder() : -EBADF) {
    if (!IsInHeldFolder)
      Name << LiveCopyFolder << '/';
    writeLiveCopyName(Name, *TheHeader);
  }
  long folder() const { return IsInHeldFolder ? Held.Number : AT_FDCWD; }
  void remove() const { sys(SYS_unlinkat, folder(), Name.chars(), 0); }

  Descriptor Held;
  Buffer<96> Name;
};

bool addRecord() {
  std::string_view Path = profilePath();
  uint64_t Size = sizeof(LiveCopy) + sizeof(LiveCopyOwner);
  auto *New = static_cast<char *>(reserve(Size + sizeof(Text) + Path.size() + 1, true));
  if (!New)
    return false;
  auto *Name = reinterpret_cast<Text *>(New + Size);
  Name->Size = Path.size();
  copyBytes(Name + 1, Path.data(), Path.size());
  TheRecord = reinterpret_cast<LiveCopy *>(New);
  TheRecord->Path = Name;
  addSection(TheHeader->Sections, *TheRecord, Size);
  return true;
}

/// Whoever can write to the copy can write to the process's memory. So outside the held folder,
/// where other processes of its user reach it, it must be no more open than the file is.
bool describeFile(long File) {
  struct stat Status;
  auto User = static_cast<uid_t>(sys(SYS_geteuid));
  if (sys(SYS_fstat, File, &Status) != 0 || Status.st_nlink == 0 ||
      (!IsInHeldFolder && Status.st_uid != User) || !isOnOwnDisk(File))
    return false;
  TheRecord->Device = Status.st_dev;
  TheRecord->Inode = Status.st_ino;
  *reinterpret_cast<LiveCopyOwner *>(TheRecord + 1) = {User, IsInHeldFolder};
  return true;
}

/// Most of /dev/shm is left to the program and to others.
bool hasRoomFor(long Copy, uint64_t Size) {
  constexpr uint64_t MostOfWhatIsFree = 4;
  struct statfs Disk;
  return sys(SYS_fstatfs, Copy, &Disk) == 0 && static_cast<uint32_t>(Disk.f_type) == TMPFS_MAGIC &&
         Size <= Disk.f_bavail * static_cast<uint64_t>(Disk.f_bsize) / MostOfWhatIsFree;
}

/// A reader believes no copy that has another owner than the record says.
bool hasRecordedOwner(long Copy) {
  struct stat Status;
  return sys(SYS_fstat, Copy, &Status) == 0 &&
         Status.st_uid == reinterpret_cast<LiveCopyOwner *>(TheRecord + 1)->User;
}

} // namespace

bool moveToLiveCopy() {
  // It is sparse, and so long that it never needs to be found again and lengthened.
  uint64_t Length = roundUp((4 * TheHeader->MemoryLimit) + (uint64_t{4} << 30), LargestPageSize);
  if (Length > fileSizeLimit() || (load(TheHeader->Flags) & HoldsLock) == 0 ||
      (!TheRecord && !addRecord()))
    return false;
  HeldMapping Held;
  Locked Guard(CopyLock);
  if (!Held.isHeld() || HasCopy || IsEnding)
    return false;
  IsInHeldFolder = Descriptor(openHeldCopyFolder()).Number >= 0;
  Descriptor File(reopenProfileFile(fileMapping()));
  if (!describeFile(File.Number))
    return false;
  CopyPlace Place;
  Descriptor Copy(sys(SYS_openat, Place.folder(), Place.Name.chars(),
                      O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0600));
  if (Copy.Number < 0)
    return false;
  CopyId = idOf(Copy.Number);
  // The mapping keeps the lock, by which others tell that the process lives.
  bool HasMoved = sys(SYS_flock, Copy.Number, LOCK_EX | LOCK_NB) == 0 &&
                  hasRecordedOwner(Copy.Number) &&
                  hasRoomFor(Copy.Number, TheHeader->ReservedBytes) &&
                  sys(SYS_ftruncate, Copy.Number, Length) == 0 &&
                  moveToCopy(Held, Copy.Number, File.Number, offsetOfFlag());
  if (!HasMoved)
    Place.remove();
  store(HasCopy, HasMoved);
  return HasMoved;
}

bool hasLiveCopy() { return load(HasCopy); }

bool liveCopyIsInHeldFolder() { return hasLiveCopy() && IsInHeldFolder; }

bool liveCopyIsUnlinked() {
  Locked Guard(CopyLock);
  if (!HasCopy)
    return false;
  CopyPlace Place;
  struct stat Status;
  long Error = sys(SYS_newfstatat, Place.folder(), Place.Name.chars(), &Status, 0);
  return Error == -ENOENT || (Error == 0 && !CopyId.isOf(Status));
}

void saveLiveCopy() {
  Locked Guard(CopyLock);
  if (Guard.isHeld() && HasCopy && !profilePath().empty() &&
      !writeRecords(Descriptor(reopenProfileFile(fileMapping())).Number) &&
      profileFileIsDeleted(fileMapping()))
    CopyPlace().remove();
}

bool leaveLiveCopy(const HeldMapping &Held) {
  Locked Guard(CopyLock);
  if (!HasCopy)
    return true;
  Descriptor File(reopenProfileFile(fileMapping()));
  if (!Held.isHeld() || File.Number < 0 || !moveToFile(Held, File.Number, offsetOfFlag()))
    return false;
  CopyPlace().remove();
  store(HasCopy, false);
  return true;
}

bool leaveLiveCopy() { return !load(TheRecord) || leaveLiveCopy(HeldMapping()); }

void endLiveCopy() {
  store(IsEnding, true);
  if (leaveLiveCopy())
    return;
  Locked Guard(CopyLock);
  if (!Guard.isHeld() || !HasCopy)
    return;
  constexpr uint64_t UpToDate = 0;
  bool IsSaved = false;
  if (Descriptor File(reopenProfileFile(fileMapping())); writeRecords(File.Number))
    IsSaved = writeAt(File.Number, &UpToDate, sizeof(UpToDate), offsetOfFlag());
  if (IsSaved || profileFileIsDeleted(fileMapping())) {
    CopyPlace().remove();
    store(HasCopy, false);
  }
}

void forgetLiveCopyInChild() {
  TheRecord = nullptr;
  HasCopy = IsEnding = false;
  CopyLock = 0;
}

} // namespace tally::rt
