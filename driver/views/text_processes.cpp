// The text that says what ran, and how it ended.

#include "driver/analysis/notes.h"
#include "driver/support/text.h"
#include "driver/views/page.h"
#include "driver/views/wording.h"

#include "llvm/ADT/STLExtras.h"

namespace tally::views {
namespace {

using model::Ending;

// How much of an ending is shown, unless the user asks for all rows.
constexpr size_t FewProcesses = 5;
constexpr size_t FewThreads = 12;
constexpr size_t OuterFrames = 5;
constexpr size_t InnerFrames = 20;

std::string fitted(const Page &Out, llvm::StringRef Text) {
  constexpr size_t Margin = 8;
  const ReportOptions &Options = Out.subject().Options;
  return Options.FullNames ? Text.str()
                           : elide(printable(Text), std::max(Options.Width, 4 * Margin) - Margin);
}

std::string howItEnded(const model::Process &Process) {
  switch (Process.Ended) {
  case Ending::Exit:
    return "left by _exit";
  case Ending::Signal:
    return "was ended by " + signalName(Process.Signal);
  case Ending::Killed:
    return "was killed or crashed; the figures go up to that moment";
  case Ending::Running:
    return "is still running; the figures go up to now";
  case Ending::Exec:
    break;
  }
  return "replaced itself by exec";
}

std::string lastPathOf(const Page &Out, const model::Thread &Thread) {
  std::vector<model::FunctionId> Frames = model::lastSeenIn(Thread);
  if (Frames.empty())
    return UnprobedName;
  bool IsLong = !Out.showsAll() && Frames.size() > OuterFrames + InnerFrames + 1;
  std::string Text = Thread.Paths[Thread.LastSeen].IsCut ? "... > " : "";
  for (size_t Depth = 0; Depth < Frames.size(); ++Depth) {
    if (IsLong && Depth == OuterFrames) {
      Depth = Frames.size() - InnerFrames;
      Text += "(" + grouped(Depth - OuterFrames) + " more) > ";
    }
    Text += fitted(Out, Out.nameOf(Frames[Depth])) + (Depth + 1 < Frames.size() ? " > " : "");
  }
  return Text;
}

void writeEnding(Page &Out, const model::Process &Process) {
  std::string Who = "Process " + std::to_string(Process.Pid);
  if (Process.Rank >= 0)
    Who += " (rank " + std::to_string(Process.Rank) + ")";
  Out.prose(Who + " " + howItEnded(Process) + ".", Tone::Warm);
  size_t Live = 0;
  for (const model::Thread &Thread : Process.Threads)
    if (!Thread.HasEnded && (++Live <= FewThreads || Out.showsAll()))
      Out.prose(labelOf(Thread) + " was last seen in " + lastPathOf(Out, Thread), Tone::Plain, 2);
  if (Live > FewThreads && !Out.showsAll())
    Out.prose("... and " + counted(Live - FewThreads, "more thread") + " (--top all)", Tone::Faint,
              2);
}

} // namespace

void writeHeading(Page &Out) {
  const Report &Subject = Out.subject();
  const std::vector<model::Process> &Processes = Subject.Whole.Processes;
  uint64_t LongestNs = 0;
  for (const model::Process &Process : Processes)
    LongestNs = std::max(LongestNs, Process.WallNs);
  uint64_t Threads = 0;
  for (const model::Thread *Thread : Subject.AllThreads)
    Threads += Thread->Members;

  std::string Facts = duration(static_cast<double>(LongestNs)) + " wall time, ";
  if (Processes.size() == 1)
    Facts = "pid " + std::to_string(Processes.front().Pid) + ", " + Facts;
  else
    Facts = grouped(Processes.size()) + " processes, up to " + Facts;
  Facts += counted(Threads, "thread");
  if (Threads > 1 && analysis::anyIsTimed(Subject.AllThreads))
    Facts +=
        " (" + duration(static_cast<double>(analysis::wallNsOf(Subject.AllThreads))) + " in all)";
  Facts += ", " + counted(analysis::totalOf(analysis::sumKinds(Subject.AllThreads)), "call");

  const char *Title = analysis::isPartial(Subject.Whole) ? "Partial profile of " : "Profile of ";
  Out.prose(Title + fitted(Out, commandOf(Processes.front())), Tone::Strong);
  Out.prose(Facts);
}

void writeEndings(Page &Out) {
  std::vector<const model::Process *> Unusual;
  for (const model::Process &Process : Out.subject().Whole.Processes)
    if (Process.Ended != Ending::Exit || Process.ExitedAtOnce)
      Unusual.push_back(&Process);
  if (Unusual.empty())
    return;
  // A crash matters more than the children that left on purpose.
  auto Rank = [](const model::Process *One) {
    return std::pair(One->Ended == Ending::Exit || One->Ended == Ending::Exec, One);
  };
  llvm::sort(Unusual, [&](const auto *A, const auto *B) { return Rank(A) < Rank(B); });

  Out.blankLine();
  size_t Shown = Out.showsAll() ? Unusual.size() : std::min(Unusual.size(), FewProcesses);
  for (size_t Index = 0; Index < Shown; ++Index)
    writeEnding(Out, *Unusual[Index]);
  if (Shown < Unusual.size())
    Out.prose("... and " + counted(Unusual.size() - Shown, "more process", "more processes") +
                  " with no normal exit (--top all)",
              Tone::Faint);
}

} // namespace tally::views
