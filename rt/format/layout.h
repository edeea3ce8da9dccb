// The core records of a profile. The other headers in this folder define the optional ones.
//
// A profile is the runtime's own memory: a Header at offset 0, then records that point to one
// another by address. Header::Base says where the file was mapped. The process can die at any
// instruction, so every record is filled in before anything points to it, and is never freed.
// Fields marked "runtime" mean nothing to a reader. Nor do Siblings, which are the links of
// the trie in which the runtime looks a record up. docs/architecture.md explains the terms.

#ifndef TALLY_RT_FORMAT_LAYOUT_H
#define TALLY_RT_FORMAT_LAYOUT_H

#include <cstddef>
#include <cstdint>

namespace tally::layout {

constexpr char Magic[8] = {'\x89', 'T', 'A', 'L', 'L', 'Y', '\r', '\n'};
constexpr uint32_t FormatVersion = 2;

/// Within the output folder, where a child's profile goes if its parent has given up the right to
/// the folder itself.
constexpr char ChildrensFolder[] = "unprivileged/profiles";

/// What the compiler knows about a call. Whether its callee has probes shows only when it runs.
enum class SiteKind : uint8_t {
  Bound,    // direct if the callee has probes, else native
  Language, // direct if the callee has probes, else special
  Virtual,
  Indirect,
};

enum SiteFlags : uint8_t {
  SiteKindMask = 3,
  SiteIsTail = 1 << 2,      // no probe follows the call
  SiteCallsLocal = 1 << 3,  // the callee has internal linkage
  SiteCallsSilent = 1 << 4, // the callee is probed but needs no code for it; see its descriptor
  SiteRepeats = 1 << 5,     // one vector operation, and a call for each of its lanes
  SiteTransfers = 1 << 6,   // a coroutine suspends, and the callee goes on in its place
};

enum FunctionFlags : uint8_t {
  FunctionIsLocal = 1 << 0,
  FunctionIsInline = 1 << 1, // every object may hold a copy, and all are the same function
  FunctionIsNative = 1 << 2,
  FunctionIsRegion = 1 << 3,
  FunctionHasGroups = 1 << 4, // in a descriptor
  FunctionIsLight = 1 << 5,   // it has light probes, and no node of its own
  FunctionHasLambdas = 1 << 6,
};

struct Node;
struct Edge;

/// Takes the place of the counter in a node's own slot.
struct RecursionState {
  uint32_t Spent; // runtime: what the recursions below the node have spent on nodes
  /// Its timed calls other than outermost ones, less the returns from them. A tail call or a throw
  /// may hide a return, and an untimed call may feign one. Shortest is then not to be trusted.
  uint32_t UnendedCalls;
};

/// Counts the calls from one site, and leads to the node that they enter. A thread's position is
/// the address of a slot, in a thread-local word.
struct Slot {
  union {
    /// Each call takes one off. While it is negative the call goes through the runtime, which
    /// times it; adding UntimedBias ends that.
    int64_t Counter;
    Edge *Targets; // runtime: the edges of a virtual or indirect site
    RecursionState OfNode;
  };
  union {
    Slot *Callee; // the called node's own slot, or null before the first call
    /// runtime: how far the slot of a virtual or indirect site is from that of the edge which its
    /// probe tries first. Zero leads back to the site.
    int32_t ToBusiest;
  };
  union {
    uint32_t Key;     // of the descriptor that is expected to enter through this slot, or 0
    uint32_t ToCache; // runtime: how far it is to the entries of its TargetCache, or 0
  };
  uint32_t Index; // 0 for a node's own slot, 1 and up for its sites, or EdgeIndex
};

constexpr int64_t UntimedBias = int64_t{1} << 62;
constexpr uint32_t EdgeIndex = UINT32_MAX;

constexpr uint64_t callsIn(int64_t Counter) {
  return (0 - static_cast<uint64_t>(Counter)) & (UntimedBias - 1);
}

/// Size bytes follow it, then a zero.
struct Text {
  Text *Siblings[2];
  uint64_t Hash; // runtime: its key in the trie
  uint64_t Size;
};

/// Native functions that change what the runtime must do, or tell how a process ended.
enum class Role : uint8_t {
  None,
  Unwinds,
  Execs,
  ExitsAtOnce,
  Aborts,
  SharesMemory,
  NeedsOneThread,
  GivesUpRights,
  LeavesRegion // also a probed function: it has returned with a region open
};

enum class SectionKind : uint32_t;

struct Function;

struct Site {
  const Text *File;
  const Text *CalleeSymbol; // null at a virtual or indirect site
  Function *Callee;         // runtime: the probed function that has answered, or null
  uint32_t Line;
  uint16_t Column;
  uint8_t Flags; // SiteFlags
  uint8_t Lanes; // calls made for each one counted
};

/// SiteCount sites follow it. A region has one for each function that it is open in, with a copy of
/// that function's sites.
struct Function {
  Function *Siblings[2];
  uint64_t Hash;
  /// Null for native code that was called through a pointer and is not in a dynamic symbol table.
  const Text *Symbol;
  /// The source file; for native code called through a pointer, its ELF file.
  const Text *File;
  const Text *Library; // the name of its ELF file, or null if that is not known
  const Text *Groups;  // with commas between them, or null
  union {
    Function *Host;          // of a region: whose sites it has, or null
    const Text *LambdaLines; // with FunctionHasLambdas: of the lambdas among its template arguments
  };
  uint64_t Address;     // as its ELF file counts, or 0 if that is not known
  Function *Probed;     // runtime: of a native one, the probed function that it proved to be
  uint64_t LoadedAt;    // runtime: where it is in memory, if it is probed or has no symbol
  uint64_t WindowTicks; // runtime: the time of its latest timed calls
  uint32_t WindowCalls; // runtime: the timed calls in WindowTicks
  uint32_t Line;
  uint32_t SiteCount;
  uint8_t Flags; // FunctionFlags
  Role Does;
  uint8_t IsHot;          // runtime: its calls have proved short, so new paths need little timing
  uint8_t AwaitsSymbol;   // runtime: its name has yet to be looked up
  uint32_t IsSwitchedOff; // runtime: one of its groups is not timed
  uint32_t Cycle;         // runtime: see cycleOf()
};

struct Thread;
struct Section;

/// Whether a node's new calls read the clock. A reader takes any value but On to mean that they do
/// not.
enum class TimerState : uint8_t {
  On,
  Hot,         // they have proved too short, or nothing is timed; the watcher gives it its time
  SwitchedOff, // the program has asked for that, by the function's group
};

/// How a node was entered. All but the first may leave it with time but no call. That of a wrong
/// guess is then its caller's.
enum class Opener : uint8_t {
  OwnCall,     // by a call that it counts
  Fork,        // it was entered before the fork that made this process
  Interval,    // in a reader's copy: it was entered before the interval began
  MovedRegion, // an open region was carried to it or away from it
  WrongGuess,  // a site's first call was taken for native, until its callee's probes ran
  Resumed,     // a fiber came back into a call of it, whose timer had stopped at the switch
};

/// Why one node stands for many paths to its function: for all below its Parent that have no node
/// of their own.
enum class Sharing : uint8_t {
  None,
  Cut,    // the memory limit was near
  Folded, // they lie in a recursion with too many paths
};

enum LatencyFlags : uint8_t {
  NodeIsFollowed = 1 << 0, // it is in TALLY_LATENCY or below such a node, so its calls are observed
  NodeStaysTimed = 1 << 1, // however short its calls are
};

/// One function on one call path of one thread. A slot for each of its sites follows it.
///
/// A call to a function that is already on the path adds nothing to the path's set of functions.
/// All nodes with the same set below one Head are a recursion, with one node for each function.
struct Node {
  Function *Fn; // null for a thread's root, which stands for its time outside probed code
  Node *Parent;
  Node *Head; // itself, where Fn is new on the path
  Node *Previous;
  Thread *Tree;   // runtime: whose tree it is in
  Node *Children; // runtime: a trie of the nodes that it calls
  Node *Siblings[2];
  Edge *Callbacks; // runtime: a trie of its edges that have no site
  Section *Sections;

