// Files that change the code that Clang makes, although it does not know of them: the filters and
// the plugin. Neither a compiler cache nor a build system may keep an object once one has changed.

#ifndef TALLY_DRIVER_WRAPPER_HIDDEN_INPUTS_H
#define TALLY_DRIVER_WRAPPER_HIDDEN_INPUTS_H

#include "driver/wrapper/arguments.h"

#include <optional>

namespace tally::wrapper {

/// With the plugin, the folder and the digest, as many as <tally/inputs.h> has room for.
constexpr size_t MaxFilterFiles = 4;

class HiddenInputs {
public:
  /// Takes in the files, or says which cannot be read.
  std::optional<Diagnostic> read(const Arguments &FilterFiles, const std::string &Plugin);

  /// The folder makes relative paths absolute, in descriptors and for filters. Without this, a
  /// cache would give one checkout the objects of another.
  void addWorkingFolder(const std::string &IncludeDir, bool HasRelativePaths);

  /// For Clang's front end, each after -Xclang. A cache that runs Clang sees a digest among them,
  /// and -MD lists the files.
  Arguments forFrontEnd() const;
  /// For a command with -E, by which a cache that runs the wrapper learns what an object rests on.
  Arguments forPreprocessor(const std::string &IncludeDir) const;

private:
  void add(const std::string &Path, const std::string &Version);

  Arguments Paths;
  std::string Digest;
};

} // namespace tally::wrapper

#endif
