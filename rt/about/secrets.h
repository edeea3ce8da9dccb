// Keeps passwords and tokens out of profiles, which get mailed and attached to bug reports.

#ifndef TALLY_RT_ABOUT_SECRETS_H
#define TALLY_RT_ABOUT_SECRETS_H

#include <cstddef>
#include <string_view>

namespace tally::rt {

/// Whether the name suggests a secret, or the value holds such a NAME=VALUE or a URL's password.
bool mayBeSecret(std::string_view Name, std::string_view Value);

/// In arguments that each end in a zero, stars out the values of options such as --password.
/// Returns what is left, which is shorter if a secret was long.
std::string_view hideSecretArguments(char *Arguments, size_t Size);

} // namespace tally::rt

#endif