  // Clock ticks. Between two clock reads, one node owns the thread's time. The watcher hands that
  // time on to the untimed nodes in which it finds the thread.
  uint64_t Owned;
  uint64_t Lent;
  uint64_t Received;
  uint64_t Settled; // how much of Owned the watcher has dealt with
  uint64_t Shortest;
  uint64_t Longest;
  uint64_t TimedCalls;
  uint64_t OuterStart; // when its outermost open call began, or 0
  uint64_t InnerStart; // runtime: when its innermost open call began, in a recursion
  union {
    uint64_t WindowTicks; // runtime: the time of its latest timed calls
    Node *LastOwner; // runtime: of an untimed node, the one that was last found to own its time
  };

  uint32_t Id;        // 0 for the root, and one more than Previous has
  uint32_t Sightings; // how often the watcher found the thread here
  TimerState Timer;
  Sharing Shared;
  Opener OpenedBy;
  uint8_t IsPlain;       // runtime: its calls from Parent need nothing but their timer
  uint16_t StackMark;    // runtime: the highest stack address of a callback to it, in kilobytes
  uint8_t CallsWhileOff; // runtime: since its timer was switched off
  uint8_t Latencies;     // runtime: LatencyFlags
  Slot Self;

  template <typename Sorter> constexpr void sortFields(Sorter &Sort) const {
    Sort.counters(Owned, Lent, Received, TimedCalls, Sightings);
    Sort.levels(Shortest, Longest, OuterStart, Timer);
    Sort.others(Fn, Parent, Head, Previous, Tree, Children, Siblings, Callbacks, Sections, Settled,
                InnerStart, WindowTicks, Id, Shared, OpenedBy, IsPlain, StackMark, CallsWhileOff,
                Latencies, Self);
  }
};

/// Added to a target whose library has been unloaded, so that it matches no call.
constexpr uintptr_t TargetIsGone = uintptr_t{1} << 63;

/// The calls from a virtual or indirect site to one target, or the entries into one function that
/// no site asked for: callbacks, signal handlers, main and the start of a thread.
struct Edge {
  Edge *Previous;
  Edge *Siblings[2];
  union {
    uint64_t Hash;        // runtime: a callback's key in the trie
    uint32_t TargetCount; // runtime: of the site, in its first edge
  };
  Node *Caller;
  uint32_t SiteIndex; // of the caller's slot, or 0 if there is no site
  /// runtime: in the first of a node's callbacks, how far it is to their cache, or 0.
  uint32_t ToCallbackCache;
  /// Probes read it just below Via.
  union {
    uintptr_t Target;       // of a virtual or indirect call
    uintptr_t StackAtEntry; // of a callback: the stack pointer at its latest entry
  };
  Slot Via;
};

/// What the runtime spends its memory on.
enum class Part : uint8_t {
  Nodes,
  Slots,
  Edges,
  Functions,
  Names,
  LookupTables,
  Threads,
  Header,
  Samples,
  HeapAccounts,
  HeapBlocks,
  Events,
  Mpi,
  Stacks,
  Extras
};
constexpr const char *PartNames[] = {
    "tree_nodes",    "site_slots",     "edges",       "functions",      "names",
    "lookup_tables", "thread_records", "header",      "memory_samples", "heap_accounts",
    "heap_blocks",   "events",         "mpi_records", "cpu_samples",    "locks_io_latency"};
constexpr size_t PartCount = sizeof(PartNames) / sizeof(PartNames[0]);
constexpr size_t MaxParts = 16;
/// The name for what is reserved but holds no record.
constexpr const char *UnusedPartName = "unused";

struct Chunk;
struct RegionStack;

/// The first KeptThreads threads of a process keep their own record. Later ones take over the
/// record of an ended thread where they can, and add to its figures.
constexpr uint32_t KeptThreads = 256;

struct Thread {
  Thread *Previous;
  Node *Root;
  Node *NewestNode;
  Edge *NewestEdge;
  Section *Sections;
  Node *Owner;       // of the time since LastRead
  uint64_t LastRead; // of the clock
  Node *LastSeen;
  uint32_t InHook;  // runtime: its position and owner are changing
  uint32_t Index;   // 0 for the first, and one more than Previous has
  uint32_t Members; // how many threads have used this record
  int32_t Tid;      // of the latest of them
  uint32_t HasEnded;
  uint32_t HasCrashed;
  char Name[16];         // need not end in a zero
  Slot **Word;           // runtime: where its position is, while it lives
  Node *SharedNodes;     // runtime: a trie of them
  Chunk *Room;           // runtime: where its next record goes
  Thread *NextEnded;     // runtime: among the records that may be taken over
  RegionStack *Regions;  // null until it begins a region
  const Text *GivenName; // by the program, in place of Name
  uint64_t PausedSeen;   // the process's paused ticks at LastRead
  uint64_t Bytes[MaxParts];

