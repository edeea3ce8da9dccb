// The process's environment, read without libc.

#ifndef TALLY_RT_OS_ENVIRONMENT_H
#define TALLY_RT_OS_ENVIRONMENT_H

#include <string_view>

namespace tally::rt {

/// NAME=VALUE strings, then null. It works even before libc has set `environ`.
const char *const *environment();
/// Empty if it is not set.
std::string_view variable(std::string_view Name);
bool isUnderValgrind();

} // namespace tally::rt

#endif
