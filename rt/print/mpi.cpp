// See mpi.h.

#include "rt/print/mpi.h"

#include "rt/print/scratch_vector.h"
#include "rt/print/text.h"

#include <algorithm>

namespace tally::rt {
namespace {

using namespace std::string_view_literals;

void printTraffic(std::string_view What, const layout::MpiTraffic &Traffic) {
  Line().alignRight(groupDigits(Traffic.Messages), 14).alignRight(groupDigits(Traffic.Bytes), 20)
      << "  "sv << What;
}

void printOperations(const MpiJobTotals &Totals, const char *const *Names) {
  ScratchVector<const MpiOperationTotals *> Called;
  for (const MpiOperationTotals &Each : Totals.Operations)
    if (Each.Calls != 0)
      Called.push_back(&Each);
  std::sort(Called.begin(), Called.end(),
            [](const auto *A, const auto *B) { return A->Ns != B->Ns ? A->Ns > B->Ns : A < B; });
  Line().alignRight("calls"sv, 14)
          .alignRight("time"sv, 10)
          .alignRight("share"sv, 7)
          .alignRight("bytes sent"sv, 20)
          .alignRight("bytes received"sv, 20)
      << "  operation"sv;
  for (const MpiOperationTotals *Each : Called)
    Line().alignRight(groupDigits(Each->Calls), 14)
            .alignRight(formatTime(Each->Ns), 10)
            .alignRight(formatShare(Each->Ns, Totals.RunNs), 7)
            .alignRight(groupDigits(Each->Bytes[layout::Sent]), 20)
            .alignRight(groupDigits(Each->Bytes[layout::Received]), 20)
        << "  "sv << viewOf(Names[Each - Totals.Operations]);
}

} // namespace

void printMpiTotals(const MpiJobTotals &Totals, const char *const *Names) {
  Line() << "tally: MPI totals of "sv << groupDigits(Totals.Ranks)
         << (Totals.Ranks == 1 ? " rank on "sv : " ranks on "sv) << groupDigits(Totals.Nodes)
         << (Totals.Nodes == 1 ? " node"sv : " nodes"sv) << ", over "sv << formatTime(Totals.RunNs)
         << " from MPI_Init to MPI_Finalize, added up"sv;
  printOperations(Totals, Names);
  const layout::MpiTraffic &Sent = Totals.Traffic[layout::Sent];
  const layout::MpiTraffic &Within = Totals.SentWithinNodes;
  Line().alignRight("messages"sv, 14).alignRight("bytes"sv, 20) << "  point to point"sv;
  printTraffic("sent"sv, Sent);
  printTraffic("received"sv, Totals.Traffic[layout::Received]);
  printTraffic("sent within nodes"sv, Within);
  printTraffic("sent between nodes"sv,
               {Sent.Messages - Within.Messages, Sent.Bytes - Within.Bytes});
}

} // namespace tally::rt
