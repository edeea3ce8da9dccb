// The options that choose what is probed. The wrappers take each as --NAME, and hand it to the
// plugin, which takes it as -mllvm -NAME.
//
// None has an environment variable, since a compiler cache would not see that change.

#ifndef TALLY_PASS_SHARED_OPTION_TABLE_H
#define TALLY_PASS_SHARED_OPTION_TABLE_H

namespace tally::option {

struct Row {
  const char *Name;
  const char *ValueName; // null for a flag
  const char *Help;
};

constexpr Row Include = {"tally-include", "NAME", "probe only the functions that match"};
constexpr Row Exclude = {"tally-exclude", "NAME", "do not probe the functions that match"};
constexpr Row IncludeFile = {"tally-include-file", "PATH", "probe only in the files that match"};
constexpr Row ExcludeFile = {"tally-exclude-file", "PATH", "do not probe in the files that match"};
constexpr Row Filter = {"tally-filter", "FILE", "follow a filter file of TAU or Score-P"};
constexpr Row BeforeInlining = {"tally-before-inlining", nullptr,
                                "count the calls in the source, inlined or not"};
constexpr Row Light = {"tally-light", nullptr,
                       "count every call, but take paths and times from samples"};
/// The plugin ignores it. It is on the command line for a compiler cache to see.
constexpr Row Digest = {"tally-digest", "TEXT", "a digest of the files that Tally reads"};
/// From tally-fortran, as Flang neither says that it compiles for LTO nor adds attributes on
/// request.
constexpr Row FortranLto = {"tally-fortran-lto", "WHEN", "when to probe under -flto: link or now"};
/// From the wrappers, if the command has no -g option.
constexpr Row LineTables = {"tally-line-tables", nullptr, "emit the lines that are only tracked"};
/// From the wrappers, for each -isystem and the like.
constexpr Row SystemFolder = {"tally-system-folder", "PATH", "a folder of system headers"};

} // namespace tally::option

#endif
