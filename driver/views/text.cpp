// The report as text: a heading, the chosen view for all threads or for each, and notes.

#include "driver/support/text.h"
#include "driver/analysis/notes.h"
#include "driver/views/page.h"
#include "driver/views/wording.h"

namespace tally::views {
namespace {

void writeView(Page &Out, analysis::Threads Scope) {
  constexpr std::array Writers = {writeFunctions, writeTree, writeNeighbours, writeKinds,
                                  writeSites};
  Writers[static_cast<size_t>(Out.subject().Options.Shows)](Out, Scope);
}

void writeThread(Page &Out, const model::Thread &Thread) {
  std::string Title = labelOf(Thread);
  if (Out.subject().Whole.Processes.size() > 1)
    Title += " of process " + std::to_string(Thread.Pid);
  Title += ": " + duration(static_cast<double>(Thread.WallNs)) + ", " +
           counted(analysis::totalOf(analysis::sumKinds(&Thread)), "call");
  if (Thread.Members > 1)
    Title += "; shared by " + counted(Thread.Members, "thread") + " that ran one after another";
  Out.prose(Title, Tone::Strong);
  writeView(Out, &Thread);
}

} // namespace

void writeText(const Report &Subject, llvm::raw_ostream &Stream) {
  Page Out(Subject, Stream);
  writeHeading(Out);
  writeEndings(Out);
  if (Subject.Options.PerThread) {
    for (const model::Thread *Thread : Subject.AllThreads) {
      Out.blankLine();
      writeThread(Out, *Thread);
    }
  } else {
    Out.blankLine();
    writeView(Out, Subject.AllThreads);
  }

  bool IsDefault = Subject.Options.Shows == View::Flat;
  std::vector<std::string> Notes = analysis::notesOn(Subject.Whole);
  if (IsDefault || Out.showsEstimates() || !Notes.empty())
    Out.blankLine();
  if (IsDefault)
    writeKindTotals(Out, Subject.AllThreads);
  if (Out.showsEstimates())
    Out.prose("~ marks an estimated time. Counts are never estimated.", Tone::Faint);
  for (const std::string &Note : Notes)
    Out.prose("Note: " + Note);
}

} // namespace tally::views
