// The text that says what ran, and how it ended.

#include "driver/analysis/notes.h"
#include "driver/reports/openmp/openmp.h"
#include "driver/reports/processes/processes.h"
#include "driver/reports/ranks/ranks.h"
#include "driver/reports/samples/samples.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Path.h"

#include <map>

namespace tally::reports {
namespace {

using model::Ending;

// How much of an ending is shown, unless the user asks for all rows.
constexpr size_t FewStacks = 5;
constexpr size_t OuterFrames = 2;
constexpr size_t InnerFrames = 5;
constexpr size_t FrameWidth = 40;

std::string fitted(const Printer &Out, llvm::StringRef Text) {
  constexpr size_t Margin = 8;
  const ReportOptions &Options = Out.subject().Options;
  return Options.FullNames ? Text.str()
                           : elide(printable(Text), std::max(Options.Width, 4 * Margin) - Margin);
}

/// Processes that ended in the same way.
using Fate = std::vector<const model::Process *>;

/// Those that were cut short come first.
std::vector<Fate> fatesOf(const model::Profile &Whole) {
  std::map<std::tuple<bool, Ending, int32_t>, Fate> ByEnding;
  for (const model::Process &One : Whole.Processes)
    ByEnding[{!wasCutShort(One.Ended), One.Ended, One.Signal}].push_back(&One);
  std::vector<Fate> Fates;
  Fates.reserve(ByEnding.size());
  for (auto &[Key, Alike] : ByEnding)
    Fates.push_back(std::move(Alike));
  return Fates;
}

std::string howTheyEnded(const Fate &Alike) {
  bool IsOne = Alike.size() == 1;
  std::string Was = IsOne ? "was " : "were ";
  switch (Alike.front()->Ended) {
  case Ending::Exit:
    return "exited";
  case Ending::Signal:
    return Was + "ended by " + signalName(Alike.front()->Signal);
  case Ending::Killed:
    return "ended without a word";
  case Ending::Running:
    return IsOne ? "is still running" : "are still running";
  case Ending::Exec:
    break;
  }
  return "called exec";
}

std::string whoIs(const Fate &Alike) {
  if (Alike.size() != 1)
    return grouped(Alike.size()) + " processes";
  const model::Process &One = *Alike.front();
  return "Process " + std::to_string(One.Pid) + rankTag(One);
}

/// A report that ends at a snapshot does not say how the processes ended, since that came later.
bool endsAtSnapshot(const model::Profile &Whole) {
  return llvm::any_of(Whole.Processes,
                      [](const model::Process &One) { return !One.Covers.To.empty(); });
}

void writeEndings(Printer &Out) {
  const model::Profile &Whole = Out.subject().Whole;
  if (endsAtSnapshot(Whole))
    return;
  std::vector<Fate> Fates = fatesOf(Whole);
  Ending Worst = Fates.front().front()->Ended;
  Tone Style = wasCutShort(Worst) ? Tone::Warm : Tone::Plain;
  if (Whole.Processes.size() == 1) {
    if (Worst != Ending::Exit)
      Out.prose(whoIs(Fates.front()) + " " + howTheyEnded(Fates.front()) +
                    "; the figures go up to " +
                    (Worst == Ending::Running ? "now." : "that moment."),
                Style);
    return;
  }
  std::vector<std::string> Parts;
  Parts.reserve(Fates.size());
  for (const Fate &Alike : Fates)
    Parts.push_back(grouped(Alike.size()) + " " + howTheyEnded(Alike));
  Out.prose("Processes: " + llvm::join(Parts, ", ") + ".", Style);
}

/// A script, or a job of several programs, is not a profile of its first alone.
std::string otherProgramsOf(const model::Profile &Whole) {
  constexpr size_t FewPrograms = 3;
  llvm::SetVector<llvm::StringRef> Names;
  for (const model::Process &One : Whole.Processes)
    Names.insert(llvm::sys::path::filename(One.Executable));
  llvm::ArrayRef<llvm::StringRef> Others = Names.getArrayRef().drop_front();
  if (Others.empty())
    return "";
  return ", with " + (Others.size() > FewPrograms ? counted(Others.size(), "other program")
                                                  : llvm::join(Others, ", "));
}

void writeOverhead(Printer &Out) {
  const Report &Subject = Out.subject();
  double Share = probeShareOf(Subject);
  if (Share == 0)
    return;
  std::string Amount =
      Share < 0.01 ? "under 1%" : "about " + percentage(Share, /*HasDecimal=*/false);
  std::string Text = "Probes took " + Amount +
                     (Subject.HasCpuTimes ? " of the CPU time" : " of the time") + ", by estimate.";
  constexpr double DistortingShare = 0.35;
  bool IsDistorted = Share > DistortingShare && !Subject.Whole.IsNet;
  if (IsDistorted) {
    Text += " That inflates short functions: --net takes most of it out";
    bool IsExact = llvm::any_of(Subject.Whole.Processes, [](const model::Process &One) {
      return One.Mode == layout::Timing::Exact;
    });
    bool IsLight = llvm::all_of(analysis::threadsOf(Subject.Whole),
                                [](const model::Thread *One) { return One->IsMostlyLight; });
    Text += IsExact   ? ", and TALLY_TIMING=adaptive costs less."
            : IsLight ? "."
                      : ", and a build with --tally-light costs less.";
  }
  Out.prose(Text, IsDistorted ? Tone::Warm : Tone::Plain);
}

std::string lastPathOf(const Printer &Out, const model::Thread &Thread) {
  std::vector<model::FunctionId> Frames = model::lastSeenIn(Thread);
  if (Frames.empty())
    return UnprobedName;
  bool IsLong = !Out.showsAll() && Frames.size() > OuterFrames + InnerFrames + 1;
  std::string Text = Thread.Paths[Thread.LastSeen].IsCut ? "... > " : "";
  for (size_t Depth = 0; Depth < Frames.size(); ++Depth) {
    if (IsLong && Depth == OuterFrames) {
      Depth = Frames.size() - InnerFrames;
      Text += "... > ";
    }
    llvm::StringRef Name = Out.nameOf(Frames[Depth]);
    Text += Out.subject().Options.FullNames
                ? Name.str()
                : elideName(printable(Name.take_back(model::LongNameBytes)), FrameWidth);
    Text += Depth + 1 < Frames.size() ? " > " : "";
  }
  return Text;
}

void writeStacks(Printer &Out, const Fate &Alike) {
  struct Stack {
    std::string Text;
    const model::Thread *First;
    size_t Threads;
  };
  std::vector<Stack> Stacks;
  llvm::StringMap<size_t> Positions[2]; // apart for those that crashed
  for (const model::Process *Process : Alike) {
    for (const model::Thread &Thread : Process->Threads) {
      if (Thread.HasEnded)
        continue;
      std::string Text = lastPathOf(Out, Thread);
      auto [Entry, IsNew] = Positions[Thread.HasCrashed].try_emplace(Text, Stacks.size());
      if (IsNew)
        Stacks.push_back({Text, &Thread, 0});
      ++Stacks[Entry->second].Threads;
    }
  }
  if (Stacks.empty())
    return;
  // The others stay oldest first, so that a pool of idle workers never hides the main thread.
  std::stable_partition(Stacks.begin(), Stacks.end(),
                        [](const Stack &One) { return One.First->HasCrashed; });
  size_t Shown = Out.showsAll() ? Stacks.size() : std::min(Stacks.size(), FewStacks);
  Out.blankLine();
  Out.prose(whoIs(Alike) + " " + howTheyEnded(Alike) + ":", Tone::Warm);
  for (const Stack &One : llvm::ArrayRef<Stack>(Stacks).take_front(Shown)) {
    std::string Who = One.Threads == 1 ? labelOf(*One.First) : grouped(One.Threads) + " threads";
    Who += One.First->HasCrashed ? " [crashed]" : "";
    Who += One.Threads == 1 ? " was" : " were";
    Out.prose(Who + " last seen in " + One.Text, Tone::Plain, 2);
  }
  Out.sayOmitted(Stacks.size() - Shown, "path", 2);
}

} // namespace

bool wasCutShort(Ending Ended) { return Ended != Ending::Exit && Ended != Ending::Exec; }

std::string howItEnded(const model::Process &One) { return howTheyEnded({&One}); }

double probeShareOf(const Report &Subject) {
  // Waiting says nothing about the probes, however many threads do it.
  uint64_t WholeNs = 0;
  for (const model::Thread *One : Subject.AllThreads)
    WholeNs += !One->IsTimed ? 0 : One->IsSampled ? One->Times.CpuNs : One->WallNs;
  return std::min(shareOf(analysis::overheadNsOf(Subject.AllThreads), WholeNs), 1.0);
}

void writeHeading(Printer &Out) {
  const Report &Subject = Out.subject();
  const std::vector<model::Process> &Processes = Subject.Whole.Processes;
  uint64_t Threads = analysis::threadCountOf(Subject.AllThreads);
  std::string Facts = timeText(analysis::longestWallNsOf(Subject.Whole)) + " wall time, ";
  if (Processes.size() == 1)
    Facts =
        "pid " + std::to_string(Processes.front().Pid) + rankTag(Processes.front()) + ", " + Facts;
  else if (!Subject.Whole.Ranks.empty())
    Facts = jobText(Subject.Whole) + ", up to " + Facts;
  else
    Facts = grouped(Processes.size()) + " processes, up to " + Facts;
  Facts += counted(Threads, "thread");
  if (Threads > 1 && analysis::anyIsTimed(Subject.AllThreads))
    Facts += " (" + timeText(analysis::wallNsOf(Subject.AllThreads)) + " in all)";
  if (Subject.HasCounts)
    Facts += ", " + counted(analysis::callsOf(Subject.AllThreads), "call");

  const char *Title = analysis::isPartial(Subject.Whole) ? "Partial profile of " : "Profile of ";
  Out.prose(Title + fitted(Out, commandOf(Processes.front())) + otherProgramsOf(Subject.Whole),
            Tone::Strong);
  Out.prose(Facts);
  writeTimeSums(Out);
  writeEndings(Out);
  writeJobSummary(Out);
  writeOpenMpSummary(Out);
  writeOverhead(Out);
}

void writeLastSeen(Printer &Out) {
  if (endsAtSnapshot(Out.subject().Whole))
    return;
  for (const Fate &Alike : fatesOf(Out.subject().Whole))
    if (wasCutShort(Alike.front()->Ended))
      writeStacks(Out, Alike);
}

} // namespace tally::reports
