// Opens and closes regular files.

#include "driver/support/regular_file.h"

#include "driver/support/problem.h"

#include <fcntl.h>
#include <unistd.h>

namespace tally {

namespace fs = llvm::sys::fs;

llvm::Expected<RegularFile> RegularFile::open(const std::string &Path) {
  RegularFile File;
  if (std::error_code Failure = fs::status(Path, File.Status))
    return fail(Failure.message());
  if (!fs::is_regular_file(File.Status))
    return fail(fs::is_directory(File.Status) ? "it is a folder" : "it is not a regular file");
  File.Descriptor = ::open(Path.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC);
  if (File.Descriptor < 0)
    return fail(std::generic_category().message(errno));
  if (std::error_code Failure = fs::status(File.Descriptor, File.Status))
    return fail(Failure.message());
  return File;
}

RegularFile::~RegularFile() {
  if (Descriptor >= 0)
    ::close(Descriptor);
}

} // namespace tally
