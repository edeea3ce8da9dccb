// See object_files.h.

#include "rt/samples/unwind/object_files.h"

#include "rt/os/system.h"

#include <algorithm>
#include <fcntl.h>
#include <sys/stat.h>

namespace tally::rt {
namespace {

constexpr size_t LongestPath = MemoryReader::SpareSize - 1;

size_t readLink(const char *Link, char *Room) {
  return static_cast<size_t>(std::max(sys(SYS_readlinkat, AT_FDCWD, Link, Room, LongestPath), 0L));
}

template <size_t Capacity> void appendHex(Buffer<Capacity> &To, uint64_t Number) {
  for (int Shift = (63 - __builtin_clzll(Number | 1)) / 4 * 4; Shift >= 0; Shift -= 4)
    To << "0123456789abcdef"[Number >> Shift & 15];
}

/// The kernel's path stays right when the program changes its folder, or the file is renamed.
size_t askKernel(const LoadedImage &Image, char *Room) {
  Buffer<64> Link;
  Link << "/proc/self/map_files/";
  appendHex(Link, Image.FirstMapping.Begin);
  Link << '-';
  appendHex(Link, Image.FirstMapping.End);
  size_t Size = readLink(Link.chars(), Room);
  return Size == 0 && Image.Kind == LoadedImage::Program ? readLink("/proc/self/exe", Room) : Size;
}

size_t askLoader(MemoryReader &Memory, const LoadedImage &Image, char *Room) {
  size_t Size = 0;
  if (char First = 0; Memory.readAfresh(Image.Name, First) && First != '/') {
    // The result counts the final zero, whose place the slash takes.
    Size = static_cast<size_t>(std::max(sys(SYS_getcwd, Room, LongestPath), 1L));
    Room[Size - 1] = '/';
  }
  Room[Size + Memory.copy(Image.Name, Room + Size, LongestPath - Size)] = 0;
  return viewOf(Room).size();
}

} // namespace

void identifyFile(MemoryReader &Memory, const LoadedImage &Image, CodeObject &Into) {
  Into.FileSize = Into.ModifiedNs = 0;
  Into.Path = layout::VdsoPath;
  if (Image.Kind == LoadedImage::Vdso)
    return;
  char *Room = Memory.spare();
  size_t Size = askKernel(Image, Room);
  Into.Path = {Room, Size != 0 ? Size : askLoader(Memory, Image, Room)};

  // Another file may have that name by now, and its size and time would pass for this one's.
  constexpr std::string_view Deleted = " (deleted)";
  if (Size > Deleted.size() && same(after(Into.Path, Size - Deleted.size()), Deleted)) {
    Into.Path.remove_suffix(Deleted.size());
    return;
  }
  Room[Into.Path.size()] = 0;
  struct stat File;
  if (Into.BuildIdSize == 0 && sys(SYS_newfstatat, AT_FDCWD, Room, &File, 0) == 0) {
    Into.FileSize = static_cast<uint64_t>(File.st_size);
    Into.ModifiedNs = (static_cast<uint64_t>(File.st_mtim.tv_sec) * 1'000'000'000) +
                      static_cast<uint64_t>(File.st_mtim.tv_nsec);
  }
}

} // namespace tally::rt
