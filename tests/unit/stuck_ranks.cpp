// Which ranks count as deadlocked, and which as only slow.

#include "driver/analysis/stuck_ranks.h"
#include "tests/unit/catch.h"

namespace {

using namespace tally;
using layout::MpiKind;

constexpr uint64_t LongNs = 2'000'000'000;

model::Communication outside() {
  model::Communication Mpi;
  Mpi.IsOn = true;
  return Mpi;
}

model::Communication in(MpiKind Kind, layout::MpiEnds Ends, uint64_t Ns = LongNs) {
  model::Communication Mpi = outside();
  model::MpiWait &Wait = Mpi.Waits.emplace_back();
  Wait.Call.Place.Kind = Kind;
  Wait.Call.Ends = Ends;
  Wait.Ns = Ns;
  return Mpi;
}

model::Communication receiving(int32_t From, int32_t Tag = 0, uint64_t Ns = LongNs) {
  return in(MpiKind::PointToPoint, {layout::NoPeer, 0, From, Tag}, Ns);
}

model::Communication sending(int32_t To, int32_t Tag = 0) {
  return in(MpiKind::PointToPoint, {To, Tag});
}

model::Communication collective(llvm::StringRef Operation, uint32_t Size) {
  model::Communication Mpi = in(MpiKind::Collective, {});
  Mpi.Waits.front().Call.Place.Operation = Operation;
  Mpi.Waits.front().Call.Place.CommSize = Size;
  return Mpi;
}

model::Communication awaiting(int32_t First, int32_t Second) {
  model::Communication Mpi = in(MpiKind::Completion, {});
  for (int32_t From : {First, Second})
    Mpi.Waits.front().Requests.push_back(receiving(From).Waits.front().Call);
  return Mpi;
}

model::Communication finalizing() {
  model::Communication Mpi = outside();
  Mpi.Stage = layout::MpiStage::Finalizing;
  return Mpi;
}

std::string stuckAmong(const std::vector<model::Communication> &Ranks) {
  model::Profile Whole;
  for (const model::Communication &Mpi : Ranks) {
    model::Process &One = Whole.Processes.emplace_back();
    One.Rank = static_cast<int32_t>(Whole.Processes.size()) - 1;
    One.JobSize = static_cast<int32_t>(Ranks.size());
    One.Mpi = Mpi;
  }
  return analysis::findStuckRanks(Whole).Ranks.text();
}

} // namespace

TEST_CASE("Ranks that wait only for one another are stuck", "[stuck]") {
  CHECK(stuckAmong({receiving(1), receiving(0), outside(), sending(0, 5)}) == "0-1,3");
  CHECK(stuckAmong({sending(1), sending(0)}) == "0-1");
  CHECK(stuckAmong({sending(1, 5), receiving(0, 6)}) == "0-1");
  CHECK(stuckAmong({collective("MPI_Bcast", 2), collective("MPI_Barrier", 2)}) == "0-1");
  CHECK(stuckAmong({receiving(layout::AnyPeer), finalizing()}) == "0");
}

TEST_CASE("Ranks whose partners may yet come are not stuck", "[stuck]") {
  CHECK(stuckAmong({receiving(1), receiving(2), outside()}).empty());
  CHECK(stuckAmong({receiving(layout::AnyPeer), receiving(0), outside()}).empty());
  CHECK(stuckAmong({awaiting(1, 2), receiving(0), outside()}).empty());
  CHECK(stuckAmong({collective("MPI_Barrier", 2), in(MpiKind::File, {})}).empty());
  CHECK(stuckAmong({finalizing(), finalizing()}).empty());
}

TEST_CASE("Calls that are only slow, or have only just begun, are not stuck", "[stuck]") {
  CHECK(stuckAmong({receiving(1), receiving(0, 0, /*Ns=*/1000)}).empty());
  CHECK(stuckAmong({sending(1), receiving(0), receiving(1)}).empty());
  CHECK(stuckAmong({collective("MPI_Alltoall", 2), collective("MPI_Alltoall", 2),
                    collective("MPI_Barrier", 3)})
            .empty());
}
