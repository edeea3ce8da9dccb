// The one in-memory model: what the reader makes of any number of files, and all that views see.
// It holds no pointer into a file.

#ifndef TALLY_DRIVER_MODEL_PROFILE_H
#define TALLY_DRIVER_MODEL_PROFILE_H

#include "driver/model/events.h"
#include "driver/model/figures.h"
#include "driver/model/memory.h"
#include "driver/model/mpi.h"
#include "driver/model/ranks.h"
#include "driver/support/problem.h"
#include "rt/format/figures.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/StringSet.h"

#include <array>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

namespace tally::model {

using FunctionId = uint32_t;
using SiteId = uint32_t;
using PathId = uint32_t;

/// Stands for time outside all probed functions, and for the caller of main.
constexpr FunctionId Unprobed = 0;
/// The site of a callback.
constexpr SiteId NoSite = 0;

/// One row of a report, shared by all processes. Its strings are interned.
struct Function {
  llvm::StringRef Symbol;
  llvm::StringRef File;
  uint32_t Line = 0;
  bool IsNative = false;
  bool IsRegion = false;
  llvm::StringRef Groups = {};      // with commas between them
  llvm::StringRef Library = {};     // the name of a native function's ELF file, if that is known
  llvm::StringRef LambdaLines = {}; // see NameContext

  /// What people are shown as its place.
  llvm::StringRef fileOrLibrary() const { return Library.empty() || Line != 0 ? File : Library; }
};

/// Whether it is one of MPI's own functions, in C or Fortran.
bool isMpiCall(const Function &Fn);
/// "MPI_Send" for that, for "PMPI_Send", and for each of its Fortran names.
std::string mpiNameOf(llvm::StringRef Symbol);

/// The name of the row for the time in which threads were stopped or throttled.
constexpr llvm::StringLiteral StalledName = "[stalled]";

/// A place in the source that makes calls, shared by all processes.
struct Site {
  FunctionId Caller = Unprobed;
  llvm::StringRef File;
  uint32_t Line = 0;
  uint32_t Column = 0;
};

/// One function on one call path of one thread.
struct Path {
  FunctionId Fn = Unprobed;
  PathId Parent = 0;
  Figures Own;
  uint64_t FunctionTotalNs = 0; // its part in its function's total, where recursion counts once
  bool IsRecursive = false;     // its function is also further up
  bool IsCut = false;           // stands for many paths below Parent
  bool IsFolded = false;        // is cut for the sake of a recursion, not of the memory limit
  /// It holds the counts of light probes whose paths are not known, and no time. Parent is the
  /// root.
  bool IsPathless = false;
};

/// What a path adds to its function's row.
Figures shareOfFunction(const Path &Part);

struct Call {
  PathId Caller;
  PathId Callee;
  SiteId From;
  CallKind Kind;
  uint64_t Calls;
  FunctionId Host = Unprobed; // where Caller is a region, the function whose code made the calls
  bool EntersRegion = false;  // its Kind is Callback, but it begins a region
  // Its share of Callee's time, in which recursion counts once.
  bool TimeIsEstimated = false;
  uint64_t TotalNs = 0;
  uint64_t TotalCpuNs = 0;
};

struct Thread {
  int32_t Pid = 0;
  int32_t Tid = 0;
  uint32_t Index = 0;
  uint32_t Members = 1; // more if later threads reused the record of ended ones
  std::string Name;
  bool HasEnded = false;
  bool HasCrashed = false;
  bool IsTimed = true;
  uint64_t WallNs = 0;
  uint64_t OverheadNs = 0;    // the part of WallNs that the probes took, by estimate
  bool IsMostlyLight = false; // default probes took no more of that than light ones
  ThreadTimes Times;
  bool IsSampled = false;  // Times and its paths' CPU figures are known
  bool IsIdle = false;     // see markIdleThreads()
  std::vector<Path> Paths; // the root is first, and a parent precedes its children
  std::vector<Call> Calls;
  PathId LastSeen = 0;
  std::array<uint64_t, layout::PartCount> ToolBytes = {};
};

/// The functions on the path that ends at Paths[Id], or the innermost Most of them. The outermost
/// is first.
std::vector<FunctionId> framesOf(llvm::ArrayRef<Path> Paths, PathId Id, size_t Most = SIZE_MAX);
inline std::vector<FunctionId> lastSeenIn(const Thread &Seen) {
  return framesOf(Seen.Paths, Seen.LastSeen);
}

/// Marks those threads of one process that hardly ran while another did, and their blocked time.
/// A thread that mostly waited for a lock had work to do, and is not idle.
void markIdleThreads(llvm::MutableArrayRef<Thread> Threads,
                     llvm::function_ref<llvm::StringRef(FunctionId)> SymbolOf);

enum class Ending : uint8_t { Exit, Signal, Killed, Running, Exec };

/// The part of a process's life that its figures are of. Times count from its start.
struct Interval {
  std::string From; // a snapshot, or empty for the start or a reset
  std::string To;   // a snapshot, or empty for the end
  uint64_t FromNs = 0;
  bool IsAfterReset = false;

