// See kernels.h.

#include "rt/kokkos/kernels.h"

#include "rt/calls/regions/names.h"
#include "rt/calls/regions/stack.h"

// NOLINTBEGIN(readability-identifier-naming): these are Kokkos's names.

/// Only its first member is used.
struct Kokkos_Tools_ToolSettings {
  bool requires_global_fencing;
};

#pragma GCC visibility push(default)
namespace Kokkos::Tools::Experimental {
using BeginKernel = void (*)(const char *, uint32_t, uint64_t *);
using EndKernel = void (*)(uint64_t);
[[gnu::weak]] void set_begin_parallel_for_callback(BeginKernel);
[[gnu::weak]] void set_begin_parallel_reduce_callback(BeginKernel);
[[gnu::weak]] void set_begin_parallel_scan_callback(BeginKernel);
[[gnu::weak]] void set_end_parallel_for_callback(EndKernel);
[[gnu::weak]] void set_end_parallel_reduce_callback(EndKernel);
[[gnu::weak]] void set_end_parallel_scan_callback(EndKernel);
[[gnu::weak]] void set_push_region_callback(void (*)(const char *));
[[gnu::weak]] void set_pop_region_callback(void (*)());
[[gnu::weak]] void set_request_tool_settings_callback(void (*)(uint32_t,
                                                               Kokkos_Tools_ToolSettings *));
} // namespace Kokkos::Tools::Experimental
#pragma GCC visibility pop

// NOLINTEND(readability-identifier-naming)

namespace tally::rt {
namespace {

constexpr const char *Group = "kokkos";
tally_place_ NoPlace = {0, 0, "", 0, /*IsLiteral=*/0};

void beginRegion(const char *Label) { tally_begin_(Label, Group, &NoPlace); }

/// Kokkos's ends carry no label. Its kernels and regions nest, so it means the innermost of them.
void endRegion() {
  if (!currentThread() || !OwnRegions)
    return;
  for (const OpenRegion *Open = OwnRegions->Top; Open->Path; --Open) {
    const layout::Function &Region = *Open->Path->Fn;
    if (same(viewOf(Region.Groups), viewOf(Group)))
      return tally_end_(layout::charsOf(*Region.Symbol), &NoPlace);
  }
}

void beginKernel(const char *Label, uint32_t /*Device*/, uint64_t * /*Id*/) { beginRegion(Label); }
void endKernel(uint64_t /*Id*/) { endRegion(); }

/// By default Kokkos waits for all devices around each kernel once it has a tool.
void declineFences(uint32_t /*Count*/, Kokkos_Tools_ToolSettings *Settings) {
  Settings->requires_global_fencing = false;
}

template <typename Callback> void offer(void (*Set)(Callback), Callback Own) {
  if (Set)
    Set(Own);
}

} // namespace

void listenToKokkos() {
  using namespace Kokkos::Tools::Experimental;
  offer(set_begin_parallel_for_callback, beginKernel);
  offer(set_begin_parallel_reduce_callback, beginKernel);
  offer(set_begin_parallel_scan_callback, beginKernel);
  offer(set_end_parallel_for_callback, endKernel);
  offer(set_end_parallel_reduce_callback, endKernel);
  offer(set_end_parallel_scan_callback, endKernel);
  offer(set_push_region_callback, beginRegion);
  offer(set_pop_region_callback, endRegion);
  offer(set_request_tool_settings_callback, declineFences);
}

// A program that holds Kokkos and was not linked by Tally exports none of the above. It finds these
// when KOKKOS_TOOLS_LIBS names the runtime.
#define TALLY_FOR_KOKKOS(Name, Own)                                                                \
  extern "C" [[gnu::weak, gnu::visibility("default")]] void kokkosp_##Name { Own; }
TALLY_FOR_KOKKOS(begin_parallel_for(const char *Label, uint32_t, uint64_t *), beginRegion(Label))
TALLY_FOR_KOKKOS(begin_parallel_reduce(const char *Label, uint32_t, uint64_t *), beginRegion(Label))
TALLY_FOR_KOKKOS(begin_parallel_scan(const char *Label, uint32_t, uint64_t *), beginRegion(Label))
TALLY_FOR_KOKKOS(end_parallel_for(uint64_t), endRegion())
TALLY_FOR_KOKKOS(end_parallel_reduce(uint64_t), endRegion())
TALLY_FOR_KOKKOS(end_parallel_scan(uint64_t), endRegion())
TALLY_FOR_KOKKOS(push_profile_region(const char *Label), beginRegion(Label))
TALLY_FOR_KOKKOS(pop_profile_region(), endRegion())
TALLY_FOR_KOKKOS(request_tool_settings(uint32_t Count, Kokkos_Tools_ToolSettings *Settings),
                 declineFences(Count, Settings))

} // namespace tally::rt
