// Keeps the watcher and the samples' timers still while the program's own crash handler runs. Such
// a handler may stop all threads that it knows of, and then take the memory for its own: Redis's
// tests every anonymous page by writing over it.

#ifndef TALLY_RT_PROCESS_STILLNESS_H
#define TALLY_RT_PROCESS_STILLNESS_H

namespace tally::rt {

void standStill();
/// The program has got over its crash. It does nothing unless Tally stands still.
void carryOn();
bool standsStill();
void forgetStillnessInChild();

} // namespace tally::rt

#endif
