// See second_runtime.h.

#include "rt/process/second_runtime.h"

#include "rt/format/probes.h"

namespace tally::rt {
namespace {
const char ThisRuntime = 0;
} // namespace

/// The loader binds every copy of the runtime to the first definition of this.
[[gnu::visibility("default")]] extern const char *volatile FirstRuntime asm(TALLY_ABI_NAME(first));
const char *volatile FirstRuntime = &ThisRuntime;

bool isSecondRuntime() { return FirstRuntime != &ThisRuntime; }

} // namespace tally::rt
