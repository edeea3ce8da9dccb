// The counters of a virtual or indirect light site, one for each target.
//
// The probe looks at the site's first target, and then at one entry of a hashed table. A target
// that has lost that entry to another lies further on, where only the runtime finds it. Once the
// runtime has counted many calls of a site, it makes a new table, with a hash that suits the busy
// targets.

#ifndef TALLY_RT_LIGHT_TARGET_TABLES_H
#define TALLY_RT_LIGHT_TARGET_TABLES_H

#include "rt/format/light.h"

namespace tally::rt {

/// Null when memory has run out. A signal handler may interrupt it, and come here for the same
/// site.
layout::LightTarget *findLightTarget(layout::Thread &Me, layout::LightSite &Site, uintptr_t Target);

} // namespace tally::rt

#endif
