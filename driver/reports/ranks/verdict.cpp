// The lines that say how well a job's ranks work together, and who holds them up.

#include "driver/analysis/mpi.h"
#include "driver/reports/mpi/mpi.h"
#include "driver/reports/ranks/ranks.h"

namespace tally::reports {
namespace {

std::string onRank(uint64_t Ns, int32_t Rank) {
  return timeText(Ns) + " (rank " + std::to_string(Rank) + ")";
}
std::string rangeText(const model::Spread &Ns) {
  return "from " + onRank(Ns.Least, Ns.LeastRank) + " to " + onRank(Ns.Most, Ns.MostRank);
}

void writeEfficiencies(Printer &Out, const analysis::Efficiencies &Job) {
  Out.prose("Parallel efficiency " + wholePercent(Job.Parallel) + ": load balance " +
            wholePercent(Job.LoadBalance) + ", serialisation " +
            wholePercent(Job.Serialisation, Job.IsEstimated) + ", transfer " +
            wholePercent(Job.Transfer, Job.IsEstimated) + ".");
}

std::string waitingText(const Printer &Out, const analysis::Balance &All) {
  const model::Profile &Whole = Out.subject().Whole;
  std::vector<analysis::MpiRow> Sites = analysis::sumMpiSites(Whole, analysis::mpiRanksOf(Whole));
  auto Worst = std::max_element(Sites.begin(), Sites.end(), [](const auto &A, const auto &B) {
    return A.Sum.WaitingNs < B.Sum.WaitingNs;
  });
  if (Worst == Sites.end())
    return "";
  const model::Site &From = Whole.Code.site(Worst->Place.From);
  std::string Text =
      "Ranks spent " +
      wholePercent(shareOf(All.Sum.WaitingNs, All.Sum.ActiveNs),
                   analysis::waitingIsEstimated(All.Sum.UnmeasuredNs, All.Sum.ActiveNs)) +
      " of the time after MPI_Init waiting for one another, most of all in " +
      Worst->Place.Operation.str();
  return From.Line != 0 ? Text + " at " + Printer::place(From.File, From.Line).Text : Text;
}

void writeWaiting(Printer &Out, const analysis::Balance &All) {
  std::string Text = waitingText(Out, All);
  if (Text.empty())
    return;
  Out.prose(Text + " (--mpi).", Tone::Warm);
  if (All.WaitedFor || All.Late.Rank < 0)
    return;
  Text = "The late rank changes: the one most waited for, rank " + std::to_string(All.Late.Rank) +
         ", accounts for " + wholePercent(shareOf(All.Late.Ns, All.Sum.WaitingNs)) + " of that.";
  if (All.Late.AllRunning.Fn != model::Unprobed)
    Text += " Late ranks were mostly in " + activityText(Out, All.Late.AllRunning) + ".";
  Out.prose(Text, Tone::Warm);
}

std::string stragglerText(Printer &Out, const analysis::Straggler &Late) {
  std::string Text = "The others wait for rank " + std::to_string(Late.Slowest->Number) + " on " +
                     Out.subject().Whole.Processes[Late.Slowest->LastProcess].Host;
  Text += Late.ExtraNs > 0 ? ": it works " + duration(Late.ExtraNs) + " longer than their mean"
                           : ": it comes late";
  if (Late.Cause.Fn != model::Unprobed)
    Text += ", mostly in " + activityText(Out, Late.Cause);
  return Text;
}

} // namespace

std::string latenessText(Printer &Out, const analysis::Balance &All) {
  return All.WaitedFor   ? stragglerText(Out, *All.WaitedFor)
         : All.WaitsMuch ? waitingText(Out, All)
                         : "";
}

std::string imbalanceText(const model::Spread &Values) {
  return grouped(wording::rounded(100 * model::imbalanceOf(Values))) + "%";
}

void writeVerdict(Printer &Out, const analysis::Balance &All) {
  const model::Rank &Sum = All.Sum;
  bool HasMpi = Sum.MpiNs != 0;
  bool AreMany = All.MpiNs.Count > 1;
  if (HasMpi) {
    std::string Text = "MPI took " + percentage(shareOf(Sum.MpiNs, Sum.WallNs)) + " of the time";
    if (double Start = shareOf(Sum.MpiStartNs, Sum.WallNs); Start >= 0.01)
      Text += " (" + percentage(Start) + " in MPI_Init)";
    Out.prose(Text + (AreMany ? ", " + rangeText(All.MpiNs) : "") + ".");
  }
  if (!AreMany)
    return;
  std::optional<analysis::Efficiencies> Job = analysis::efficienciesOf(Out.subject().Whole);
  if (Job)
    writeEfficiencies(Out, *Job);
  // Even totals say nothing where the ranks take turns to be late.
  if (!All.WaitsMuch || All.WaitedFor)
    Out.prose("Imbalance " + imbalanceText(All.WorkNs) + ": ranks " +
              (HasMpi ? "worked outside MPI " : "ran ") + rangeText(All.WorkNs) + ".");
  if (All.WaitsMuch)
    writeWaiting(Out, All);
  if (All.WaitedFor)
    Out.prose(stragglerText(Out, *All.WaitedFor) + ".", Tone::Warm);
}

} // namespace tally::reports
