// The one definition of what the pass emits, the runtime records and the reader finds in a file.
//
// A profile is the runtime's own memory: a Header at offset 0, then records that point to one
// another by address. Header::Base says where the file was mapped. The process can die at any
// instruction, so every record is filled in before anything points to it, and is never freed.
// Fields marked "runtime only" mean nothing to a reader. docs/format.md tells the rest.

#ifndef TALLY_RT_FORMAT_LAYOUT_H
#define TALLY_RT_FORMAT_LAYOUT_H

#include <cstddef>
#include <cstdint>

// What probes refer to. The suffix changes whenever Descriptor, Slot or the hooks' registers do,
// so that objects from an incompatible Tally fail to link or load, with the name for a message.
#define TALLY_ABI_NAME(Name) "__tally_" #Name "_v1__needs_the_tally_that_compiled_it"

namespace tally::layout {

constexpr char Magic[8] = {'\x89', 'T', 'A', 'L', 'L', 'Y', '\r', '\n'};
constexpr uint32_t FormatVersion = 1;

/// Within the output folder, where a child's profile goes if its parent has given up the right to
/// the folder itself.
constexpr char ChildrensFolder[] = "unprivileged/profiles";

//===--- What the pass puts into a program ------------------------------------------------===//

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
};

enum FunctionFlags : uint8_t {
  FunctionIsLocal = 1 << 0,
  FunctionIsInline = 1 << 1, // every object may hold a copy, and all are the same function
  FunctionIsNative = 1 << 2,
  FunctionIsRegion = 1 << 3,
  FunctionHasGroups = 1 << 4, // in a descriptor
};

/// A probed function, in read-only data. Offsets count from the descriptor, so loading it needs
/// no relocation. Offsets to strings and other descriptors follow it, then ULEB128 numbers, of
/// which those in <> index the offsets:
///
///     flags, <symbol>, <file>, line, alias count, <alias>..., [<groups>],
///     and for each site: flags, <file>, line, column, [<callee>], [lanes]
struct Descriptor {
  uint32_t Key; // with HashHigh, a hash of all that follows; never zero
  uint32_t HashHigh;
  int32_t Entry; // the function's first instruction
  int32_t Spare; // zeroed room for its slots if it has more than MaxSharedSpareSlots, else 0
  uint32_t SiteCount;
  uint32_t OffsetCount;
};

/// What an ifunc resolver lends the runtime while it runs.
constexpr unsigned ResolverFrameWords = 3;

/// With no memory left for a node, probes write to spare slots that nobody reads.
constexpr uint32_t MaxSharedSpareSlots = 2048;

struct Node;
struct Edge;

/// One way into a node. A thread's position is the address of a slot, in a thread-local word.
struct Slot {
  union {
    /// Each call takes one off. While it is negative the call goes through the runtime, which
    /// times it; adding UntimedBias ends that.
    int64_t Counter;
    Edge *Targets; // at a virtual or indirect site; runtime only
  };
  union {
    Slot *Callee; // the called node's own slot, or null before the first call
    /// A virtual or indirect site holds a cache of its edges instead. The probe adds to the
    /// slot's address the 64-bit entry at byte
    /// `CacheOffset + CacheBias + ((target * Multiplier >> 32) & Mask)` from it. When all is
    /// zero, that leads back to the slot.
    struct {
      uint32_t Multiplier;
      uint32_t Mask;
    } Cache;
  };
  union {
    uint32_t Key; // of the descriptor that is expected to enter through this slot, or 0
    uint32_t CacheOffset;
  };
  uint32_t Index; // 0 for a node's own slot, 1 and up for its sites, or EdgeIndex
};

constexpr int64_t UntimedBias = int64_t{1} << 62;
constexpr uint32_t EdgeIndex = UINT32_MAX;
constexpr uint32_t CacheBias = offsetof(Slot, Cache);

constexpr uint64_t callsIn(int64_t Counter) {
  return (0 - static_cast<uint64_t>(Counter)) & (UntimedBias - 1);
}

/// Low bits of the position that a function was entered from, if it must put that back itself.
enum ReturnTags : uintptr_t { ReturnRestores = 1, ReturnIsTimed = 2 };

//===--- What the runtime records ---------------------------------------------------------===//

