// Lets one thread at a time into a function of the public API.

#ifndef TALLY_RT_API_TURN_H
#define TALLY_RT_API_TURN_H

#include "rt/os/system.h"
#include "rt/store/mapping.h"

namespace tally::rt {

/// Holder has the id of the process whose thread is in, so a forked child finds it free.
class Turn {
public:
  explicit Turn(int32_t &Holder) : Holder(Holder) {
    for (int32_t Old = load(Holder); Old == TheHeader->Pid || !replace(Holder, Old, TheHeader->Pid);
         Old = load(Holder))
      pauseBriefly();
  }
  ~Turn() { store(Holder, 0); }
  Turn(const Turn &) = delete;
  Turn &operator=(const Turn &) = delete;

private:
  SignalsBlocked Blocked;
  int32_t &Holder;
};

} // namespace tally::rt

#endif
