// A frame has a heading, and tables of processes, threads and functions that share its height.

#include "driver/top/frame.h"

#include "driver/analysis/memory.h"
#include "driver/model/thread_names.h"
#include "driver/render/printer.h"
#include "driver/render/waits.h"
#include "driver/render/wording.h"
#include "driver/support/text.h"

namespace tally::top {
namespace {

using render::Cell;
using render::Column;
using render::Printer;
using render::Table;
using render::Tone;

/// A blank line and the titles.
constexpr size_t LinesAboveRows = 2;
constexpr size_t MostCallers = 4;

struct ThreadRow {
  const model::Process *Owner;
  const model::Thread *Whole;
  const model::Thread *Recent;
};

std::vector<ThreadRow> threadRowsOf(const Sample &Now) {
  std::vector<ThreadRow> Rows;
  for (const model::Process &Process : Now.Whole.Processes)
    for (const model::Thread &Thread : Process.Threads)
      Rows.push_back({&Process, &Thread, &Now.Recent[Rows.size()]});
  return Rows;
}

bool hasEnded(const ThreadRow &Row) {
  return Row.Whole->HasEnded || Row.Owner->Ended != model::Ending::Running;
}

Cell stateOf(const model::Process &One) {
  switch (One.Ended) {
  case model::Ending::Running:
    return {"running"};
  case model::Ending::Exit:
    return {"exited", Tone::Faint};
  case model::Ending::Exec:
    return {"called exec", Tone::Faint};
  case model::Ending::Signal:
    return {"signal " + std::to_string(One.Signal), Tone::Warm};
  case model::Ending::Killed:
    break;
  }
  return {"killed", Tone::Warm};
}

analysis::Query queryOf(const Sample &Now, const FrameOptions &Options) {
  analysis::Query Wanted = Options.Shown.Rows.withAllRows();
  Wanted.Sort = sortKeyOf(Now, Options);
  Wanted.Metric = Wanted.Sort == Options.Shown.Rows.Sort ? Wanted.Metric : std::nullopt;
  return Wanted;
}

class FrameWriter {
public:
  FrameWriter(const Sample &Now, const FrameOptions &Options, llvm::raw_ostream &Stream)
      : Now(Now), Options(Options), Threads(threadRowsOf(Now)), Names(Now.Whole.Code),
        Subject(Now.Whole, Options.Shown, Names, queryOf(Now, Options)), Out(Subject, Stream),
        SinceStart(Options.SinceStart || Now.Seconds == 0), Seconds(SinceStart ? 0 : Now.Seconds) {
    if (SinceStart)
      Seconds = static_cast<double>(analysis::longestWallNsOf(Now.Whole)) / 1e9;
    for (const ThreadRow &Row : Threads)
      if (!hasPicks() || isPicked(Row))
        Scope.push_back(workOf(Row));
  }

  void write() {
    llvm::erase_if(Threads, hasEnded);
    std::string Period = duration(Seconds * 1e9);
    line(counted(countRunning(Now.Whole), "process", "processes") + " and " +
         counted(Threads.size(), "thread") + " running; " + picksText() +
         (SinceStart ? " since the start, " : " over the last ") + Period);
    if (Subject.HasCpuTimes)
      line(render::timeSumsText(analysis::timesOf(Scope)),
           analysis::lackedCores(analysis::timesOf(Scope)) ? Tone::Warm : Tone::Plain);
    // Beside the functions that use the processors, idle threads get only a line.
    bool ShowsWaits = Subject.HasCpuTimes && sortKeyOf(Now, Options) == analysis::SortKey::Cpu;
    if (ShowsWaits && !Out.showsAll())
      llvm::erase_if(Threads,
                     [&](const ThreadRow &Row) { return workOf(Row)->IsIdle && !isPicked(Row); });
    writeProcesses(rowsFor(Now.Whole.Processes.size(), 8));
    if (!Threads.empty())
      writeThreads(rowsFor(Threads.size(), 4));
    if (!ShowsWaits)
      return writeFunctions();
    constexpr size_t FewWaits = 3;
    constexpr size_t LinesPerWait = 16;
    size_t Most =
        Options.Height == 0 ? FewWaits : std::min(Options.Height / LinesPerWait, FewWaits);
    render::Waits Blocked(Subject, Scope);
    Lines += Blocked.height(Most);
    writeFunctions();
    Blocked.write(Out, Most);
  }

private:
  bool hasPicks() const { return Options.Tid != 0 || !Options.Shown.OnlyThreads.empty(); }

