// A progress bar on standard error, for work that proves slow while a terminal is there.

#ifndef TALLY_DRIVER_SUPPORT_PROGRESS_H
#define TALLY_DRIVER_SUPPORT_PROGRESS_H

#include <chrono>
#include <cstddef>

namespace tally {

class Progress {
public:
  /// Label says what is counted, such as "Reading profiles". With none, nothing is shown.
  Progress(const char *Label, size_t Total);
  /// Leaves no trace of the bar.
  ~Progress();
  Progress(const Progress &) = delete;
  Progress &operator=(const Progress &) = delete;

  void advance(size_t Steps);

private:
  const char *Label;
  size_t Total;
  size_t Done = 0;
  size_t ShownWidth = 0;
  std::chrono::steady_clock::time_point NextDrawing;
};

} // namespace tally

#endif
