// Saves and removes the live copies that killed processes have left, where no reader has yet.

#ifndef TALLY_RT_STORE_LEFT_COPIES_H
#define TALLY_RT_STORE_LEFT_COPIES_H

namespace tally::rt {

/// Those of this user and, for root, those of the processes that gave up its rights.
void sweepLiveCopies();

} // namespace tally::rt

#endif
