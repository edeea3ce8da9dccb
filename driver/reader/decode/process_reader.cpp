// Reads what a file says of its process: who it was, how it ended and whether it is all there.

#include "driver/reader/decode/process_reader.h"

#include "driver/reader/decode/about_reader.h"
#include "driver/reader/decode/sections.h"
#include "driver/reader/decode/thread_reader.h"
#include "driver/reader/extras/extras.h"
#include "driver/reader/samples/sample_reader.h"
#include "driver/support/text.h"
#include "rt/format/secrets.h"

#include <csignal>
#include <numeric>

namespace tally::reader {
namespace {

using llvm::StringRef;

model::Process describe(const Image &Records, StringRef Path) {
  const layout::Header &Header = Records.header();
  model::Process Result;
  Result.File = Path.str();
  Result.Host = Records.text(Header.Host);
  Result.Executable = Records.text(Header.Executable);
  // The kernel lets no command line be longer.
  constexpr size_t MaxCommandBytes = size_t{6} << 20;
  std::string Command(Records.text(Header.Command).substr(0, MaxCommandBytes));
  for (StringRef Rest = secrets::hideInArguments(Command.data(), Command.size()); !Rest.empty();) {
    auto [Argument, Others] = Rest.split('\0');
    Result.Arguments.push_back(Argument.str());
    Rest = Others;
  }
  Result.Pid = Header.Pid;
  Result.Rank = Header.Rank;
  Result.StartUnixNs = Header.StartUnixNs;
  Result.Mode = Header.Mode;
  Result.UsedCycleCounter = Header.Source == layout::Clock::CycleCounter;
  Result.Flags = Header.Flags;
  return Result;
}

void countToolMemory(const layout::Header &Header, llvm::ArrayRef<const layout::Thread *> Threads,
                     model::Process &Result) {
  for (const layout::Thread *Record : Threads)
    for (size_t Part = 0; Part < layout::PartCount; ++Part)
      Result.ToolBytes[Part] += Record->Bytes[Part];
  uint64_t &HeaderBytes = Result.ToolBytes[static_cast<size_t>(layout::Part::Header)];
  HeaderBytes = std::max<uint64_t>(HeaderBytes, sizeof(Header));
  uint64_t Used = std::accumulate(Result.ToolBytes.begin(), Result.ToolBytes.end(), uint64_t{0});
  Result.UnusedToolBytes = std::max(uint64_t{Header.ReservedBytes}, Used) - Used;
}

/// A process that left no word may have been last seen in a call that ends it.
void inferEnding(layout::Role LastCall, model::Process &Result) {
  if (LastCall == layout::Role::Execs) {
    Result.Ended = model::Ending::Exec;
  } else if (LastCall == layout::Role::ExitsAtOnce) {
    Result.Ended = model::Ending::Exit;
    Result.ExitedAtOnce = true;
  } else if (LastCall == layout::Role::Aborts) {
    Result.Ended = model::Ending::Signal;
    Result.Signal = SIGABRT;
  }
}

void settleEnding(const layout::Header &Header, bool IsLive, llvm::ArrayRef<layout::Role> LastCalls,
                  model::Process &Result) {
  if (Header.Ended == layout::Ending::Exit) {
    Result.Ended = model::Ending::Exit;
  } else if (Header.Ended == layout::Ending::Signal) {
    Result.Ended = model::Ending::Signal;
    Result.Signal = Header.Signal;
  } else if (IsLive) {
    Result.Ended = model::Ending::Running;
  } else if (Header.Ended != layout::Ending::Unknown) {
    // These two are written ahead of a call that may fail.
    inferEnding(Header.Ended == layout::Ending::Exec ? layout::Role::Execs
                                                     : layout::Role::ExitsAtOnce,
                Result);
  } else {
    for (layout::Role LastCall : LastCalls)
      if (Result.Ended == model::Ending::Killed)
        inferEnding(LastCall, Result);
  }
}

void noteLosses(const Image &Records, bool IsDamaged, const model::Process &Read,
                std::vector<Problem> &Losses) {
  uint64_t Expected = Records.header().FileBytes;
  std::string Name = "'" + Read.File + "'";
  if ((Read.Flags & layout::RecordingWasStopped) != 0)
    Losses.push_back({Name + " was truncated, or its disk filled up, and its process ran on "
                             "without it",
                      "leave a running program's profile alone, and keep room on its disk"});
  else if ((Read.Flags & layout::FileIsIncomplete) != 0 && (Read.Flags & layout::WasSandboxed) != 0)
    Losses.push_back({Name + " is incomplete: the room set aside for its sandbox ran out",
                      "raise TALLY_MEMORY_LIMIT, of which that room is an eighth"});
  else if ((Read.Flags & layout::FileIsIncomplete) != 0)
    Losses.push_back({Name + " is incomplete: it could not grow, and later records are missing",
                      "free some disk space, raise `ulimit -f` or set TALLY_OUTPUT elsewhere"});
  else if (Records.size() < Expected && Read.Ended == model::Ending::Running)
    Losses.push_back({Name + " grew while it was read", "run the report again"});
  else if (Records.size() < Expected)
    Losses.push_back({Name + " is truncated: it has " + grouped(Records.size()) + " of " +
                          counted(Expected, "byte"),
                      "if it is a copy, copy it again"});
  else if (IsDamaged)
    Losses.push_back({Name + " is damaged: some of its records make no sense and are left out",
                      "run the program again; if this recurs, check it for stray writes"});
}

} // namespace

model::Process decodeProcess(const Image &Records, StringRef Path, bool IsLive,
                             const DecodeOptions &How, ElfSymbols &Symbols, CatalogAccess &Code,
                             std::vector<Problem> &Losses) {
  model::Process Result = describe(Records, Path);
  bool IsDamaged = Result.Mode > layout::Timing::Off;
  if (IsDamaged)
    Result.Mode = layout::Timing::Adaptive;

  ThreadWalk<std::vector> Walk(Records, How.IsNet);
  ThreadReader Reader(Records, Symbols, Code);
  SampledBinaries OwnBinaries(symbols::Detail::Names);
  SampledBinaries &Binaries = How.Binaries ? *How.Binaries : OwnBinaries;
  SampleReader Samples(Records, Reader, Binaries, Code);
  std::vector<layout::Role> LastCalls;
  for (const layout::Thread *Record : Walk.threads()) {
    ThreadFigures<std::vector> Figures = Walk.figuresOf(*Record);
    if (Figures.Paths.empty())
      continue;
    model::Thread &Added = Result.Threads.emplace_back(Reader.read(*Record, Figures));
    Added.Pid = Result.Pid;
    for (const model::RegionFault &Fault : Reader.faultsOf(*Record))
      Result.RegionFaults.push_back(Fault);
    Added.IsTimed = Result.Mode != layout::Timing::Off;
    Samples.read(*Record, Figures, How, Added);
    if (Figures.LastSeen != 0 && !Added.HasEnded)
      LastCalls.push_back(Figures.Functions[Figures.LastSeen]->Does);
  }
  Result.WallNs = Walk.wallNs();
  Result.PausedNs = Walk.pausedNs();
  Samples.complete(Result);
  IsDamaged |= Samples.isDamaged();
  IsDamaged |= !readMemory(Records, Reader, Result.Resident);
  IsDamaged |= !readFacts(Records, Code, Result);
  if (How.ReadsEvents)
    Result.Events = readEvents(Records, Walk.threads(), Reader);
  IsDamaged |= !readCommunication(Records, Reader, Code, Binaries, Result);
  IsDamaged |= !readOpenMp(Records, Walk.threads(), Reader, Code, Binaries, Result);
  ExtrasReader Extras{Records, Walk.threads(), Reader, Samples.frames(), Code, Result};
  for (auto *Read : {readLatencies, readLocks, readIo})
    IsDamaged |= !Read(Extras);
  countToolMemory(Records.header(), Walk.threads(), Result);
  Reader.heap().complete(Result);
  Result.Metrics = Reader.metering();
  settleEnding(Records.header(), IsLive, LastCalls, Result);
  noteLosses(Records, IsDamaged || Walk.isDamaged() || Reader.isDamaged(), Result, Losses);
  return Result;
}

} // namespace tally::reader
