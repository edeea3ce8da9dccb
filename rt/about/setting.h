// Gathers the facts that every profile starts with: the machine, the compiler, Tally's settings
// and the variables that tune a program. Every process pays for it, so it takes only cheap ones.

#ifndef TALLY_RT_ABOUT_SETTING_H
#define TALLY_RT_ABOUT_SETTING_H

#include "rt/format/layout.h"

namespace tally::rt {

void recordSetting(layout::Thread &Me);

} // namespace tally::rt

#endif
