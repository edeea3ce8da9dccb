// See mapping_move.h.

#include "rt/store/mapping_move.h"

#include "rt/os/fault_gate.h"
#include "rt/store/holes.h"
#include "rt/store/profile_file.h"

#include <sys/mman.h>
#include <utility>

namespace tally::rt {
namespace {

/// A page of the profile's file, which stays mapped while the records are elsewhere. It keeps the
/// file locked, and is the way back to it.
uintptr_t FileAlias;
/// The copy is in the records' place, but does not have them yet.
bool IsFilling;
/// Odd during a move.
uint32_t MoveSteps;

struct MoveInProgress {
  MoveInProgress() { __atomic_fetch_add(&MoveSteps, 1, __ATOMIC_SEQ_CST); }
  ~MoveInProgress() { __atomic_fetch_add(&MoveSteps, 1, __ATOMIC_SEQ_CST); }
  MoveInProgress(const MoveInProgress &) = delete;
  MoveInProgress &operator=(const MoveInProgress &) = delete;
};

uintptr_t base() { return reinterpret_cast<uintptr_t>(TheHeader); }

/// Maps Size bytes of the file that is mapped at Address once more. Returns 0 on failure.
uintptr_t mapAgain(uintptr_t Address, uint64_t Size) {
  long Second = sys(SYS_mremap, Address, 0, Size, MREMAP_MAYMOVE);
  return Second < 0 ? 0 : static_cast<uintptr_t>(Second);
}

/// A mapping that is undone unless it has been put to use.
struct SpareMapping {
  SpareMapping(uintptr_t Start, uint64_t Size) : Start(Start), Size(Size) {}
  ~SpareMapping() {
    if (Start != 0)
      sys(SYS_munmap, Start, Size);
  }
  SpareMapping(const SpareMapping &) = delete;
  SpareMapping &operator=(const SpareMapping &) = delete;

  uintptr_t Start;
  uint64_t Size;
};

/// A child that is forked meanwhile must not get it, as it would keep the file locked.
uintptr_t mapRecordsAside(uint64_t Size) {
  uintptr_t Aside = mapAgain(base(), Size);
  if (Aside != 0)
    sys(SYS_madvise, Aside, Size, MADV_DONTFORK);
  return Aside;
}

/// It takes two steps, since one that failed for lack of address space would leave a hole.
bool mapFileAgain(uint64_t Size) {
  SpareMapping File(mapAgain(FileAlias, Size), Size);
  if (File.Start == 0 ||
      sys(SYS_mremap, File.Start, Size, Size, MREMAP_MAYMOVE | MREMAP_FIXED, base()) < 0)
    return false;
  File.Start = 0;
  return true;
}

void dropFileAlias() {
  if (uintptr_t Alias = __atomic_exchange_n(&FileAlias, 0, __ATOMIC_SEQ_CST))
    sys(SYS_munmap, Alias, pageSize());
}

bool writeRecordsFrom(uintptr_t Records, uint64_t Size, long File) {
  // A write beyond the limit would raise SIGXFSZ.
  if (Size > fileSizeLimit())
    return false;
  for (Stretch Next = usedStretchFrom(0, Size); Next.Size != 0;
       Next = usedStretchFrom(Next.Offset + Next.Size, Size))
    if (!writeAt(File, reinterpret_cast<void *>(Records + Next.Offset), Next.Size, Next.Offset))
      return false;
  return true;
}

bool writeWord(long File, uint64_t Offset, uint64_t Word) {
  return writeAt(File, &Word, sizeof(Word), Offset);
}

/// It is done ahead, so that threads wait for less and no lack of room comes to light then.
bool allocatePages(long Copy, uint64_t Size) {
  for (Stretch Next = usedStretchFrom(0, Size); Next.Size != 0;
       Next = usedStretchFrom(Next.Offset + Next.Size, Size))
    if (sys(SYS_fallocate, Copy, 0, Next.Offset, Next.Size) != 0)
      return false;
  return true;
}

/// A thread that has found the profile lost meanwhile expects zeroes there, whatever came after.
void keepDetached() {
  if (profilePath().empty())
    detachFromFile();
}

} // namespace

bool writeAt(long File, const void *Bytes, uint64_t Size, uint64_t Offset) {
  for (uint64_t Done = 0; Done < Size;) {
    long Written = sys(SYS_pwrite64, File, static_cast<const char *>(Bytes) + Done, Size - Done,
                       Offset + Done);
    if (Written <= 0)
      return false;
    Done += static_cast<uint64_t>(Written);
  }
  return true;
}

bool writeRecords(long File) { return writeRecordsFrom(base(), mappedSize(), File); }

bool moveToCopy(const HeldMapping &Held, long Copy, long File, uint64_t Flag) {
  uint64_t Size = Held.size();
  MoveInProgress Step;
  FaultGate Gate;
  if (!Gate.exists() || !allocatePages(Copy, Size))
    return false;
  long Fresh = sys(SYS_mmap, 0, Size, PROT_READ | PROT_WRITE, MAP_SHARED, Copy, 0);
  SpareMapping New(Fresh < 0 ? 0 : static_cast<uintptr_t>(Fresh), Size);
  SpareMapping Old(mapRecordsAside(Size), Size);
  store(FileAlias, mapAgain(base(), pageSize()));
  store(IsFilling, FileAlias != 0);
  bool HasMoved = New.Start != 0 && Old.Start != 0 && FileAlias != 0 &&
                  Gate.shut(New.Start, Size) && Gate.moveTo(base());
  if (HasMoved) {
    New.Start = 0;
    bool IsFilled = writeRecordsFrom(Old.Start, Size, Copy) && writeWord(Copy, Flag, 1) &&
                    writeWord(File, Flag, 1);
    if (!IsFilled)
      mapFileAgain(Size);
    HasMoved = IsFilled;
  }
  store(IsFilling, false);
  if (!HasMoved)
    dropFileAlias();
  keepDetached();
  return HasMoved;
}

bool moveToFile(const HeldMapping &Held, long File, uint64_t Flag) {
  uint64_t Size = Held.size();
  MoveInProgress Step;
  FaultGate Gate;
  SpareMapping Old(mapRecordsAside(Size), Size);
  if (Old.Start == 0 || !Gate.shut(base(), Size) || !writeRecordsFrom(Old.Start, Size, File) ||
      !writeWord(File, Flag, 0))
    return false;
  if (!mapFileAgain(Size)) {
    writeWord(File, Flag, 1);
    return false;
  }
  dropFileAlias();
  keepDetached();
  return true;
}

const void *fileMapping() {
  uintptr_t Alias = load(FileAlias);
  return reinterpret_cast<void *>(Alias != 0 ? Alias : base());
}

bool recordIsReadable(const void *Address) {
  for (;; pauseBriefly()) {
    uint32_t Before = load(MoveSteps);
    if (isReadable(Address))
      return true;
    if (Before % 2 == 0 && load(MoveSteps) == Before)
      return false;
  }
}

void forgetMoveInChild(uint64_t Size) {
  MoveSteps = 0;
  if (std::exchange(IsFilling, false))
    mapFileAgain(Size);
  dropFileAlias();
}

} // namespace tally::rt
