// The entry points that jemalloc, mimalloc and tcmalloc have beside malloc's own names.
//
// Where a shared library defines them, the runtime rebinds them. Where they are linked into the
// program it cannot, so the pass has each call of one tell the runtime, if that has asked for it.

#ifndef TALLY_RT_FORMAT_ALLOCATORS_H
#define TALLY_RT_FORMAT_ALLOCATORS_H

#include "rt/format/probes.h"

#include <string_view>

namespace tally::layout {

/// A function whose name starts so belongs to that allocator, and its calls are its own business.
constexpr std::string_view AllocatorPrefixes[] = {"je_", "mi_", "tc_"};
constexpr size_t AllocatorCount = std::size(AllocatorPrefixes);

/// The runtime's array of a byte for each allocator, which is set while calls are to tell it.
#define TALLY_ALLOCATORS_TELL TALLY_ABI_NAME(allocators_tell)
/// Takes the block, just before the call.
#define TALLY_TELL_RELEASE TALLY_ABI_NAME(tell_release)
/// Takes the result, the size, the block that it replaces or null, and a tally_place_.
#define TALLY_TELL_ALLOCATION TALLY_ABI_NAME(tell_allocation)

struct AllocatorEntry {
  std::string_view Symbol;
  /// A letter for each argument, up to the last that matters: b for a block that is given back, s
  /// for a size, n for a count by which that is multiplied, p for the place of the result, which
  /// then is an error number, and - for any other.
  std::string_view Takes;

  /// Of the argument with that letter, or -1.
  constexpr int position(char Letter) const {
    for (size_t At = 0; At < Takes.size(); ++At)
      if (Takes[At] == Letter)
        return static_cast<int>(At);
    return -1;
  }
};

/// Those of one allocator stand together, in the order of the prefixes, and its malloc is first.
constexpr AllocatorEntry AllocatorEntries[] = {
    {"je_malloc", "s"},
    {"je_calloc", "ns"},
    {"je_realloc", "bs"},
    {"je_aligned_alloc", "-s"},
    {"je_memalign", "-s"},
    {"je_posix_memalign", "p-s"},
    {"je_valloc", "s"},
    {"je_mallocx", "s"},
    {"je_rallocx", "bs"},
    {"je_free", "b"},
    {"je_free_sized", "b"},
    {"je_dallocx", "b"},
    {"je_sdallocx", "b"},

    {"mi_malloc", "s"},
    {"mi_zalloc", "s"},
    {"mi_malloc_small", "s"},
    {"mi_zalloc_small", "s"},
    {"mi_calloc", "ns"},
    {"mi_mallocn", "ns"},
    {"mi_realloc", "bs"},
    {"mi_rezalloc", "bs"},
    {"mi_reallocn", "bns"},
    {"mi_recalloc", "bns"},
    {"mi_reallocarray", "bns"},
    {"mi_malloc_aligned", "s"},
    {"mi_zalloc_aligned", "s"},
    {"mi_calloc_aligned", "ns"},
    {"mi_realloc_aligned", "bs"},
    {"mi_aligned_alloc", "-s"},
    {"mi_memalign", "-s"},
    {"mi_posix_memalign", "p-s"},
    {"mi_new", "s"},
    {"mi_new_n", "ns"},
    {"mi_new_nothrow", "s"},
    {"mi_new_aligned", "s"},
    {"mi_new_aligned_nothrow", "s"},
    {"mi_heap_malloc", "-s"},
    {"mi_heap_zalloc", "-s"},
    {"mi_heap_calloc", "-ns"},
    {"mi_heap_realloc", "-bs"},
    {"mi_heap_malloc_aligned", "-s"},
    {"mi_free", "b"},
    {"mi_cfree", "b"},
    {"mi_free_size", "b"},
    {"mi_free_aligned", "b"},
    {"mi_free_size_aligned", "b"},

    {"tc_malloc", "s"},
    {"tc_malloc_skip_new_handler", "s"},
    {"tc_calloc", "ns"},
    {"tc_realloc", "bs"},
    {"tc_memalign", "-s"},
    {"tc_posix_memalign", "p-s"},
    {"tc_valloc", "s"},
    {"tc_pvalloc", "s"},
    {"tc_new", "s"},
    {"tc_newarray", "s"},
    {"tc_new_nothrow", "s"},
    {"tc_newarray_nothrow", "s"},
    {"tc_free", "b"},
    {"tc_cfree", "b"},
    {"tc_free_sized", "b"},
    {"tc_delete", "b"},
    {"tc_deletearray", "b"},
    {"tc_delete_sized", "b"},
    {"tc_deletearray_sized", "b"},
    {"tc_delete_nothrow", "b"},
    {"tc_deletearray_nothrow", "b"},
};

} // namespace tally::layout

#endif
