// The part of filter_file.h that the wrappers need, which is free of the parsers and the demangler.

#include "pass/shared/filter/filter_file.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"

namespace tally::filter {

llvm::Expected<std::string> readFilterFile(llvm::StringRef Path) {
  auto Fail = [&](const llvm::Twine &Cause) {
    return llvm::createStringError(llvm::inconvertibleErrorCode(),
                                   "cannot read the filter file '" + Path + "': " + Cause);
  };
  llvm::sys::fs::file_status Status;
  if (std::error_code Failure = llvm::sys::fs::status(Path, Status))
    return Fail(Failure.message());
  // A pipe would be empty for its second reader, which would then probe everything.
  if (!llvm::sys::fs::is_regular_file(Status))
    return Fail("it is not a regular file");
  if (Status.getSize() > MaxFileBytes)
    return Fail("it is over the limit of " + llvm::Twine(MaxFileBytes >> 20) + " MiB");
  auto Contents = llvm::MemoryBuffer::getFileAsStream(Path);
  if (!Contents)
    return Fail(Contents.getError().message());
  return (*Contents)->getBuffer().str();
}

} // namespace tally::filter