  /// A thread that was picked with the keys takes the place of those on the command line.
  bool isPicked(const ThreadRow &Row) const {
    return Options.Tid != 0 ? Row.Whole->Tid == Options.Tid
                            : model::isThreadNamed(*Row.Whole, Options.Shown.OnlyThreads);
  }

  std::string picksText() const {
    if (Options.Tid != 0)
      return "thread " + std::to_string(Options.Tid);
    return hasPicks() ? "thread " + printable(llvm::join(Options.Shown.OnlyThreads, ", "))
                      : "all threads";
  }

  const model::Thread *workOf(const ThreadRow &Row) const {
    return SinceStart ? Row.Whole : Row.Recent;
  }

  void line(const std::string &Text, Tone Style = Tone::Strong) {
    Out.prose(elide(Text, Options.Shown.Width), Style);
    ++Lines;
  }

  /// How many of Count rows a table shows, if it may have one Part of the height.
  size_t rowsFor(size_t Count, size_t Part) const {
    size_t Room =
        Options.Height == 0 ? Options.Shown.Rows.Top : std::max<size_t>(Options.Height / Part, 1);
    return Room == 0 || Count <= Room + 1 ? Count : Room;
  }

  void table(Table &Rows, size_t Shown, size_t Count, llvm::StringRef What) {
    Out.blankLine();
    Out.table(Rows);
    Lines += LinesAboveRows + Shown;
    if (Shown < Count)
      line("... and " + grouped(Count - Shown) + " more " + What.str(), Tone::Faint);
  }

  std::string rate(uint64_t Count) const {
    double PerSecond = Seconds == 0 ? 0 : static_cast<double>(Count) / Seconds;
    return Count != 0 && PerSecond < 0.5 ? "<1" : grouped(wording::rounded(PerSecond));
  }

  void writeProcesses(size_t Shown) {
    Table Rows({{"pid"},
                {"rank"},
                {"state", Column::Words},
                {"time", Column::Numbers, 1},
                {"resident"},
                {"peak", Column::Numbers, 3},
                {"live heap"},
                {"headroom", Column::Numbers, 2},
                {"command", Column::Names}});
    std::vector<std::string> Commands(Shown);
    for (size_t At = 0; At < Shown; ++At) {
      const model::Process &One = Now.Whole.Processes[At];
      const model::Memory &Memory = One.Resident;
      uint64_t Live = 0;
      for (const model::Thread &Thread : One.Threads)
        Live += analysis::sumHeap(&Thread).LiveBytes;
      uint64_t Headroom =
          Memory.Timeline.empty() ? layout::UnknownBytes : Memory.Timeline.back().HeadroomBytes;
      auto SizeIf = [](bool IsKnown, uint64_t Bytes) { return IsKnown ? bytesText(Bytes) : ""; };
      Commands[At] = render::commandOf(One);
      Rows.add({std::to_string(One.Pid), One.Rank < 0 ? "" : std::to_string(One.Rank), stateOf(One),
                timeText(One.WallNs), SizeIf(Memory.IsSampled, Memory.RssBytes),
                SizeIf(Memory.IsSampled, Memory.PeakRssBytes), SizeIf(One.Heap.IsOn, Live),
                SizeIf(Headroom != layout::UnknownBytes, Headroom), render::named(Commands[At])});
    }
    table(Rows, Shown, Now.Whole.Processes.size(), "processes");
  }

  /// The nearest is last, so that it is what a narrow screen keeps.
  std::string callersText(llvm::ArrayRef<model::FunctionId> Callers, bool IsCut) const {
    if (Callers.empty())
      return IsCut ? "..." : "";
    return Out.path(Callers.take_back(MostCallers), IsCut || Callers.size() > MostCallers);
  }

  void writeThreads(size_t Shown) {
    Table Rows({{"", Column::Words},
                {"pid", Column::Numbers, Now.Whole.Processes.size() > 1 ? 1 : Column::Hidden},
                {"tid"},
                {"thread", Column::Words, 2},
                render::numbersIf(Subject.HasCpuTimes, "busy", 1),
                render::numbersIf(Subject.HasCounts, "calls/s"),
                {"now in", Column::Names},
                {"called from", Column::Names, 3}});
    auto IsPicked = [&](const ThreadRow &Row) { return isPicked(Row); };
    size_t Picked = llvm::find_if(Threads, IsPicked) - Threads.begin();
    size_t First = Picked < Threads.size() && Picked >= Shown ? Picked + 1 - Shown : 0;
    std::vector<std::string> Callers(Shown);
    for (size_t At = 0; At < Shown; ++At) {
      const ThreadRow &Row = Threads[First + At];
      llvm::StringRef Innermost;
      if (const model::Thread &Thread = *Row.Whole; Thread.IsTimed) {
        std::vector<model::FunctionId> Frames = model::lastSeenIn(Thread);
        Innermost = Frames.empty() ? UnprobedName : Out.nameOf(Frames.back());
        if (!Frames.empty())
          Frames.pop_back();
        Callers[At] = callersText(Frames, Thread.Paths[Thread.LastSeen].IsCut);
      }
      Rows.add({Cell(IsPicked(Row) ? ">" : "", Tone::Hot), std::to_string(Row.Owner->Pid),
                std::to_string(Row.Whole->Tid), printable(Row.Whole->Name),
                percentage(std::min(render::shareOf(workOf(Row)->Times.CpuNs,
                                                    wording::rounded(Seconds * 1e9)),
                                    1.0),
                           /*HasDecimal=*/false),
                rate(analysis::callsOf(workOf(Row))), render::named(Innermost),
                render::named(Callers[At])});
    }
    table(Rows, Shown, Threads.size(), "threads");
  }

