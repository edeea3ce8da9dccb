// One thread's sums of time, and how much of them its samples have accounted for.
//
// The thread itself, its signal handler and the watcher all bring the sums up to date. Whoever
// finds another at it gives up at once, which loses nothing: the next one reads the same clocks.

#ifndef TALLY_RT_SAMPLES_THREAD_ACCOUNT_H
#define TALLY_RT_SAMPLES_THREAD_ACCOUNT_H

#include "rt/format/atomics.h"
#include "rt/samples/records.h"
#include "rt/store/mapping.h"

namespace tally::rt {

/// How long it has waited for a core. It opens a file, and returns false if that fails.
bool readRunnableNs(int Tid, uint64_t &Into);
uint64_t nsIn(uint64_t Ticks);
constexpr uint64_t gain(uint64_t Now, uint64_t Before) { return Now > Before ? Now - Before : 0; }

/// Follows a count that only rises, and leaves out what it gains while the process is paused.
class PausableCount {
public:
  void start(uint64_t Count);
  /// Returns the gain since the last time. A pause in between takes its share of the time.
  uint64_t advance(uint64_t Count);
  uint64_t last() const { return Last; }

private:
  uint64_t Last;
  uint64_t Ticks;
  uint64_t PausedTicks;
};

/// What the watcher remembers of a thread from one look to the next.
struct LastLook {
  uint32_t Member; // which of the threads that have used the record it was
  bool WasAsleep;
  uint64_t Ticks;
  uint64_t PausedTicks;
  uint64_t CpuNs;
  uint64_t RunnableNs;
  uint64_t HeldUpNs;        // for how long it has been ready to run, and has not
  layout::Sample *Asleep;   // where, if that is known
  uint64_t SamplesWhenDeaf; // its count of signals when the watcher last stood in for them, plus 1
};

/// It is the thread's ThreadTimes section, and is made of zeroed memory.
class ThreadAccount {
public:
  static constexpr layout::SectionKind Is = layout::ThreadTimes::Is;

  /// Null if the thread has none.
  static ThreadAccount *find(const layout::Thread &Any);
  /// Makes or takes over the calling thread's. Time that the thread has used so far is left out.
  static void open(layout::Thread &Me);
  /// For the calling thread, as it ends. Without a watcher, it may open a file.
  void close(bool IsWatched);

  /// Whether it counts the thread that has the record now.
  bool isOpen() const { return load(Member) != 0; }
  /// Brings the CPU time up to date. Returns the thread's clock, or 0 if it could not.
  uint64_t updateCpu();
  /// The same for the time spent waiting for a core, which takes a file.
  uint64_t updateRunnable();

  /// The CPU time that no sample has yet.
  uint64_t unsampledNs() const;
  /// Gives that time to a sample, and returns it.
  uint64_t chargeCpu(const SampleKey &Key);
  void writeOffUnsampled() { store(SampledNs, load(Record.CpuNs)); }
  layout::Sample &sampleAt(const SampleKey &Key) { return Samples.find(Record, Key); }

  layout::ThreadTimes Record;
  // The rest is runtime only.
  LastLook Look;
  uint64_t OpenedTicks;
  uint64_t CpuAtOpening;
  uint64_t RunnableAtOpening;
  uint64_t Signals; // how many its timer has sent
  uint32_t Member;  // which of the threads that have used the record it counts, or 0
  bool HasTimer;

private:
  bool lock();
  void unlock();
  void addRunnable(uint64_t Waited);

  SampleTable Samples;
  PausableCount Cpu;
  PausableCount Runnable;
  uint64_t SampledNs;
  uint64_t SleepsAtOpening;
  int32_t Tid;
  bool IsLocked;
};

/// For each thread that lives.
template <typename Action> void forEachAccount(Action Act) {
  for (layout::Thread *Live = load(TheHeader->NewestThread); Live; Live = Live->Previous)
    if (ThreadAccount *Its = load(Live->HasEnded) == 0 ? ThreadAccount::find(*Live) : nullptr;
        Its && Its->isOpen())
      Act(*Live, *Its);
}

} // namespace tally::rt

#endif
