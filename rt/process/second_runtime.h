// A program that carries the runtime may load libtally.so as well: through a library that names
// it, or under `tally run`. All probes are then bound to the program's, and the other must not
// start.

#ifndef TALLY_RT_PROCESS_SECOND_RUNTIME_H
#define TALLY_RT_PROCESS_SECOND_RUNTIME_H

namespace tally::rt {

bool isSecondRuntime();

} // namespace tally::rt

#endif
