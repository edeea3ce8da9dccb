// What the runtime, the library that preloads it and `tally run` know of one another.

#ifndef TALLY_RT_FORMAT_PRELOADING_H
#define TALLY_RT_FORMAT_PRELOADING_H

#include <cstdint>

namespace tally::rt {

/// It lies beside libtally.so.
constexpr char PreloadLibrary[] = "libtally-preload.so";

/// That library defines it, and sets it before it loads the runtime.
[[gnu::weak, gnu::visibility("default")]] extern bool IsPreloading asm("__tally_is_preloading");

/// The runtime's form of ompt_start_tool, which also takes the next tool's, or null.
#define TALLY_START_OPENMP_TOOL "__tally_start_openmp_tool"

/// An ELF note with no contents. It shows that a file holds the runtime, even once it is stripped.
struct ElfNote {
  uint32_t NameSize, ContentsSize, Type;
  char Name[8];
};
constexpr ElfNote RuntimesNote = {sizeof("Tally"), 0, 1, "Tally"};
/// This one shows that a program has a position of its own; see calls/position.cpp.
constexpr ElfNote PositionsNote = {sizeof("Tally"), 0, 2, "Tally"};

} // namespace tally::rt

#endif
