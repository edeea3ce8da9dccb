// A rank's log of when it came to its messages and collectives; see rt/format/mpi_arrivals.h. It
// lasts only until the reader has set the logs of all ranks side by side.

#ifndef TALLY_DRIVER_MODEL_ARRIVALS_H
#define TALLY_DRIVER_MODEL_ARRIVALS_H

#include "driver/model/mpi.h"
#include "rt/format/mpi_arrivals.h"

#include <array>

namespace tally::model {

struct Arrival {
  uint64_t PostedTicks = 0;
  uint64_t StartTicks = 0;
  uint64_t EndTicks = 0;
  float GapNs = 0;      // from the previous one on its channel
  float Weight = 1;     // how many like it this one stands for
  uint32_t Parties = 0; // a message's peer, or half of the name of a collective's group
  uint32_t Subject = 0; // what else sets its channel apart
  uint32_t Number = 0;
  uint32_t Site = 0;                                         // an index into Communication::Sites
  std::array<uint16_t, layout::ArrivalWindows> Running = {}; // indices into ArrivalLog::Activities
  uint16_t Awaited = 0;
  layout::MpiRole Role = layout::MpiRole::None;
  uint8_t Flags = 0; // layout::MpiArrivalFlags
};

struct ArrivalLog {
  std::vector<Arrival> Arrivals;
  std::vector<Activity> Activities{1}; // the first stands for none
  bool IsSample = false;
  uint64_t BootHash = 0;
  double NsPerTick = 0;
  uint64_t ProcessStartTicks = 0;
  uint64_t AnchorTicks = 0;
  uint64_t AnchorUnixNs = 0;
};

} // namespace tally::model

#endif
