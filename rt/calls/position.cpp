// The thread's position and the word of its light probes, which the wrappers also link into every
// program as libtally-position.o.
//
// The loader binds the runtime and all libraries to a program's own definition. The linker then
// knows its offset in thread-local storage, and puts that into the program's probes in place of a
// load. That matters where loads must wait for the addresses of earlier stores, as on many hosts.

#include "rt/calls/threads.h"
#include "rt/format/preloading.h"

namespace tally::rt {

// They are weak for a link that passes through two wrappers.
[[gnu::weak]] layout::Slot Nowhere;
[[gnu::weak]] TALLY_THREAD_LOCAL layout::Slot *Position = &Nowhere;
[[gnu::weak]] TALLY_THREAD_LOCAL uint64_t LightWord;

#ifdef TALLY_POSITION_FOR_PROGRAM
// GNU ld keeps the load for a symbol that the program exports, as it must those above. So the
// wrappers send the program's probes to these second names, by --wrap.
[[gnu::weak, gnu::alias(TALLY_ABI_NAME(position)),
  gnu::visibility("default")]] extern TALLY_THREAD_LOCAL layout::Slot *
    OwnPosition asm("__wrap_" TALLY_ABI_NAME(position));
[[gnu::weak, gnu::alias(TALLY_ABI_NAME(light_word)),
  gnu::visibility("default")]] extern TALLY_THREAD_LOCAL
    uint64_t OwnLightWord asm("__wrap_" TALLY_ABI_NAME(light_word));

// A link may hide the symbols above, but not this. See process/hidden_position.h.
[[gnu::used, gnu::section(".note.tally"), gnu::aligned(4)]] const ElfNote Note = PositionsNote;
#endif

} // namespace tally::rt
