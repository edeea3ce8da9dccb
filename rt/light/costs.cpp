// See costs.h.

#include "rt/light/costs.h"

#include "rt/store/mapping.h"

namespace tally::rt {

/// Each part of a light probe is taken as a share of the call with full probes that the runtime has
/// rehearsed, roughly by their numbers of loads and stores.
void calibrateLightProbes(layout::LightCode &Code) {
  Code.PlaceCostQ8 = TheHeader->CallCostQ8 / 5;
  Code.CountCostQ8 = TheHeader->CallCostQ8 / 12;
  Code.TargetCostQ8 = TheHeader->CallCostQ8 / 3;
}

} // namespace tally::rt