/// Size bytes follow it, then a zero.
struct Text {
  Text *Siblings[2]; // runtime only
  uint64_t Hash;     // runtime only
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

struct Function;

struct Site {
  const Text *File;
  const Text *CalleeSymbol; // null at a virtual or indirect site
  Function *Callee;         // runtime only
  uint32_t Line;
  uint16_t Column;
  uint8_t Flags; // SiteFlags
  uint8_t Lanes; // calls made for each one counted
};

/// SiteCount sites follow it. A region has one for each function that it is open in, with a copy of
/// that function's sites.
struct Function {
  Function *Siblings[2]; // runtime only
  uint64_t Hash;
  /// Null for native code that was called through a pointer and is not in a dynamic symbol table.
  const Text *Symbol;
  /// The source file; for native code called through a pointer, its ELF file.
  const Text *File;
  const Text *Library;  // the name of its ELF file, or null if that is not known
  const Text *Groups;   // with commas between them, or null
  Function *Host;       // of a region: whose sites it has, or null
  uint64_t Address;     // of such native code, as its ELF file counts
  Function *Probed;     // runtime only
  uint64_t LoadedAt;    // runtime only
  uint64_t WindowTicks; // runtime only
  uint32_t WindowCalls; // runtime only
  uint32_t Line;
  uint32_t SiteCount;
  uint8_t Flags; // FunctionFlags
  Role Does;
  uint8_t IsHot;          // runtime only
  uint8_t AwaitsSymbol;   // runtime only
  uint32_t IsSwitchedOff; // runtime only
  uint32_t Padding;
};

struct Thread;
struct Section;

/// One function on one call path of one thread. A slot for each of its sites follows it.
///
/// A call to a function that is already on the path adds nothing to the path's set of functions.
/// All nodes with the same set below one Head are a recursion, with one node for each function.
struct Node {
  Function *Fn; // null for a thread's root, which stands for its time outside probed code
  Node *Parent;
  Node *Head; // itself, where Fn is new on the path
  Node *Previous;
  Thread *Tree;      // runtime only
  Node *Children;    // runtime only
  Node *Siblings[2]; // runtime only
  Edge *Callbacks;   // runtime only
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
  uint64_t OuterStart;  // when its outermost open call began, or 0
  uint64_t InnerStart;  // runtime only
  uint64_t WindowTicks; // runtime only

  uint32_t Id;         // 0 for the root, and one more than Previous has
  uint32_t Sightings;  // how often the watcher found the thread here
  uint8_t IsHot;       // new calls are not timed
  uint8_t IsCut;       // past the memory limit, one node stands for all new paths to Fn
  uint8_t IsInherited; // entered before the fork that made this process
  uint8_t IsPlain;     // runtime only: its calls from Parent need nothing but their timer
  uint32_t StackMark;  // runtime only: the highest stack address of a callback to it, in kilobytes
  Slot Self;
};

/// The calls from a virtual or indirect site to one target, or the entries into one function that
/// no site asked for: callbacks, signal handlers, main and the start of a thread.
struct Edge {
  Edge *Previous;
  Edge *Siblings[2]; // runtime only
  uint64_t Hash;     // runtime only
  Node *Caller;
  uint32_t SiteIndex; // of the caller's slot, or 0 if there is no site
  uint32_t NeedsHook; // runtime only
  /// Probes read it just below Way. For a callback, the stack pointer at its latest entry.
  uintptr_t Target;
  Slot Way;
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
  Mpi
};
constexpr const char *PartNames[] = {
    "tree_nodes",    "site_slots",     "edges",      "functions",      "names",
    "lookup_tables", "thread_records", "header",     "memory_samples", "heap_accounts",
    "heap_blocks",   "events",         "mpi_records"};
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
  uint32_t InHook;  // runtime only
  uint32_t Index;   // 0 for the first, and one more than Previous has
  uint32_t Members; // how many threads have used this record
  int32_t Tid;      // of the latest of them
  uint32_t HasEnded;
  uint32_t Padding;
  char Name[16];         // need not end in a zero
  Slot **Word;           // runtime only
  Node *CutNodes;        // runtime only
  Chunk *Room;           // runtime only
  Thread *NextEnded;     // runtime only
  RegionStack *Regions;  // null until it begins a region
  const Text *GivenName; // by the program, in place of Name
  uint64_t PausedSeen;   // the process's paused ticks at LastRead
  uint64_t Bytes[MaxParts];
};

/// The start of an optional record. A reader skips the kinds that it does not know.
struct Section {
  Section *Previous;
  uint32_t Kind;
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

// Compiled probes depend on these.
static_assert(sizeof(Descriptor) == 24 && sizeof(Slot) == 24);
static_assert(offsetof(Slot, Callee) == 8 && offsetof(Slot, Key) == 16);
static_assert(offsetof(Edge, Way) - offsetof(Edge, Target) == 8);
static_assert(offsetof(Node, Self) + sizeof(Slot) == sizeof(Node));
// Files depend on these.
static_assert(sizeof(Text) == 32 && sizeof(Site) == 32 && sizeof(Function) == 120);
static_assert(sizeof(Node) == 200 && sizeof(Edge) == 80 && sizeof(Section) == 16);
static_assert(sizeof(Thread) == 288 && sizeof(Header) == 440 && PartCount <= MaxParts);

/// Header::Pauses is twice the paused ticks so far. During a pause it is odd, and holds the time at
/// which the pause would have begun if it were the only one.
constexpr uint64_t pausedTicksAt(uint64_t Pauses, uint64_t Now) {
  return Pauses % 2 == 0 ? Pauses / 2 : Now > Pauses / 2 ? Now - (Pauses / 2) : 0;
}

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
