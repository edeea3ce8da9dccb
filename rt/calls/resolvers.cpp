// Lets an ifunc resolver call probed code, though the loader runs it before the thread's storage is
// filled in, and a static program before there is any. Such calls are not counted.

#include "rt/calls/threads.h"
#include "rt/format/probes.h"
#include "rt/os/system.h"

#include <utility>

namespace tally::rt {

/// The pass gives it this much room in the resolver's frame.
struct Interrupted {
  layout::Slot *Where;
  layout::Thread *Record;
  bool WasMuted;
};
static_assert(sizeof(Interrupted) <= layout::ResolverFrameWords * sizeof(uint64_t));

namespace {

// These are not inlined, so that the compiler reads the thread pointer only once there is one.

[[gnu::noinline]] void mute(Interrupted &Before) {
  Before = {std::exchange(Position, &Nowhere), std::exchange(ThisThread, nullptr),
            std::exchange(IsMuted, true)};
  forgetLightPlaces();
}

/// The loader will write the variables' first values over these.
[[gnu::noinline]] void muteUntilStorageIsFilledIn() {
  // The address of Nowhere may come from a table that is not relocated yet.
  static layout::Slot Nearby;
  if (Interrupted Before; !Position) {
    mute(Before);
    Position = &Nearby;
  }
}

void doNothing() {}

} // namespace

/// The loader relocates the runtime before all that uses it. So this runs ahead of their resolvers,
/// even of those that were compiled without Tally.
extern "C" void (*tallyResolveFirst())() {
  if (hasThreadPointer())
    muteUntilStorageIsFilledIn();
  return doNothing;
}
[[gnu::ifunc("tallyResolveFirst")]] static void resolvedFirst();
[[gnu::used]] static void (*const ResolvedFirst)() = resolvedFirst;

// In a static program the order of resolvers is the linker's whim, and they run before there is a
// thread pointer. So the wrappers have the linker put this ahead of libc's start, which runs them.
// The program may not be relocated yet.
using StartOfLibc = int(long, long, long, long, long, long, long);
[[gnu::weak, gnu::visibility("hidden")]] StartOfLibc startLibc asm("__real___libc_start_main");
StartOfLibc startStaticProgram asm("__wrap___libc_start_main");
[[gnu::weak]] int startStaticProgram(long A, long B, long C, long D, long E, long F, long G) {
  if (!hasThreadPointer()) {
    makeThreadPointer();
    muteUntilStorageIsFilledIn();
  }
  return startLibc(A, B, C, D, E, F, G);
}

[[gnu::visibility("default")]] void
enterResolver(Interrupted &Before) asm(TALLY_ABI_NAME(enter_resolver));
[[gnu::visibility("default")]] void
leaveResolver(const Interrupted &Before) asm(TALLY_ABI_NAME(leave_resolver));

void enterResolver(Interrupted &Before) {
  if (!hasThreadPointer())
    makeThreadPointer();
  mute(Before);
}

void leaveResolver(const Interrupted &Before) {
  // Storage that is not filled in yet stays muted for the resolvers that follow.
  if (!Before.Where)
    return;
  Position = Before.Where;
  ThisThread = Before.Record;
  IsMuted = Before.WasMuted;
}

} // namespace tally::rt