  void writeFunctions() {
    int IfTimed = analysis::anyIsTimed(Scope) ? Column::Needed : Column::Hidden;
    int IfHeap = analysis::hasHeap(Now.Whole) ? 1 : Column::Hidden;
    Table Rows({render::numbersIf(Subject.HasCpuTimes, "cpu%"),
                {"self%", Column::Numbers, IfTimed},
                {"total%", Column::Numbers, IfTimed},
                render::numbersIf(Subject.HasCounts, "calls/s"),
                {"allocs/s", Column::Numbers, IfHeap},
                {"live", Column::Numbers, IfHeap},
                {"function", Column::Names},
                {"where", Column::Words, 2}});
    std::vector<analysis::FunctionRow> All = Subject.Select.functions(Scope).Rows;
    llvm::erase_if(All, [](const analysis::FunctionRow &Row) {
      return Row.Fn == model::Unprobed && Row.Sum.SelfNs == 0 && Row.Sum.Cpu.Ns == 0;
    });
    uint64_t CpuNs = 0;
    for (const analysis::FunctionRow &Row : analysis::sumFunctions(Scope))
      CpuNs += Row.Sum.Cpu.Ns;
    size_t Room = Options.Shown.Rows.Top == 0 ? All.size() : Options.Shown.Rows.Top;
    if (Options.Height != 0)
      Room = Options.Height - std::min(Options.Height, Lines + LinesAboveRows + 1);
    size_t Shown = All.size() <= Room + (Options.Height != 0 ? 1 : 0) ? All.size() : Room;
    uint64_t WallNs = analysis::wallNsOf(Scope);
    for (const analysis::FunctionRow &Row : llvm::drop_end(All, All.size() - Shown)) {
      model::Figures Sum = Row.Sum;
      // The profile is read while it changes.
      Sum.TotalNs = std::clamp(Sum.TotalNs, Sum.SelfNs, std::max(Sum.SelfNs, WallNs));
      Rows.add({Printer::hotShare(Sum.Cpu.Ns, CpuNs), Printer::selfShare(Sum, WallNs),
                Printer::totalShare(Sum, WallNs), model::isOnlySampled(Sum) ? "-" : rate(Sum.Calls),
                Sum.Heap.Allocations == 0 ? "" : rate(Sum.Heap.Allocations),
                Sum.Heap.LiveBytes == 0 ? "" : bytesText(Sum.Heap.LiveBytes), Out.name(Row.Fn),
                Out.placeOf(Row.Fn)});
    }
    table(Rows, Shown, All.size(), "functions");
  }

  const Sample &Now;
  const FrameOptions &Options;
  std::vector<ThreadRow> Threads;
  std::vector<const model::Thread *> Scope;
  model::Names Names;
  render::Report Subject;
  Printer Out;
  bool SinceStart;
  double Seconds;
  size_t Lines = 0; // written so far
};

} // namespace

llvm::StringRef sortKeyOf(const Sample &Now, const FrameOptions &Options) {
  using analysis::SortKey;
  llvm::StringRef Key = Options.Shown.Rows.Sort.value_or(SortKey::Cpu);
  return Key == SortKey::Cpu && !model::hasCpuTimes(Now.Whole) ? SortKey::Self : Key;
}

std::vector<int32_t> threadIdsOf(const Sample &Now) {
  std::vector<int32_t> Ids;
  for (const ThreadRow &Row : threadRowsOf(Now))
    if (!hasEnded(Row))
      Ids.push_back(Row.Whole->Tid);
  return Ids;
}

void writeFrame(const Sample &Now, const FrameOptions &Options, llvm::raw_ostream &Out) {
  FrameWriter(Now, Options, Out).write();
}

} // namespace tally::top
