// The one range of memory that holds all records: a shared mapping of the profile file.
//
// Live frames point into it, so it never moves. It grows in place, without a descriptor, and each
// page has its disk block before it is used. Where the file cannot be made, private memory takes
// its place. Where it cannot grow there are no new records, so that those in it stay whole.

#ifndef TALLY_RT_STORE_MAPPING_H
#define TALLY_RT_STORE_MAPPING_H

#include "rt/format/layout.h"
#include "rt/os/system.h"

#include <string_view>

namespace tally::rt {

/// Null until createMapping() succeeds.
extern layout::Header *TheHeader;

/// Leaves the header zeroed but for its sizes. Fails only if there is no memory at all.
bool createMapping(std::string_view FileName);

/// What a forked child can still read of its parent's records.
struct ParentMapping {
  uintptr_t Shift = 0; // from the addresses in records to where they are now
  uint64_t Size = 0;   // 0 if they are gone

  template <typename Record> const Record *find(const Record *Address) const {
    uintptr_t Value = reinterpret_cast<uintptr_t>(Address);
    bool IsHere = Value - reinterpret_cast<uintptr_t>(TheHeader) < Size;
    return IsHere ? reinterpret_cast<const Record *>(Value + Shift) : nullptr;
  }
};

/// Moves the parent's mapping aside and puts a new one, all zero, in its place. New records go
/// after the parent's, whose addresses stay free for claimInherited().
ParentMapping replaceMappingInChild(std::string_view FileName);
void claimInherited(void *Address, uint64_t Size);
void releaseParentMapping(const ParentMapping &Parent);

/// Zeroed bytes that start a cache line, or null. An optional record is refused without a word,
/// and so without a call to libc.
void *reserve(uint64_t Size, bool IsOptional = false);
bool mappingIsExhausted();
/// Marks the profile, and warns once if the path was cut because the file cannot grow.
void noteCutPath();
/// The bytes from TheHeader on that can be read.
uint64_t mappedSize();
/// Empty if there is no file.
std::string_view profilePath();
/// Cuts the file down to what is mapped. It can still grow, as long as its path leads to it.
void trimFile();

/// For the end of the process: says so if the file was deleted, or could not be written back.
void warnIfFileIsLost();

/// For a process that may be about to lose its right to the folder, or its way there.
void prepareToLoseRights(bool ChildrenWillToo);
/// For one that is about to lose its system calls. It maps the room for all later records now.
void setRoomAside();

/// Keeps the mapping at its size while it lives.
class HeldMapping {
public:
  HeldMapping();

  /// False where system calls are forbidden.
  bool isHeld() const { return Guard.isHeld(); }
  /// With any room that is set aside.
  uint64_t size() const;

private:
  Locked Guard;
};

bool isInMapping(const void *Address);
/// Whether the header's page is known to be still there, with its disk block.
bool headerIsWritable();
/// Maps private memory over Address, or anywhere if that is null. It tries even where system calls
/// are forbidden, so it is only for a thread that would otherwise die of a fault.
void *mapZeroesInAnyCase(void *Address, uint64_t Size);
/// Puts such zeroes in the place of all records, and refuses new ones. False if it cannot.
bool detachFromFile();

/// Returns whether the flag is new.
inline bool raiseFlag(layout::ProfileFlags Flag, layout::Header &Profile = *TheHeader) {
  return (__atomic_load_n(&Profile.Flags, __ATOMIC_RELAXED) & Flag) == 0 &&
         (__atomic_fetch_or(&Profile.Flags, Flag, __ATOMIC_RELAXED) & Flag) == 0;
}

} // namespace tally::rt

#endif
