// The records of samples: where threads were when they used a processor, and where they waited.
//
//   Header::Sections ─► Sampling ─► SampledObject...           one for each program or library
//   Thread::Sections ─► ThreadTimes ─► Sample...               one for each node and stack
//                    └► StackShares ─► StackShare...         one for each function
//   Sample ─► Node                                             the thread's position
//          └► StackFrame ─► its Caller ─► ... ─► null          from the program counter outwards
//
// The kernel's sums in ThreadTimes are exact. Samples say how they divide among the places, and
// add up to them only roughly: the time after a thread's last sample, say, is in none. All threads
// share the frames. Times are in nanoseconds, and leave out pauses.

#ifndef TALLY_RT_FORMAT_SAMPLES_H
#define TALLY_RT_FORMAT_SAMPLES_H

#include "rt/format/hash.h"
#include "rt/format/heap.h"
#include "rt/format/section_kinds.h"

#include <string_view>

namespace tally::layout {

/// The path that stands for the kernel's own object, which has no file.
constexpr std::string_view VdsoPath = "[vdso]";
/// A longer build id is cut short.
constexpr size_t MostBuildIdBytes = 32;

/// A program or library that a sample has met.
struct SampledObject {
  SampledObject *Previous;
  const Text *Path; // absolute, or VdsoPath
  /// These two identify a file that has no build id. They are 0 if it has one, or was deleted.
  uint64_t FileSize;
  uint64_t ModifiedNs;
  uint32_t BuildIdSize;
  uint32_t Padding;
  char BuildId[MostBuildIdBytes];
};

enum FrameFlags : uint32_t {
  /// Address is the instruction that was about to run. In other frames it lies inside the call
  /// instruction, so that every Address can be looked up as it is.
  FrameWasInterrupted = 1 << 0,
  /// This outermost frame belongs to a function with a node: the sample's, or if that is native or
  /// a region, the nearest probed function above it that has not left by a tail call.
  FrameHasNode = 1 << 1,
  /// The callers of this outermost frame are not known, for lack of unwind tables or of memory.
  /// An outermost frame with neither flag is the start of the thread.
  FrameLacksCallers = 1 << 2,
  /// Tally's own code, such as a hook. What it calls is Tally's work as well.
  FrameIsTallys = 1 << 3,
};

/// One frame of a stack. Stacks that begin alike share their outer frames. Rounds of a recursion
/// are left out, but every function stays, and every frame was really called from its Caller.
struct StackFrame {
  StackFrame *Siblings[2];     // the links of the runtime's lookup tree
  const StackFrame *Caller;    // null in the outermost frame
  const SampledObject *Object; // null for generated code, whose Address is 0
  uint64_t Address;            // as the object's ELF file counts
  /// How far before Address its function starts by the unwind tables, or NoFunctionStart. This
  /// groups the addresses of a function that has no symbol.
  uint32_t IntoFunction;
  uint32_t Flags; // FrameFlags
};
constexpr uint32_t NoFunctionStart = UINT32_MAX;

/// All that one thread was seen to do at one node with one stack.
struct Sample {
  Sample *Previous;
  Sample *Siblings[2]; // the links of the runtime's lookup tree
  const Node *Path;    // of the same thread; its root outside probed code
  /// The innermost frame. It is null where only the node is known: the thread could not be
  /// interrupted, its stack could not be read, or memory ran out.
  const StackFrame *Stack;
  /// The call by which the thread came into Path, as in an Edge. It is known while Path's function
  /// has made no probed call of its own, so always for a native one. Else these are null and 0.
  const Node *Caller;
  uint64_t SiteIndex;

  uint64_t CpuNs;     // each interruption adds the thread's CPU time since the one before
  uint64_t CpuCount;  // of those interruptions
  uint64_t BlockedNs; // each look that finds it asleep here adds the time since the look before
  /// Long stalls, in which the thread could have run but did not: the process was stopped or
  /// throttled. They say nothing about the code that happened to be running. They are part of
  /// Path's own self time, where Path is the innermost timed call, and Stack is null.
  uint64_t StalledNs;
  /// What this stack has allocated, in a program without probes. Else it is null.
  HeapAccount *Heap;

