// The string attributes by which the wrappers and the plugin's stages speak to one another.
// They travel in bitcode, so they reach the linker too.

#ifndef TALLY_PASS_SHARED_ATTRIBUTES_H
#define TALLY_PASS_SHARED_ATTRIBUTES_H

namespace tally::attribute {

/// From the wrappers: Clang has put EntryHook on all functions but no_instrument_function ones.
constexpr const char *Marked = "tally-marked";
constexpr const char *EntryHook = "instrument-function-entry-inlined";
/// From the wrappers: the linker will run the plugin, after its own inlining.
constexpr const char *AtLink = "tally-at-link";
/// From the wrappers: an external assembler will get the code as text, in Intel syntax.
constexpr const char *IntelText = "tally-intel-text";
/// From the wrappers: the code generator will turn thread-local variables into calls.
constexpr const char *EmulatedTls = "tally-emulated-tls";

/// Its value is the origin of the filter's rule, or empty for no_instrument_function.
constexpr const char *Unwanted = "tally-unwanted";
constexpr const char *Probed = "tally-probed";
/// The function is to get light probes, or has them.
constexpr const char *Light = "tally-light";
/// Flang compiled the function, so what it calls through a pointer may be a trampoline.
constexpr const char *Fortran = "tally-fortran";
/// On a call that went through a vtable when Clang emitted it.
constexpr const char *Virtual = "tally-virtual";
/// On what keeps a call of the source from the optimiser; see source_calls.h.
constexpr const char *Pin = "tally-pin";
/// The groups that TALLY_GROUP gave a function.
constexpr const char *Groups = "tally-groups";
/// See NameContext::LambdaLines.
constexpr const char *LambdaLines = "tally-lambda-lines";

/// No attribute, but the section in which <tally/tally.h> declares its functions.
constexpr const char *ApiSection = ".text.tally_api";

} // namespace tally::attribute

#endif
