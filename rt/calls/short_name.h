// Readable C++ names for when memory cannot be allocated, as the C++ library's demangler needs to.

#ifndef TALLY_RT_CALLS_SHORT_NAME_H
#define TALLY_RT_CALLS_SHORT_NAME_H

#include "rt/format/layout.h"
#include "rt/os/system.h"

namespace tally::rt {

using ShortName = Buffer<256>;

/// The name without parameters or template arguments, such as "std::vector<>::reserve", in
/// Room. A symbol that is not understood is returned as it is.
std::string_view shortNameOf(const layout::Function &Fn, ShortName &Room);

} // namespace tally::rt

#endif