  template <typename Sorter> constexpr void sortFields(Sorter &Sort) const {
    Sort.levels(NewestNode, NewestEdge, LastSeen, Members, Tid, HasEnded);
    Sort.others(Previous, Root, Sections, Owner, LastRead, InHook, Index, HasCrashed, Name, Word,
                SharedNodes, Room, NextEnded, Regions, GivenName, PausedSeen, Bytes);
  }
};

/// The start of an optional record. A reader skips the kinds that it does not know.
struct Section {
  Section *Previous;
  SectionKind Kind;
  uint32_t Size; // with this header
};

enum class Timing : uint8_t { Adaptive, Exact, Off };
enum class Clock : uint8_t { CycleCounter, Monotonic };
enum class Ending : uint8_t { Unknown, Exit, Signal, ExitAtOnce, Exec };

enum ProfileFlags : uint32_t {
  PathsWereCut = 1 << 0,
  FileIsIncomplete = 1 << 1,  // the file could not grow: pointers may lead past its end
  CallsWereLost = 1 << 2,     // some calls had no record to be counted in
  WatcherWasMissing = 1 << 3, // for some of the run, untimed calls' time stayed with their callers
  ClockSteppedBack = 1 << 4,
  HoldsLock = 1 << 5, // the process has an exclusive flock() on the file for as long as it lives
  ChildrenWereLost = 1 << 6,    // a forked child could not make a profile of its own
  RecordingWasStopped = 1 << 7, // a page of the file failed, and the process ran on without it
  WasSandboxed = 1 << 8,        // the program installed a seccomp filter
  ClockWasStopped = 1 << 9,     // that filter left no clock to read
  PathsWereFolded = 1 << 15,
  FibersChangedThread = 1 << 16, // two threads may have added to one counter at once
};

/// Names a process for good on one boot of one machine.
struct ProcessId {
  uint64_t Pid;
  uint64_t StartTime; // field 22 of /proc/PID/stat
};
constexpr size_t MaxLineage = 16;

struct RecordSizes {
  uint16_t OfHeader, OfThread, OfNode, OfSlot, OfEdge, OfFunction, OfSite, OfText;
};

struct Header {
  char Magic[8];
  uint32_t Version;
  uint32_t Flags; // ProfileFlags
  RecordSizes Sizes;
  uint64_t Base;
  uint64_t FileBytes;     // a shorter file is truncated; a longer one ends in unused space
  uint64_t ReservedBytes; // the runtime's memory; Thread::Bytes says what it is used for
  uint64_t MemoryLimit;
  Thread *NewestThread;
  Section *Sections;

