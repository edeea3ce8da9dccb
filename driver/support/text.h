// Turns numbers and users' strings into text for a terminal.

#ifndef TALLY_DRIVER_SUPPORT_TEXT_H
#define TALLY_DRIVER_SUPPORT_TEXT_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/raw_ostream.h"

#include <string>

namespace tally {

/// What Write writes to the stream that it is given.
template <typename Writer> std::string textFrom(Writer Write) {
  std::string Text;
  llvm::raw_string_ostream Out(Text);
  Write(Out);
  return Text;
}

/// Text with control characters and bytes that are not UTF-8 written as \xNN.
std::string printable(llvm::StringRef Text);
/// Text with bytes that are not UTF-8 replaced by U+FFFD.
std::string validUtf8(llvm::StringRef Text);
/// The terminal columns that printable text takes.
size_t widthOf(llvm::StringRef Printable);
/// Printable text in at most Width columns, with "..." in place of its middle if need be.
std::string elide(llvm::StringRef Printable, size_t Width);
/// The same for a function's name, which loses its outer namespaces first.
std::string elideName(llvm::StringRef Printable, size_t Width);

/// "1,234,567"
std::string grouped(uint64_t Number);
/// "1 thread", "2 threads"
std::string counted(uint64_t Number, llvm::StringRef One, llvm::StringRef Many = "");
/// "1.23 ms", or "~1.2 ms" for an estimate.
std::string duration(double Ns, bool IsEstimated = false);
inline std::string timeText(uint64_t Ns) { return duration(static_cast<double>(Ns)); }
/// "12.3%". Only none is 0%, and only all is 100%.
std::string percentage(double Share, bool HasDecimal = true);
/// "1.50 MiB"
std::string bytesText(uint64_t Bytes);
/// "signal 11 (Segmentation fault)"
std::string signalName(int Signal);

/// Whether Out is a terminal that has colours, and NO_COLOR does not forbid them.
bool wantsColour(const llvm::raw_ostream &Out);

} // namespace tally

#endif