  template <typename Sorter> constexpr void sortFields(Sorter &Sort) const {
    Sort.counters(CpuNs, CpuCount, BlockedNs, StalledNs);
    Sort.levels(Heap);
    Sort.others(Previous, Siblings, Path, Stack, Caller, SiteIndex);
  }
};

/// Among a thread's sections. It covers all threads that have used the record. What remains of
/// their wall time after CpuNs and RunnableNs was spent blocked or stopped.
struct ThreadTimes {
  static constexpr SectionKind Is = SectionKind::ThreadTimes;
  Section Head;
  Sample *NewestSample;
  /// The function that the thread was started with, or null. It stands for a thread without probes
  /// that ended before its first sample.
  const StackFrame *Start;
  uint64_t CpuNs;
  uint64_t RunnableNs;      // waiting for a core
  uint64_t StoppedNs;       // the part of Sampling::StoppedNs in which it lived
  const Sample *LastSample; // where it last ran or slept, if the profile has KeepsLastSamples

  template <typename Sorter> constexpr void sortFields(Sorter &Sort) const {
    Sort.counters(CpuNs, RunnableNs, StoppedNs);
    Sort.others(Head, NewestSample, Start, LastSample);
  }
};

/// The CPU time during which a function was on a thread's stack, while the thread was at or below a
/// shared node. The tree cannot tell whom that time was for.
struct StackShare {
  StackShare *Previous;
  StackShare *Siblings[2]; // the links of the runtime's lookup tree
  /// The function's LoadedAt. A share with a keyOfCall() is for one frame right below another.
  uint64_t Key;
  uint64_t CpuNs;

  template <typename Sorter> constexpr void sortFields(Sorter &Sort) const {
    Sort.counters(CpuNs);
    Sort.others(Previous, Siblings, Key);
  }
};

constexpr uint64_t keyOfCall(uint64_t CallerStart, uint64_t CalleeStart) {
  return hashPair(CallerStart, CalleeStart) >> 1;
}

/// Among a thread's sections.
struct StackShares {
  static constexpr SectionKind Is = SectionKind::StackShares;
  Section Head;
  StackShare *Newest;
  StackShare *Trie; // runtime
  /// Of the samples that have been shared out. One whose stack could not be read whole is not.
  uint64_t CpuNs;
  uint64_t Count;

  template <typename Sorter> constexpr void sortFields(Sorter &Sort) const {
    Sort.counters(CpuNs, Count);
    Sort.others(Head, Newest, Trie);
  }
};

/// Why a process has no samples of the program counter, or none from some moment on. Its threads'
/// CPU time is then given to nodes, for as long as the watcher runs.
enum class NoSamples : uint8_t {
  None,
  SwitchedOff,          // by the user
  KernelInterrupts,     // this kernel's CPU timers can make system calls fail
  SignalIsTaken,        // the program has set an action for it by a raw system call
  NoTimers,             // some thread could have no timer, or no stack for its signal
  Sandbox,              // the program installed a seccomp filter
  StacksAreHidden,      // process_vm_readv is refused, as under an emulator
  SignalsAreInterposed, // a sanitizer or a preloaded library stands between the program and libc
  Debugger,             // gdb might have stopped at each
};

enum SamplingFlags : uint8_t {
  /// `tally run` loaded the runtime into this process.
  WasPreloaded = 1 << 0,
  /// Memory for samples ran out, and later stacks are shorter or missing. No time is lost.
  StacksWereCut = 1 << 1,
  /// The kernel does not tell the time spent waiting for a core, which so counts as blocked.
  LacksRunnableTime = 1 << 2,
  KeepsLastSamples = 1 << 3,
};

/// Among the header's sections.
struct Sampling {
  static constexpr SectionKind Is = SectionKind::Sampling;
  Section Head;
  SampledObject *NewestObject;
  uint64_t StoppedNs; // for how long the whole process stood still, as after SIGSTOP
  NoSamples Obstacle;
  uint8_t Flags; // SamplingFlags
  uint8_t Padding[6];

  template <typename Sorter> constexpr void sortFields(Sorter &Sort) const {
    Sort.counters(StoppedNs);
    Sort.others(Head, NewestObject, Obstacle, Flags, Padding);
  }
};

static_assert(sizeof(SampledObject) == 72 && sizeof(StackFrame) == 48 && sizeof(Sample) == 96);
static_assert(sizeof(ThreadTimes) == 64 && sizeof(Sampling) == 40);
static_assert(sizeof(StackShare) == 40 && sizeof(StackShares) == 48);

} // namespace tally::layout

#endif
