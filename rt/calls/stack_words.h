// Lets a forked child find the records that its open frames point to.

#ifndef TALLY_RT_CALLS_STACK_WORDS_H
#define TALLY_RT_CALLS_STACK_WORDS_H

#include "rt/calls/threads.h"

#include <algorithm>

namespace tally::rt {

/// Stops at the first page that starts within the range and cannot be read.
template <typename Action> void forEachWordBetween(uintptr_t Start, uintptr_t End, Action Act) {
  constexpr uintptr_t SmallestPage = 4096;
  for (uintptr_t At = Start; At < End; At += sizeof(uintptr_t)) {
    if (At % SmallestPage == 0 && !isReadable(reinterpret_cast<void *>(At)))
      return;
    Act(*reinterpret_cast<volatile uintptr_t *>(At));
  }
}

/// For each word in the callers' frames and in the registers that they keep.
template <typename Action> [[gnu::noinline]] void forEachWordOnStack(Action Act) {
  constexpr uintptr_t LargestStack = uintptr_t{256} << 20;
  __builtin_unwind_init(); // puts the registers on the stack, above Start
  auto Start = reinterpret_cast<uintptr_t>(__builtin_alloca(sizeof(uintptr_t)));
  // A thread's own storage ends its stack; the first thread's stack ends at a gap.
  auto Storage = reinterpret_cast<uintptr_t>(&Position);
  forEachWordBetween(Start, Start + std::min(Storage - Start, LargestStack), Act);
}

} // namespace tally::rt

#endif
