// See messages.h.

#include "rt/store/messages.h"

#include "rt/format/libc_wording.h"
#include "rt/os/system.h"

#include <csignal>
#include <cstring>
#include <ctime>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

namespace tally::rt {
namespace {

bool IsKnown;
dev_t Device;
ino_t Inode;
Buffer<LineLabelSize> LineLabel(nullptr);
bool IsWithinLine;
bool WarningsAreStopped;

bool standardErrorIsUnchanged() {
  struct stat Status;
  return IsKnown && sys(SYS_fstat, STDERR_FILENO, &Status) == 0 && Status.st_dev == Device &&
         Status.st_ino == Inode;
}

/// A failed write raises a signal that the program would not have had.
void discardSignalFor(long Error) {
  if (Error != -EPIPE && Error != -EFBIG)
    return;
  uint64_t Signal = maskOf(Error == -EPIPE ? SIGPIPE : SIGXFSZ);
  timespec NoWait = {0, 0};
  sys(SYS_rt_sigtimedwait, &Signal, nullptr, &NoWait, sizeof(Signal));
}

void writeWhole(std::string_view Text) {
  while (!Text.empty()) {
    long Written = sys(SYS_write, STDERR_FILENO, Text.data(), Text.size());
    if (Written == -EINTR)
      continue;
    if (Written <= 0)
      return discardSignalFor(Written);
    Text = after(Text, static_cast<size_t>(Written));
  }
}

/// A line of ordinary length is one write with its label, so no other rank's comes between them.
[[gnu::noinline]] void writeLabelled(std::string_view Text) {
  Buffer<1024 + LineLabelSize> Piece;
  for (size_t I = 0; I < Text.size(); ++I) {
    Piece << (IsWithinLine ? std::string_view() : LineLabel.view()) << Text[I];
    IsWithinLine = Text[I] != '\n';
    if (!IsWithinLine || Piece.isFull() || I + 1 == Text.size()) {
      writeWhole(Piece.view());
      Piece.shorten(0);
    }
  }
}

} // namespace

void setLineLabel(std::string_view Label) {
  LineLabel.shorten(0);
  LineLabel << Label;
}

void rememberStandardError() {
  struct stat Status;
  IsKnown = sys(SYS_fstat, STDERR_FILENO, &Status) == 0;
  if (IsKnown) {
    Device = Status.st_dev;
    Inode = Status.st_ino;
  }
}

bool standardErrorIsTerminal() {
  winsize Size;
  return standardErrorIsUnchanged() && sys(SYS_ioctl, STDERR_FILENO, TIOCGWINSZ, &Size) == 0;
}

void writeToStandardError(std::string_view Text) {
  if (!standardErrorIsUnchanged())
    return;
  // Only these are held off, so that a write into a full pipe can still be interrupted.
  SignalsBlocked Raised(maskOf(SIGPIPE) | maskOf(SIGXFSZ) | maskOf(SIGTTOU));
  if (LineLabel.view().empty())
    writeWhole(Text);
  else
    writeLabelled(Text);
}

void stopWarnings() { store(WarningsAreStopped, true); }

void warn(Pieces Problem, Pieces Remedy) {
  if (!load(WarningsAreStopped))
    warnInAnyCase(Problem, Remedy);
}

void warnInAnyCase(Pieces Problem, Pieces Remedy) {
  constexpr size_t LongestPiece = 300;
  Buffer<1024> Message;
  auto AddLine = [&](const char *Label, Pieces Line) {
    Message << Label;
    for (std::string_view Piece : Line)
      for (size_t I = 0; I < Piece.size() && I < LongestPiece; ++I)
        Message << printable(Piece, I);
    Message << '\n';
  };
  AddLine("tally: warning: ", Problem);
  AddLine("tally: note: ", Remedy);
  writeToStandardError(Message.view());
}

std::string_view describeError(long Result) { return wording::errorText(-Result); }

} // namespace tally::rt
