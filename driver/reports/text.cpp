// The report as text: a heading, the chosen view for all threads or for each, and notes.

#include "driver/analysis/notes.h"
#include "driver/reports/calls/calls.h"
#include "driver/reports/events/events.h"
#include "driver/reports/memory/memory.h"
#include "driver/reports/mpi/mpi.h"
#include "driver/reports/processes/processes.h"
#include "driver/reports/ranks/ranks.h"
#include "driver/reports/regions/regions.h"
#include "driver/reports/report.h"

namespace tally::reports {
namespace {

void writeView(Printer &Out, analysis::Threads Scope) {
  switch (Out.subject().Options.Shows) {
  case View::Flat:
    writeUnevenFunctions(Out);
    writeFunctions(Out, Scope);
    break;
  case View::Tree:
    writeTree(Out, Scope);
    break;
  case View::Function:
    writeNeighbours(Out, Scope);
    break;
  case View::Kinds:
    writeKinds(Out, Scope);
    break;
  case View::Sites:
    writeSites(Out, Scope);
    break;
  case View::Mpi:
    writeCommunication(Out);
    break;
  case View::Groups:
    writeGroups(Out, Scope);
    break;
  case View::Values:
    writeValues(Out, Scope);
    break;
  case View::Memory:
    writeMemory(Out);
    break;
  case View::Events:
    writeEvents(Out);
    break;
  case View::Ranks:
    writeRanks(Out);
    break;
  case View::About:
    writeAbout(Out);
    break;
  }
}

void writeThread(Printer &Out, const model::Process &Process, const model::Thread &Thread) {
  std::string Title = labelOf(Thread);
  if (Out.subject().Whole.Processes.size() > 1)
    Title += " of process " + std::to_string(Thread.Pid) + rankTag(Process);
  Title += ": " + duration(static_cast<double>(Thread.WallNs)) + ", " +
           counted(analysis::callsOf(&Thread), "call");
  if (Thread.Members > 1)
    Title += "; shared by " + counted(Thread.Members, "thread") + " that ran one after another";
  Out.prose(Title, Tone::Strong);
  writeView(Out, &Thread);
}

} // namespace

void writeText(const Report &Subject, llvm::raw_ostream &Stream) {
  Printer Out(Subject, Stream);
  writeHeading(Out);
  if (Subject.Options.PerThread) {
    analysis::forEachThread(Subject.Whole, [&](const auto &Process, const model::Thread &Thread) {
      Out.blankLine();
      writeThread(Out, Process, Thread);
    });
  } else {
    Out.blankLine();
    writeView(Out, Subject.AllThreads);
  }

  bool IsDefault = Subject.Options.Shows == View::Flat;
  std::vector<std::string> Notes = analysis::notesOn(Subject.Whole);
  std::vector<std::string> Legend = Out.legend();
  bool SharesTime = IsDefault || Subject.Options.Shows == View::Tree;
  if (SharesTime && !Subject.Options.PerThread && Subject.AllThreads.size() > 1 &&
      analysis::anyIsTimed(Subject.AllThreads))
    Legend.insert(Legend.begin(),
                  "Percentages are of the time of all threads added up, " +
                      duration(static_cast<double>(analysis::wallNsOf(Subject.AllThreads))) +
                      ", waiting included.");
  if (IsDefault || !Legend.empty() || !Notes.empty())
    Out.blankLine();
  if (IsDefault)
    writeKindTotals(Out, Subject.AllThreads);
  for (const std::string &Line : Legend)
    Out.prose(Line, Tone::Faint);
  for (const std::string &Note : Notes)
    Out.prose("Note: " + Note);
  writeLastSeen(Out);
  writeUnfinishedRanks(Out);
}

} // namespace tally::reports
