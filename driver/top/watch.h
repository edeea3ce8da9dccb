// Follows the profiles of running processes, and works out what each thread has done lately.

#ifndef TALLY_DRIVER_TOP_WATCH_H
#define TALLY_DRIVER_TOP_WATCH_H

#include "driver/model/profile.h"
#include "driver/reader/samples/binaries.h"

#include <chrono>

namespace tally::top {

/// The processes that are running, and those that have ended since the sample before.
struct Sample {
  model::Profile Whole;
  /// For each thread of Whole, in order, what it did since the sample before: a root, and under it
  /// a path for each function.
  std::vector<model::Thread> Recent;
  double Seconds = 0; // since the sample before; 0 for the first, whose Recent is all there is
};

class Watch {
public:
  /// Of profiles, and of folders in which more may appear.
  explicit Watch(std::vector<std::string> Paths) : Paths(std::move(Paths)) {}

  void update();
  const Sample &latest() const { return Latest; }
  /// Why some paths gave no profile at the last update.
  llvm::ArrayRef<Problem> problems() const { return Problems; }

private:
  std::vector<std::string> filesToRead();

  std::vector<std::string> Paths;
  llvm::StringSet<> Finished;
  std::vector<Problem> Problems;
  /// Their symbol tables are read only once.
  std::shared_ptr<reader::SampledBinaries> Binaries =
      std::make_shared<reader::SampledBinaries>(symbols::Detail::Names);
  Sample Latest;
  std::optional<std::chrono::steady_clock::time_point> LatestTime;
};

size_t countRunning(const model::Profile &Whole);

} // namespace tally::top

#endif