  bool isWhole() const { return From.empty() && To.empty() && !IsAfterReset; }
};

struct OpenMp;
// See locks.h, io.h and latency.h.
struct LockLog;
struct IoLog;
struct LatencyLog;

struct Process {
  std::string File;
  std::string Host;
  std::string Executable;
  std::vector<std::string> Arguments;
  int32_t Pid = 0;
  int32_t Rank = -1;   // a rank's children have none
  int32_t JobSize = 0; // 0 if unknown
  uint32_t Job = 0;    // tells the profile's jobs apart, from 1 up
  uint64_t StartUnixNs = 0;
  uint64_t WallNs = 0;
  uint64_t PausedNs = 0; // part of WallNs, but not of its threads'
  Ending Ended = Ending::Killed;
  int32_t Signal = 0;
  bool UsedCycleCounter = false; // at the end of the run
  bool ExitedAtOnce = false;     // by _exit, with no exit handlers run
  layout::Timing Mode = layout::Timing::Adaptive;
  uint32_t Flags = 0; // layout::ProfileFlags
  std::array<uint64_t, layout::PartCount> ToolBytes = {};
  uint64_t UnusedToolBytes = 0;
  Memory Resident;
  HeapAccounting Heap;
  Communication Mpi;
  std::shared_ptr<OpenMp> Teams; // null without parallel regions
  Metering Metrics;
  Sampling Samples;
  Interval Covers;
  EventLog Events;
  // Each of these three is null unless it was recorded.
  std::shared_ptr<const LockLog> Locks;
  std::shared_ptr<const IoLog> Io;
  std::shared_ptr<const LatencyLog> Latencies;
  std::vector<Fact> Facts;
  std::vector<RegionFault> RegionFaults;
  std::vector<Thread> Threads;
  bool IsPooled = false; // its threads' figures and calls are in a Pool
};

/// Gives equal strings, functions and sites one identity, whichever file they come from.
class Catalog {
public:
  Catalog();

  llvm::StringRef intern(llvm::StringRef Text) { return Strings.insert(Text).first->getKey(); }
  /// With OnePerSymbol, functions from different files are the same.
  FunctionId addFunction(const Function &New, bool OnePerSymbol);
  /// Position is the site's among those of its caller. It tells apart sites that have no line.
  SiteId addSite(const Site &New, uint32_t Position);

  /// Gives a place in the source to a function that has none.
  void place(FunctionId Id, llvm::StringRef File, uint32_t Line);

  const Function &function(FunctionId Id) const { return Functions[Id]; }
  const Site &site(SiteId Id) const { return Sites[Id]; }
  llvm::ArrayRef<Function> functions() const { return Functions; }

  // These three change nothing, so any number of threads may call them at once. Each gives nothing
  // where its counterpart above would have had to change the catalog.
  std::optional<llvm::StringRef> findString(llvm::StringRef Text) const;
  std::optional<FunctionId> findFunction(const Function &New, bool OnePerSymbol) const;
  std::optional<SiteId> findSite(const Site &New, uint32_t Position) const;
  /// Takes over strings that it lacks. Their addresses stay the same.
  void adopt(llvm::StringSet<> &More);

private:
  llvm::StringSet<> Strings;
  std::vector<Function> Functions;
  std::vector<Site> Sites;
  llvm::DenseMap<std::pair<const char *, const char *>, FunctionId> FunctionIds;
  llvm::DenseMap<std::tuple<FunctionId, const char *, uint32_t, uint32_t>, SiteId> SiteIds;
};

/// The paths and calls of many processes, added up to save memory; see reader/path_pool.h.
struct Pool {
  size_t FirstProcess = 0; // an index
  Thread Sum;              // it stands for no thread, so it has no members and no wall time
};

struct Profile {
  Catalog Code;
  std::vector<Process> Processes; // ranks first, in their order
  std::vector<Rank> Ranks;
  std::vector<FunctionSpread> Spreads; // over the ranks
  std::vector<Pool> Pools;             // at most one of timed threads, and one of untimed threads
  std::vector<Binary> Binaries;        // read only for the views that show them
  LineTable Source;                    // read only for the views that show lines
  /// Why some of the code that samples met has no names or no lines.
  std::vector<Problem> UnknownCode;
  /// Files that were skipped, or read only in part.
  std::vector<Problem> Losses;
  size_t OlderRuns = 0; // that were left out
  bool IsNet = false;   // the probes' time is moved from each path to its thread's root
  std::vector<std::string> OnlyThreads; // the names or ids of those that were kept; empty for all
};

/// Whether any process has CPU times.
bool hasCpuTimes(const Profile &Whole);

} // namespace tally::model

#endif
