// See hidden_inputs.h.

#include "driver/wrapper/hidden_inputs.h"

#include "pass/shared/filter/filter_file.h"
#include "pass/shared/option_table.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/raw_ostream.h"
#include "llvm/Support/xxhash.h"

#include <cstdlib>

namespace tally::wrapper {
namespace {

/// ccache sets this for the compiler that it runs, so that a second ccache keeps out of the way.
bool isRunByCache() { return std::getenv("CCACHE_DISABLE") != nullptr; }

} // namespace

std::optional<Diagnostic> HiddenInputs::read(const Arguments &FilterFiles,
                                             const std::string &Plugin) {
  if (FilterFiles.size() > MaxFilterFiles)
    return Diagnostic{"there are more than " + std::to_string(MaxFilterFiles) + " filter files",
                      "put their blocks into one"};
  for (const std::string &Path : FilterFiles) {
    llvm::Expected<std::string> Text = filter::readFilterFile(Path);
    if (!Text)
      return Diagnostic{llvm::toString(Text.takeError()),
                        "name a text file; a build that changes folders needs its absolute path"};
    add(Path, *Text);
  }
  // Otherwise -E and -M print what the bare compiler does. A cache that runs Clang finds the plugin
  // by -fplugin.
  if (isRunByCache())
    if (auto Code = llvm::MemoryBuffer::getFile(Plugin))
      add(Plugin, llvm::utohexstr(llvm::xxHash64((*Code)->getBuffer())));
  return std::nullopt;
}

void HiddenInputs::addWorkingFolder(const std::string &IncludeDir, bool HasRelativePaths) {
  llvm::SmallString<128> Folder;
  if (llvm::sys::fs::current_path(Folder))
    return;
  // A cache that is yet to run may make any path relative, as ccache does under base_dir.
  if (!isRunByCache())
    Digest = llvm::utohexstr(llvm::xxHash64(Digest + ":" + Folder.str().str()));
  else if (HasRelativePaths)
    add(IncludeDir + "/tally/folder.h", Folder.str().str());
}

void HiddenInputs::add(const std::string &Path, const std::string &Version) {
  Paths.push_back(Path);
  Digest = llvm::utohexstr(llvm::xxHash64(Digest + ":" + Version));
}

Arguments HiddenInputs::forFrontEnd() const {
  if (Digest.empty())
    return {};
  Arguments Words = {"-mllvm", "-" + std::string(option::Digest.Name) + "=" + Digest};
  for (const std::string &Path : Paths)
    Words.push_back("-fdepfile-entry=" + Path);
  return Words;
}

Arguments HiddenInputs::forPreprocessor(const std::string &IncludeDir) const {
  if (Paths.empty())
    return {};
  Arguments Words = {"-include", IncludeDir + "/tally/inputs.h"};
  // A name in angle brackets is no file, as with "<built-in>".
  for (size_t I = 0; I <= Paths.size(); ++I) {
    llvm::raw_string_ostream Macro(Words.emplace_back());
    Macro << "-DTALLY_INPUT_" << I << "_=\"";
    Macro.write_escaped(I == 0 ? "<tally " + Digest + ">" : Paths[I - 1]) << '"';
  }
  return Words;
}

} // namespace tally::wrapper
