// The text for a job that has not finished: who aborted or left, and who waits for whom.

#include "driver/analysis/ranks.h"
#include "driver/reports/mpi/mpi.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringExtras.h"

namespace tally::reports {
namespace {

std::string peerText(int32_t Peer) {
  if (Peer >= 0)
    return "rank " + std::to_string(Peer);
  return Peer == layout::AnyPeer ? "any rank" : "a process outside MPI_COMM_WORLD";
}

/// "MPI_Recv from rank 1 (tag 7)"
std::string pendingText(const model::MpiPending &One) {
  const layout::MpiEnds &Ends = One.Ends;
  std::string Text = One.Place.Operation.empty() ? "a request" : One.Place.Operation.str();
  if (Ends.To != layout::NoPeer)
    Text += " to " + peerText(Ends.To) + " (tag " + std::to_string(Ends.SendTag) + ")";
  if (Ends.From != layout::NoPeer)
    Text += " from " + peerText(Ends.From) +
            (Ends.ReceiveTag == layout::AnyTag ? " (any tag)"
                                               : " (tag " + std::to_string(Ends.ReceiveTag) + ")");
  if (One.Place.CommSize != 0)
    Text += " over " + counted(One.Place.CommSize, "rank");
  if (Ends.Root != layout::NoPeer)
    Text += " with " + peerText(Ends.Root) + " as root";
  return Text;
}

std::string waitText(const Printer &Out, const model::MpiWait &Wait) {
  constexpr size_t FewRequests = 6;
  std::string Text = Wait.Thread != 0 ? "thread " + std::to_string(Wait.Thread) + " " : "";
  Text += (Wait.IsPolling ? "last polled with " : "in ") + pendingText(Wait.Call);
  size_t Shown = std::min(Wait.Requests.size(), Out.showsAll() ? SIZE_MAX : FewRequests);
  for (size_t I = 0; I < Shown; ++I)
    Text += (I == 0 ? " for " : ", ") + pendingText(Wait.Requests[I]);
  if (uint64_t More = Wait.MoreRequests + (Wait.Requests.size() - Shown))
    Text += " and " + counted(More, "more request");
  const model::Site &From = Out.subject().Whole.Code.site(Wait.Call.Place.From);
  if (Wait.Call.Place.Caller != model::Unprobed)
    Text += ", called by " + Out.nameOf(Wait.Call.Place.Caller).str();
  return From.Line != 0 ? Text + " at " + Printer::place(From.File, From.Line).Text : Text;
}

} // namespace

std::string unfinishedStateOf(const Printer &Out, const model::Process &One) {
  const model::Communication &Mpi = One.Mpi;
  if (!Mpi.IsOn || Mpi.Stage == layout::MpiStage::Finalized)
    return "";
  if (Mpi.Stage == layout::MpiStage::Aborted)
    return "called MPI_Abort with code " + std::to_string(Mpi.AbortCode);
  std::vector<std::string> Waits;
  Waits.reserve(Mpi.Waits.size());
  for (const model::MpiWait &Wait : Mpi.Waits)
    Waits.push_back(waitText(Out, Wait));
  if (One.Ended == model::Ending::Exit)
    Waits.insert(Waits.begin(), "exited without finishing MPI_Finalize");
  if (Waits.empty())
    return Mpi.Stage == layout::MpiStage::Finalizing ? "in MPI_Finalize" : "outside MPI";
  return llvm::join(Waits, "; ");
}

void writeUnfinishedRanks(Printer &Out) {
  llvm::MapVector<std::string, analysis::RankSet, llvm::StringMap<unsigned>> RanksByState;
  for (const model::Process *One : analysis::mpiRanksOf(Out.subject().Whole))
    if (std::string State = unfinishedStateOf(Out, *One); !State.empty())
      RanksByState[State].add(One->Rank);
  if (RanksByState.empty())
    return;
  // In a large job, the few ranks that differ from the rest are the ones to look at.
  auto States = RanksByState.takeVector();
  llvm::stable_sort(States,
                    [](const auto &A, const auto &B) { return A.second.size() < B.second.size(); });
  size_t Shown = std::min(States.size(), Out.rowLimit());
  Out.blankLine();
  Out.prose("Ranks that have not finished with MPI, as last seen:", Tone::Strong);
  for (const auto &[State, Ranks] : llvm::ArrayRef(States).take_front(Shown))
    Out.prose(Ranks.phrase() + ": " + State, Tone::Plain, 2);
  Out.sayOmitted(States.size() - Shown, "line", 2);
}

} // namespace tally::reports
