// See mapping.h.

#include "rt/store/mapping.h"

#include "rt/os/system.h"
#include "rt/store/holes.h"
#include "rt/store/live_copy.h"
#include "rt/store/mapping_move.h"
#include "rt/store/messages.h"
#include "rt/store/profile_file.h"
#include "rt/store/settings.h"

#include <algorithm>
#include <linux/futex.h>
#include <sys/auxv.h>
#include <sys/file.h>
#include <sys/mman.h>

namespace tally::rt {

layout::Header *TheHeader;

namespace {

using namespace std::string_view_literals;

constexpr uint64_t CacheLine = 64;
constexpr uint64_t SmallestStep = uint64_t{16} << 10;
constexpr uint64_t LargestStep = uint64_t{256} << 10;
/// The file is kept at least this much longer than what is mapped. Should it slip out of reach,
/// that is the room in which cut paths go on counting.
constexpr uint64_t LeastSlack = uint64_t{512} << 10;
constexpr int ReadWrite = PROT_READ | PROT_WRITE;

// Offsets from Base. InFile is Mapped, or 0 if there is no file.
uintptr_t Base;
uint64_t Used;
uint64_t InFile;
uint64_t Mapped;
uint64_t Mapping; // Mapped, or more while a thread is growing it or where room is set aside

uint64_t FileSize;
uint64_t Slack = LeastSlack;
uint64_t PageSize;
uint32_t GrowthLock;
bool IsExhausted;
long WhyOutOfReach; // the error that kept the file from being lengthened, or 0
bool HasWarned;
bool HasBlamedFile; // for a cut path

void warnOnce(Pieces Problem, std::string_view Remedy) {
  if (!HasWarned)
    warn(Problem, {Remedy});
  HasWarned = true;
}

std::string_view remedyFor(long Error) {
  switch (-Error) {
  case ENOSPC:
  case EDQUOT:
    return "free some space, or set TALLY_OUTPUT to a folder on another disk"sv;
  case EFBIG:
    return "raise the limit on file size (ulimit -f)"sv;
  case ENOMEM:
    return "raise the limit on address space (ulimit -v)"sv;
  case ENODEV:
  case EINVAL:
    return "set TALLY_OUTPUT to a folder on a file system that allows shared mappings"sv;
  default:
    return "set TALLY_OUTPUT to a writable folder"sv;
  }
}

/// Gives pages their disk blocks. Writing to one that cannot have any would be a SIGBUS, so the
/// kernel is made to do the first write: it adds 0 to a word of each, and wakes nobody.
long populate(uint64_t From, uint64_t To) {
  uint32_t Nobody = 0;
  for (uint64_t Page = From; Page < To; Page += PageSize)
    if (sys(SYS_futex, &Nobody, FUTEX_WAKE_OP_PRIVATE, 0, 0, Base + Page,
            FUTEX_OP(FUTEX_OP_ADD, 0, FUTEX_OP_CMP_EQ, 1)) == -EFAULT)
      return -ENOSPC;
  return 0;
}

/// How long the file should be when this much of it is mapped. The rest is sparse.
uint64_t fileSizeFor(uint64_t Size) {
  return std::max(Size, std::min((2 * Size) + Slack, fileSizeLimit() / PageSize * PageSize));
}

/// Maps private memory there, or nothing if the address is taken.
bool mapIfFree(uintptr_t Wanted, uint64_t Size) {
  long Got = sys(SYS_mmap, Wanted, Size, ReadWrite, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (Got >= 0 && static_cast<uintptr_t>(Got) != Wanted)
    sys(SYS_munmap, Got, Size);
  return static_cast<uintptr_t>(Got) == Wanted;
}

/// Maps private memory far from where the kernel puts the program's, so that there is room to
/// grow without holding address space that `ulimit -v` would count.
uintptr_t placeMapping(uint64_t Size) {
  // The first is past the 4 TB that AddressSanitizer takes. The others serve where that is taken or
  // does not exist: under other sanitizers, under Valgrind, and with AArch64's 39-bit addresses.
  constexpr int64_t GigabytesBelow[] = {8192, 16384, 1024, 512, 256, 128, -8, -16, -32, 64};
  auto Anywhere = reinterpret_cast<intptr_t>(mapMemory(Size));
  if (Anywhere == 0)
    return 0;
  for (int64_t Gigabytes : GigabytesBelow) {
    intptr_t Distance = Gigabytes * (int64_t{1} << 30);
    // The lower half is left to the program's image and its heap.
    if (Distance < Anywhere / 2 && mapIfFree(Anywhere - Distance, Size)) {
      sys(SYS_munmap, Anywhere, Size);
      return Anywhere - Distance;
    }
  }
  return Anywhere;
}

void mapPrivately(uint64_t From, uint64_t To) {
  sys(SYS_mmap, Base + From, To - From, ReadWrite, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0);
}

/// Puts the file behind all of the mapping, of which the pages from FirstUsed on are needed.
long mapFile(long File, uint64_t FirstUsed) {
  FileSize = fileSizeFor(Mapped);
  if (long Error = resizeProfileFile(File, FileSize))
    return Error;
  if (long Result = sys(SYS_mmap, Base, Mapped, ReadWrite, MAP_SHARED | MAP_FIXED, File, 0);
      Result < 0)
    return Result;
  // Reading ahead would give blocks to pages that are never used.
  sys(SYS_madvise, Base, Mapped, MADV_RANDOM);
  if (long Error = FirstUsed != 0 ? populate(0, PageSize) : 0)
    return Error;
  if (long Error = populate(FirstUsed, Mapped))
    return Error;
  // The mapping keeps the lock after the descriptor is closed, until the process dies or execs.
  if (sys(SYS_flock, File, LOCK_EX | LOCK_NB) == 0)
    TheHeader->Flags = layout::HoldsLock;
  return 0;
}

/// Needs private zeroes below Mapped.
void startMapping(std::string_view FileName, uint64_t FirstUsed, layout::Header *Parent) {
  TheHeader = reinterpret_cast<layout::Header *>(Base);
  Mapping = Mapped;
  Used = std::max(FirstUsed, roundUp(sizeof(layout::Header), CacheLine));
  InFile = 0;
  if (!TheSettings.IsDisabled) {
    long File = createProfileFile(FileName);
    long Error = File < 0 ? File : mapFile(File, FirstUsed);
    if (File >= 0)
      sys(SYS_close, File);
    if (File >= 0 && Error != 0) {
      mapPrivately(0, Mapped);
      removeProfileFile();
    }
    // Of a server's many workers, only the first says that it has no profile.
    bool IsNews = Error != 0 && (!Parent || raiseFlag(layout::ChildrenWereLost, *Parent));
    if (Error == 0)
      InFile = Mapped;
    else if (IsNews)
      warnOnce({"cannot write the profile to '"sv, profileFilePath(), "': "sv, describeError(Error),
                "; running without one"sv},
               remedyFor(Error));
  }
  TheHeader->Base = Base;
  TheHeader->FileBytes = InFile;
  TheHeader->ReservedBytes = Mapped - FirstUsed + (FirstUsed != 0 ? PageSize : 0);
}

/// Has new paths cut from here on, so that the room that is left lasts for the counts.
void lowerMemoryLimit(uint64_t RoomLeft) {
  store(TheHeader->MemoryLimit,
        std::min(TheHeader->MemoryLimit, TheHeader->ReservedBytes + (RoomLeft / 2)));
}

/// Lengthens the file well before it must be, while a failure still leaves room.
long lengthenFile(uint64_t To) {
  uint64_t NewSize = fileSizeFor(To);
  if (To <= FileSize && (To + (To / 2) + (Slack / 2) <= FileSize || WhyOutOfReach != 0))
    return 0;
  long Error = NewSize > FileSize ? resizeProfileFile(fileMapping(), NewSize) : -EFBIG;
  WhyOutOfReach = Error;
  if (Error == 0)
    FileSize = NewSize;
  else if (To <= FileSize)
    lowerMemoryLimit(FileSize - To);
  return To <= FileSize ? 0 : Error;
}

long growFile(uint64_t To) {
  if (long Error = lengthenFile(To))
    return Error;
  // By its last page alone, in case the program has split the mapping, as mlockall may.
  if (long Result = sys(SYS_mremap, Base + Mapped - PageSize, PageSize, To - Mapped + PageSize, 0);
      Result < 0)
    return Result;
  if (long Error = populate(Mapped, To)) {
    sys(SYS_munmap, Base + Mapped, To - Mapped);
    return Error;
  }
  InFile = To;
  store(TheHeader->FileBytes, To);
  return 0;
}

bool growPrivately(uint64_t To) { return mapIfFree(Base + Mapped, To - Mapped); }

/// Needs the lock.
long extendMapping(uint64_t To) {
  store(Mapping, To);
  long Error = InFile != 0 ? growFile(To) : growPrivately(To) ? 0 : -ENOMEM;
  if (Error != 0)
    store(Mapping, Mapped);
  return Error;
}

/// Takes from what is mapped already. It needs neither the lock nor a system call.
bool takeRoom(uint64_t Needed) {
  for (uint64_t Old = load(Mapped); Old < Needed; Old = load(Mapped)) {
    uint64_t To = std::min(roundUp(Needed, SmallestStep), load(Mapping));
    if (To < Needed)
      return false;
    if (replace(Mapped, Old, To))
      fetchAdd(TheHeader->ReservedBytes, To - Old);
  }
  return true;
}

void warnOfFullFile(long Error, std::string_view Consequence) {
  // A warning is no use for a file that somebody has deleted: the one at exit says so.
  if (Error != -ENOENT)
    warnOnce({"cannot add to the profile '"sv, profileFilePath(), "': "sv, describeError(Error),
              Consequence},
             remedyFor(Error));
}

bool grow(uint64_t Needed, bool IsOptional) {
  HeldMapping Guard;
  if (Needed <= load(Mapping))
    return takeRoom(Needed);
  if (load(IsExhausted))
    return false;
  long Error = -EPERM;
  if (Guard.isHeld()) {
    takeRoom(Mapping);
    uint64_t Step = std::clamp(TheHeader->ReservedBytes / 32, SmallestStep, LargestStep);
    uint64_t To = roundUp(std::max(Needed, Mapped + Step), PageSize);
    Error = extendMapping(To);
    // It may be /dev/shm that is full, and not the disk.
    if (Error == -ENOSPC && hasLiveCopy() && leaveLiveCopy(Guard))
      Error = extendMapping(To);
  }
  if (Error == 0)
    return takeRoom(Mapping);
  if (IsOptional)
    return false;
  raiseFlag(layout::FileIsIncomplete);
  warnOfFullFile(Error, "; new call paths are not counted from here on"sv);
  store(IsExhausted, true);
  return false;
}

/// What is set aside for a process that will not be able to ask for more.
uint64_t spareRoom() { return roundUp(TheSettings.MemoryLimit / 8, PageSize); }

} // namespace

bool createMapping(std::string_view FileName) {
  PageSize = getauxval(AT_PAGESZ);
  Mapped = roundUp(SmallestStep, PageSize);
  Base = placeMapping(Mapped);
  if (Base == 0) {
    warnOnce({"out of memory; running without a profile"sv}, remedyFor(-ENOMEM));
    return false;
  }
  chooseOutputFolder(TheSettings.Output);
  startMapping(FileName, 0, nullptr);
  return true;
}

ParentMapping replaceMappingInChild(std::string_view FileName) {
  // Another thread may have been halfway through grow().
  GrowthLock = 0;
  forgetMoveInChild(Mapping);
  WhyOutOfReach = 0;
  if (Mapping > Mapped)
    sys(SYS_munmap, Base + Mapped, Mapping - Mapped);

  uint64_t Inherited = Mapped;
  ParentMapping Parent;
  if (auto Aside = reinterpret_cast<uintptr_t>(mapMemory(Inherited))) {
    Parent = {Aside - Base, Inherited};
    if (sys(SYS_mremap, Base, Inherited, Inherited, MREMAP_MAYMOVE | MREMAP_FIXED, Aside) < 0) {
      releaseParentMapping(Parent);
      Parent = {};
    }
  }
  mapPrivately(0, Inherited);
  startHoles(Inherited, PageSize);
  uint64_t To = Inherited + roundUp(SmallestStep, PageSize);
  IsExhausted = !growPrivately(To);
  Mapped = IsExhausted ? Inherited : To;
  startMapping(FileName, Inherited, const_cast<layout::Header *>(Parent.find(TheHeader)));
  return Parent;
}

void claimInherited(void *Address, uint64_t Size) {
  uint64_t From = reinterpret_cast<uintptr_t>(Address) - Base;
  for (uint64_t Page = From / PageSize * PageSize; Page < From + Size; Page += PageSize)
    if (InFile != 0 && populate(Page, Page + PageSize) != 0) {
      mapPrivately(Page, Page + PageSize);
      raiseFlag(layout::FileIsIncomplete);
    }
  fillHole(From, Size);
  TheHeader->ReservedBytes += Size;
}

void releaseParentMapping(const ParentMapping &Parent) {
  if (Parent.Size != 0)
    sys(SYS_munmap, Base + Parent.Shift, Parent.Size);
}

void *reserve(uint64_t Size, bool IsOptional) {
  if (load(IsExhausted))
    return nullptr;
  Size = roundUp(Size, CacheLine);
  uint64_t Offset = fetchAdd(Used, Size);
  if (Offset + Size > load(Mapped) && !grow(Offset + Size, IsOptional)) {
    // Smaller records may still fit.
    replace(Used, Offset + Size, Offset);
    return nullptr;
  }
  return reinterpret_cast<void *>(Base + Offset);
}

void noteCutPath() {
  raiseFlag(layout::PathsWereCut);
  // Reaching the user's own limit is worth no warning.
  if (load(WhyOutOfReach) == 0 || load(TheHeader->MemoryLimit) == TheSettings.MemoryLimit ||
      !replace(HasBlamedFile, false, true))
    return;
  Locked Guard(GrowthLock);
  warnOfFullFile(WhyOutOfReach, "; new call paths are cut short, and uncounted once it is full"sv);
}

bool mappingIsExhausted() { return load(IsExhausted); }

uint64_t mappedSize() { return load(Mapped); }

std::string_view profilePath() { return InFile != 0 ? profileFilePath() : std::string_view(); }

void trimFile() {
  Locked Guard(GrowthLock);
  if (InFile != 0 && FileSize > InFile && resizeProfileFile(fileMapping(), InFile) == 0)
    FileSize = InFile;
}

void warnIfFileIsLost() {
  Locked Guard(GrowthLock);
  if (InFile == 0)
    return;
  if (profileFileIsDeleted(fileMapping()))
    warn({"the profile '"sv, profileFilePath(), "' was deleted while the program ran"sv},
         {"run it again, and leave the folder TALLY_OUTPUT alone until it has ended"sv});
  else if (long Error = findWriteBackError(fileMapping()))
    warn({"the profile '"sv, profileFilePath(), "' could not be written back: "sv,
          describeError(Error), "; some or all of it is lost"sv},
         {remedyFor(Error)});
}

void prepareToLoseRights(bool ChildrenWillToo) {
  Locked Guard(GrowthLock);
  if (InFile == 0 || !Guard.isHeld())
    return;
  keepProfileWithinReach(ChildrenWillToo);
  // The program may yet close the descriptor that is held for it.
  Slack = std::max(LeastSlack, spareRoom());
  lengthenFile(Mapping);
}

void setRoomAside() {
  Locked Guard(GrowthLock);
  if (!Guard.isHeld() || Mapping > Mapped || IsExhausted)
    return;
  for (uint64_t Room = spareRoom(); Room >= PageSize; Room = Room / PageSize / 2 * PageSize)
    if (extendMapping(Mapped + Room) == 0)
      break;
  lowerMemoryLimit(Mapping - Mapped);
}

HeldMapping::HeldMapping() : Guard(GrowthLock) {}

uint64_t HeldMapping::size() const { return Mapping; }

bool isInMapping(const void *Address) {
  return reinterpret_cast<uintptr_t>(Address) - Base < load(Mapping);
}

bool headerIsWritable() { return !load(SystemCallsAreForbidden) && populate(0, PageSize) == 0; }

void *mapZeroesInAnyCase(void *Address, uint64_t Size) {
  long Result = rawSyscall(SYS_mmap, reinterpret_cast<long>(Address), static_cast<long>(Size),
                           ReadWrite, MAP_PRIVATE | MAP_ANONYMOUS | (Address ? MAP_FIXED : 0), -1);
  return Result < 0 ? nullptr : reinterpret_cast<void *>(Result);
}

bool detachFromFile() {
  store(IsExhausted, true);
  store(InFile, 0);
  return mapZeroesInAnyCase(TheHeader, load(Mapping)) != nullptr;
}

} // namespace tally::rt
