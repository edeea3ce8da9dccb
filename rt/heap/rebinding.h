// Puts wrappers in the place of the allocator's functions, in a process that is already running.
//
// Exporting malloc from the runtime would change every program, and would depend on the order of
// libraries. Instead, the pointers that the loader has already bound are replaced, and so are the
// values of the allocator's dynamic symbols, which serves for all that it binds later.

#ifndef TALLY_RT_HEAP_REBINDING_H
#define TALLY_RT_HEAP_REBINDING_H

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace tally::rt {

struct Binding {
  std::string_view Symbol;
  uintptr_t Wrapper;
  uintptr_t Real; // 0 unless the allocator or libc defines it
};

struct Rebinding {
  std::string_view Obstacle; // empty if it is done
  bool AllocatorIsGlibc;
};

/// Sets each Real before its wrapper can be called. Calls libc.
Rebinding rebindAllocator(Binding *First, size_t Count);

} // namespace tally::rt

#endif
