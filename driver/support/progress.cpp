// See progress.h.

#include "driver/support/progress.h"

#include "driver/support/text.h"

namespace tally {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

Progress::Progress(const char *Label, size_t Total)
    : Label(llvm::errs().is_displayed() ? Label : nullptr), Total(Total),
      NextDrawing(Clock::now() + 250ms) {}

Progress::~Progress() {
  if (ShownWidth != 0)
    llvm::errs() << "\r" + std::string(ShownWidth, ' ') + "\r";
}

void Progress::advance(size_t Steps) {
  Done += Steps;
  if (!Label || Done >= Total || Clock::now() < NextDrawing)
    return;
  NextDrawing = Clock::now() + 100ms;
  constexpr size_t BarWidth = 20;
  std::string Bar(BarWidth * Done / Total, '#');
  Bar.resize(BarWidth, ' ');
  std::string Line = Label + (" [" + Bar + "] " + grouped(Done) + " of " + grouped(Total));
  ShownWidth = Line.size();
  llvm::errs() << "\r" + Line;
}

} // namespace tally
