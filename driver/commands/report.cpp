// `tally report`: reads the chosen files, and fits the report to where it is going.

#include "driver/analysis/notes.h"
#include "driver/commands/commands.h"
#include "driver/reader/reader.h"
#include "driver/support/text.h"

#include "llvm/ADT/StringExtras.h"

#include <sys/ioctl.h>

namespace tally::commands {
namespace {

/// LLVM's own query reads only COLUMNS, which shells do not export.
size_t widthFor(int Descriptor, size_t Default) {
  size_t Columns = 0;
  if (llvm::to_integer(llvm::StringRef(std::getenv("COLUMNS")).trim(), Columns, 10) && Columns != 0)
    return Columns;
  winsize Size = {};
  return ioctl(Descriptor, TIOCGWINSZ, &Size) == 0 && Size.ws_col != 0 ? Size.ws_col : Default;
}

} // namespace

int report(const reader::Selection &Chosen, views::ReportOptions Options, int Descriptor) {
  model::Profile Whole = reader::readProfile(Chosen);
  if (Whole.Processes.empty()) {
    llvm::for_each(Whole.Losses, printError);
    return FailureStatus;
  }
  llvm::for_each(Whole.Losses, printWarning);
  // CSV has no place for notes.
  if (Options.As == views::Format::Csv)
    for (const std::string &Note : analysis::notesOn(Whole))
      printNote(Note);

  llvm::raw_fd_ostream Out(Descriptor, /*shouldClose=*/false);
  constexpr size_t BufferBytes = size_t{1} << 16;
  Out.SetBufferSize(BufferBytes);
  Options.Width = widthFor(Descriptor, Options.Width);
  Out.enable_colors(wantsColour(Out));
  if (llvm::Error Failure = views::writeReport(Whole, Options, Out)) {
    printError(takeProblem(std::move(Failure)));
    return FailureStatus;
  }
  Out.flush();
  if (std::error_code Failure = Out.error()) {
    Out.clear_error();
    printError({"cannot write the report: " + Failure.message(), ""});
    return FailureStatus;
  }
  return 0;
}

} // namespace tally::commands
