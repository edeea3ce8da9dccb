// The findings of a run that crashed, hung or was killed.

#include "driver/analysis/locks.h"
#include "driver/analysis/stuck_ranks.h"
#include "driver/reports/findings/rules.h"
#include "driver/reports/processes/processes.h"

#include "llvm/ADT/STLExtras.h"

namespace tally::reports::rules {
namespace {

std::string nameOf(const model::Process &One) {
  return "Process " + std::to_string(One.Pid) + rankTag(One);
}

const model::Thread *crashedThreadOf(const model::Process &One) {
  auto Found = llvm::find_if(One.Threads, [](const auto &Thread) { return Thread.HasCrashed; });
  return One.Ended == model::Ending::Signal && Found != One.Threads.end() ? &*Found : nullptr;
}

/// A report that ends at a snapshot leaves out how its processes ended, since that came later.
std::vector<const model::Process *>
processesThat(const Printer &Out, llvm::function_ref<bool(const model::Process &)> EndedSo) {
  std::vector<const model::Process *> Found;
  for (const model::Process &One : Out.subject().Whole.Processes)
    if (One.Covers.To.empty() && EndedSo(One))
      Found.push_back(&One);
  return Found;
}

/// " in main > load > read"
std::string lastSeenText(const Printer &Out, const model::Thread &Thread) {
  constexpr size_t FewFrames = 4;
  std::vector<model::FunctionId> Frames = model::lastSeenIn(Thread);
  return Frames.empty() ? ""
                        : " in " + Out.path(llvm::ArrayRef(Frames).take_back(FewFrames),
                                            Frames.size() > FewFrames);
}

} // namespace

Finding crash(Printer &Out) {
  auto All = processesThat(Out, [](const auto &One) { return crashedThreadOf(One) != nullptr; });
  if (All.empty())
    return {};
  const model::Process &First = *All.front();
  const model::Thread &Thread = *crashedThreadOf(First);
  std::string Text =
      nameOf(First) + " crashed" + lastSeenText(Out, Thread) + ", with " + signalName(First.Signal);
  if (First.Threads.size() > 1)
    Text += ", on " + labelOf(Thread);
  return {All.size() > 1 ? Text + "; " + grouped(All.size() - 1) + " more crashed too" : Text};
}

Finding mpiAbort(Printer &Out) {
  auto All = processesThat(Out, [](const model::Process &One) {
    return One.Mpi.IsOn && One.Mpi.Stage == layout::MpiStage::Aborted;
  });
  if (All.empty())
    return {};
  return {nameOf(*All.front()) + " ended the job by MPI_Abort, with code " +
          std::to_string(All.front()->Mpi.AbortCode)};
}

Finding deadlock(Printer &Out) {
  std::vector<analysis::Deadlock> All = analysis::findDeadlocks(Out.subject().Whole);
  if (All.empty())
    return {};
  size_t Threads = All.front().Cycle.size();
  return {nameOf(*All.front().In) + " is deadlocked: " +
          (Threads == 1 ? "a thread waits for a lock that it holds"
                        : grouped(Threads) + " threads wait for one another's locks")};
}

Finding stuckRanks(Printer &Out) {
  analysis::StuckRanks Stuck = analysis::findStuckRanks(Out.subject().Whole);
  if (Stuck.Ranks.size() == 0)
    return {};
  return {"The job seems deadlocked: for " + timeText(Stuck.ShortestWaitNs) + " or more, " +
          Stuck.Ranks.phrase() + " waited in MPI for ranks that cannot answer"};
}

Finding killed(Printer &Out) {
  auto All = processesThat(Out, [](const model::Process &One) {
    return (One.Ended == model::Ending::Signal || One.Ended == model::Ending::Killed) &&
           !crashedThreadOf(One);
  });
  if (All.empty())
    return {};
  const model::Process &First = *All.front();
  std::string Text = nameOf(First) + " " + howItEnded(First);
  if (All.size() > 1)
    return {Text + ", and " + grouped(All.size() - 1) + " more did not finish either"};
  return {First.Threads.empty() ? Text : Text + lastSeenText(Out, First.Threads.front())};
}

} // namespace tally::reports::rules
