// Makes and finds the records of rt/format/samples.h, within a share of TALLY_MEMORY_LIMIT.
//
// Signal handlers and the watcher come here at any moment, so nothing takes a lock, calls libc or
// needs thread-local storage.

#ifndef TALLY_RT_SAMPLES_RECORDS_H
#define TALLY_RT_SAMPLES_RECORDS_H

#include "rt/format/samples.h"
#include "rt/samples/unwind/code_object.h"

namespace tally::rt {

/// Null unless this profile records CPU time.
extern layout::Sampling *TheSampling;

/// For each new profile, a forked child's too. First is its first thread.
void openSampleRecords(layout::Thread &First);
/// Keeps the first reason that is given.
void noteObstacle(layout::NoSamples Obstacle);
void raiseSamplingFlag(layout::SamplingFlags Flag);

/// A frame as the unwinder has found it, with the addresses that it has in the process.
struct SeenFrame {
  const CodeObject *Object;
  uintptr_t Pc;
  uintptr_t FunctionStart; // or 0
  uint32_t Flags;          // layout::FrameFlags
};

/// The record for Count frames, of which the outermost comes first. Where memory is short, it has
/// the innermost frame alone, or is null.
const layout::StackFrame *findStack(const SeenFrame *Seen, size_t Count);

/// The binary that holds a call, by where that returns to, and in Address the call's place in its
/// file. Null if it is unknown, or the profile has no samples.
const layout::SampledObject *locateCall(const void *Return, uint64_t &Address);

/// The different StackShare keys of a stack. It is empty if they are not all known.
struct ShareKeys {
  const uintptr_t *First;
  const uintptr_t *End;
};
/// For Me's signal handler.
void addToStackShares(layout::Thread &Me, ShareKeys OnStack, uint64_t CpuNs);

/// The fields that tell one Sample of a thread from another.
struct SampleKey {
  const layout::Node *Path;
  const layout::StackFrame *Stack = nullptr;
  const layout::Node *Caller = nullptr;
  uint64_t SiteIndex = 0;
};

/// A thread's samples. It is made of zeroed memory.
class SampleTable {
public:
  /// Where memory has run out it gives a sample that says less, at worst only the thread.
  layout::Sample &find(layout::ThreadTimes &Times, const SampleKey &Key);
  /// Lists that last sample, before the thread is first looked at.
  void open(layout::ThreadTimes &Times, const layout::Node &Root);

private:
  layout::Sample *Trie;
  layout::Sample Anywhere;
};

} // namespace tally::rt

#endif
