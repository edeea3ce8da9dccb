// Values: numbers that are summed up for each thread and call path.

#ifndef TALLY_RT_API_VALUES_H
#define TALLY_RT_API_VALUES_H

#include "rt/format/layout.h"

#include <string_view>

namespace tally::rt {

/// Adds a sample on Path, which is a node of Me. A hook may call it: it keeps the vector registers.
void recordValue(layout::Thread &Me, layout::Node &Path, std::string_view Name, uint64_t Sample);

} // namespace tally::rt

#endif
