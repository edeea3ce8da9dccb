// Where threads were blocked, for the first screens of `tally report` and `tally top`.

#ifndef TALLY_DRIVER_RENDER_WAITS_H
#define TALLY_DRIVER_RENDER_WAITS_H

#include "driver/render/printer.h"

namespace tally::render {

/// "1.20 s on a CPU, 3.00 ms waiting for a core, 4.10 s blocked"
std::string timeSumsText(const model::ThreadTimes &Sums);

class Waits {
public:
  struct Wait {
    model::FunctionId Fn = model::Unprobed;
    model::FunctionId Caller = model::Unprobed;
    uint64_t Ns = 0;
  };

  Waits(const Report &Subject, analysis::Threads Scope);

  /// A table of at most Most places where busy threads waited, and a line for the idle ones.
  void write(Printer &Out, size_t Most) const;
  /// How many lines that takes.
  size_t height(size_t Most) const;

  llvm::ArrayRef<Wait> ofBusyThreads() const { return OfBusy; }
  uint64_t busyWallNs() const { return BusyWallNs; }

  /// "2 idle threads: 1.20 s blocked in poll", or nothing.
  std::string idleText(const Printer &Out) const;

private:
  // The longest are first.
  std::vector<Wait> OfBusy;
  std::vector<Wait> OfIdle; // whoever called
  uint64_t BusyWallNs = 0;
  uint64_t IdleThreads = 0;
  uint64_t IdleNs = 0;
};

} // namespace tally::render

#endif
