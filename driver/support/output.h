// Writes a file or a folder whole or not at all: a failure leaves what was there as it was.

#ifndef TALLY_DRIVER_SUPPORT_OUTPUT_H
#define TALLY_DRIVER_SUPPORT_OUTPUT_H

#include "driver/support/problem.h"

#include <unistd.h>

namespace tally {

struct Output {
  const char *What;               // for errors: "the report"
  std::string Path;               // "-" for standard output, or empty for Descriptor
  int Descriptor = STDOUT_FILENO; // the command's usual stream
  /// Only a profile may be named like one, or replace one. It is for its owner alone, and is on the
  /// disk before it takes its name, since what it was made from may be removed next.
  bool IsProfile = false;
  std::string Backup = {}; // if set, the file that is replaced lives on under this name
};

using Writer = llvm::function_ref<llvm::Error(llvm::raw_ostream &)>;

/// Whether the file could be written, so that no work is wasted.
llvm::Error checkOutput(const Output &To);
/// The stream has colours if it is a terminal that wants them.
llvm::Error writeOutput(const Output &To, Writer Write);

/// COLUMNS, or the width of the terminal that the output goes to, or else Default.
size_t widthFor(const Output &To, size_t Default);

/// Writes one file of a folder. Name may have slashes.
using AddFile = llvm::function_ref<llvm::Error(const llvm::Twine &Name, Writer Write)>;
/// Whether the file or folder at Path is from earlier output of the same kind.
using IsOwnFile = bool (*)(llvm::StringRef Path);

/// A folder that is there already is replaced only if IsOwn accepts everything in it.
llvm::Error checkFolder(const Output &To, IsOwnFile IsOwn);
llvm::Error writeFolder(const Output &To, IsOwnFile IsOwn,
                        llvm::function_ref<llvm::Error(AddFile)> Write);

} // namespace tally

#endif