  uint64_t NsPerTickQ32; // fixed point, so that probes never touch floating-point state
  uint32_t CallCostQ8;   // the ticks that the probes of one call take, in 256ths
  uint32_t TimerCostQ8;  // what timing a call adds to that
  uint64_t StartTicks;
  uint64_t LastAliveTicks; // the end of the run, unless a thread read the clock later
  uint64_t StartUnixNs;
  uint64_t Pauses; // see pausedTicksAt()

  const Text *Command; // each argument ends in a zero
  const Text *Executable;
  const Text *Host;
  const Text *RunName; // TALLY_RUN, or null
  uint64_t BootHash;
  ProcessId Lineage[MaxLineage]; // the process, its parent and so on; zero from where unknown

  int32_t Pid;
  int32_t Rank; // or -1
  int32_t Signal;
  Ending Ended;
  Timing Mode;
  Clock Source;
};

constexpr RecordSizes CurrentSizes = {sizeof(Header), sizeof(Thread),   sizeof(Node), sizeof(Slot),
                                      sizeof(Edge),   sizeof(Function), sizeof(Site), sizeof(Text)};

// Files depend on these.
static_assert(sizeof(Text) == 32 && sizeof(Site) == 32 && sizeof(Function) == 120);
static_assert(sizeof(Node) == 200 && sizeof(Edge) == 80 && sizeof(Section) == 16);
static_assert(sizeof(Thread) == 288 && sizeof(Header) == 440 && PartCount <= MaxParts);

/// Header::Pauses is twice the paused ticks so far. During a pause it is odd, and holds the time at
/// which the pause would have begun if it were the only one.
constexpr uint64_t pausedTicksAt(uint64_t Pauses, uint64_t Now) {
  return Pauses % 2 == 0 ? Pauses / 2 : Now > Pauses / 2 ? Now - (Pauses / 2) : 0;
}

constexpr bool isTimed(const Node &Path) { return Path.Timer == TimerState::On; }

constexpr bool isShared(const Node &Path) { return Path.Shared != Sharing::None; }

constexpr bool isRegion(const Function *Fn) { return Fn && (Fn->Flags & FunctionIsRegion) != 0; }

constexpr SiteKind kindOf(uint8_t Flags) { return static_cast<SiteKind>(Flags & SiteKindMask); }
constexpr bool hasTargets(SiteKind Kind) {
  return Kind == SiteKind::Virtual || Kind == SiteKind::Indirect;
}

inline const char *charsOf(const Text &Record) {
  return reinterpret_cast<const char *>(&Record + 1);
}
inline Site *sitesOf(Function &Fn) { return reinterpret_cast<Site *>(&Fn + 1); }
inline const Site *sitesOf(const Function &Fn) { return reinterpret_cast<const Site *>(&Fn + 1); }
/// Indexed by Slot::Index.
inline Slot *slotsOf(Node &Path) {
  return reinterpret_cast<Slot *>(reinterpret_cast<char *>(&Path) + offsetof(Node, Self));
}
/// The node that has Self as its own slot. Null stays null.
inline Node *nodeOf(const Slot *Self) {
  auto Address = reinterpret_cast<uintptr_t>(Self);
  return reinterpret_cast<Node *>(Address ? Address - offsetof(Node, Self) : 0);
}
inline const Slot *slotsOf(const Node &Path) { return slotsOf(const_cast<Node &>(Path)); }

} // namespace tally::layout

#endif
