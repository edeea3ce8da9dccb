// What light probes cost on this machine, for the reports' estimate of their overhead.

#ifndef TALLY_RT_LIGHT_COSTS_H
#define TALLY_RT_LIGHT_COSTS_H

#include "rt/format/light.h"

namespace tally::rt {

void calibrateLightProbes(layout::LightCode &Code);

} // namespace tally::rt

#endif
