// The report as text: a heading, the chosen view for all threads or for each, and notes.

#include "driver/analysis/io.h"
#include "driver/analysis/latency.h"
#include "driver/analysis/locks.h"
#include "driver/analysis/memory.h"
#include "driver/analysis/notes.h"
#include "driver/render/waits.h"
#include "driver/reports/findings/findings.h"
#include "driver/reports/processes/processes.h"
#include "driver/reports/views.h"

namespace tally::reports {
namespace {

void writeThread(Printer &Out, const model::Process &Process, const model::Thread &Thread) {
  std::string Title = labelOf(Thread);
  if (Out.subject().Whole.Processes.size() > 1)
    Title += " of process " + std::to_string(Thread.Pid) + rankTag(Process);
  Title += ": " + timeText(Thread.WallNs);
  if (Out.subject().HasCounts)
    Title += ", " + counted(analysis::callsOf(&Thread), "call");
  if (Thread.IsSampled)
    Title += "; " + timeSumsText(Thread.Times);
  if (Thread.Members > 1)
    Title += "; shared by " + counted(Thread.Members, "thread") + " that ran one after another";
  Out.prose(Title, Tone::Strong);
  viewOf(Out.subject().Options).WriteText(Out, &Thread);
}

/// What the user asked to have recorded does not show in the table of functions.
void pointToOtherViews(Printer &Out) {
  const model::Profile &Whole = Out.subject().Whole;
  std::vector<llvm::StringRef> Options;
  for (auto [IsThere, Option] : {std::pair(analysis::hasLatencies(Whole), "--latency"),
                                 {analysis::hasLocks(Whole), "--locks"},
                                 {analysis::hasIo(Whole), "--io"},
                                 {analysis::hasHeap(Whole), "--memory"}})
    if (IsThere)
      Options.emplace_back(Option);
  if (!Options.empty())
    Out.prose("The run recorded more: see " + llvm::join(Options, ", ") + ".");
}

} // namespace

void writeText(const Report &Subject, llvm::raw_ostream &Stream) {
  Printer Out(Subject, Stream);
  writeHeading(Out);
  if (Subject.Options.Shows == View::Flat)
    writeFindings(Out);
  if (Subject.Options.PerThread) {
    Subject.forEachThread([&](const auto &Process, const model::Thread &Thread) {
      Out.blankLine();
      writeThread(Out, Process, Thread);
    });
  } else {
    Out.blankLine();
    viewOf(Subject.Options).WriteText(Out, Subject.AllThreads);
  }

  bool IsDefault = Subject.Options.Shows == View::Flat;
  std::vector<std::string> Notes = analysis::notesOn(Subject.Whole);
  std::vector<std::string> Legend = Out.legend();
  if (hasTrait(Subject.Options, ShowsShares) && !Subject.Options.PerThread &&
      !(IsDefault && showsCpuFirst(Subject)) && analysis::threadRecordsOf(Subject.Whole) > 1 &&
      analysis::anyIsTimed(Subject.AllThreads))
    Legend.insert(Legend.begin(), "Percentages are of the time of all threads added up, " +
                                      timeText(analysis::wallNsOf(Subject.AllThreads)) +
                                      ", waiting included.");
  if (IsDefault || !Legend.empty() || !Notes.empty())
    Out.blankLine();
  if (IsDefault && Subject.HasCounts)
    writeKindTotals(Out, Subject.AllThreads);
  if (IsDefault)
    pointToOtherViews(Out);
  for (const std::string &Line : Legend)
    Out.prose(Line, Tone::Faint);
  for (const std::string &Note : Notes)
    Out.prose("Note: " + Note);
  writeLastSeen(Out);
  writeDeadlocks(Out);
  writeUnfinishedRanks(Out);
}

} // namespace tally::reports
