// See mpi.h.

#include "rt/print/mpi.h"

#include "rt/calls/functions.h"
#include "rt/print/rows.h"
#include "rt/print/text.h"
#include "rt/store/mapping.h"

#include <algorithm>

namespace tally::rt {
namespace {

using namespace std::string_view_literals;

void printTraffic(std::string_view What, const layout::MpiTraffic &Traffic) {
  Line().alignRight(groupDigits(Traffic.Messages), 14).alignRight(groupDigits(Traffic.Bytes), 20)
      << "  "sv << What;
}

void printOperation(std::string_view Calls, std::string_view Time, std::string_view Share,
                    std::string_view Sent, std::string_view Received, std::string_view Name) {
  Line Out;
  Out.alignRight(Calls, 14);
  if (TheHeader->Mode != layout::Timing::Off)
    Out.alignRight(Time, 10).alignRight(Share, 7);
  Out.alignRight(Sent, 20).alignRight(Received, 20) << "  "sv << Name;
}

void printOperations(const MpiJobTotals &Totals, const char *const *Names) {
  const MpiOperationTotals *Called[MpiJobTotals::MaxOperations];
  size_t Count = 0;
  for (const MpiOperationTotals &Each : Totals.Operations)
    if (Each.Calls != 0)
      Called[Count++] = &Each;
  std::sort(Called, Called + Count,
            [](const auto *A, const auto *B) { return A->Ns != B->Ns ? A->Ns > B->Ns : A < B; });
  printOperation("calls", "time", "share", "bytes sent", "bytes received", "operation");
  auto PrintRow = [&](const MpiOperationTotals &Row, std::string_view Sent,
                      std::string_view Received, std::string_view Name) {
    printOperation(groupDigits(Row.Calls).view(), formatTime(Row.Ns).view(),
                   formatShare(Row.Ns, Totals.RunNs).view(), Sent, Received, Name);
  };
  for (size_t I = 0; I < Count; ++I)
    PrintRow(*Called[I], groupDigits(Called[I]->Bytes[layout::Sent]).view(),
             groupDigits(Called[I]->Bytes[layout::Received]).view(),
             viewOf(Names[Called[I] - Totals.Operations]));
  if (Totals.Others.Calls != 0)
    PrintRow(Totals.Others, ""sv, ""sv, "other MPI calls"sv);
}

bool isOtherMpiCall(const Row &Entry, const char *const *Names, size_t Count) {
  std::string_view Symbol = isNative(Entry) ? viewOf(Entry.Fn->Symbol) : ""sv;
  auto IsSymbol = [&](const char *Name) { return same(Symbol, viewOf(Name)); };
  return startsWith(Symbol, "MPI_"sv) && !IsSymbol("MPI_Init") && !IsSymbol("MPI_Init_thread") &&
         !IsSymbol("MPI_Finalize") && std::none_of(Names, Names + Count, IsSymbol);
}

MpiOperationTotals addUpOtherCalls(const char *const *Names, size_t Count) {
  MpiOperationTotals Sum = {};
  Image Records(TheHeader, mappedSize());
  ThreadWalk<ScratchVector> Walk(Records);
  for (const layout::Thread *Record : Walk.threads()) {
    for (const Row &Entry : rowsOf(Walk.figuresOf(*Record))) {
      if (isOtherMpiCall(Entry, Names, Count)) {
        Sum.Calls += Entry.Calls;
        Sum.Ns += Entry.SelfNs;
      }
    }
  }
  return Sum;
}

} // namespace

MpiOperationTotals sumOtherMpiCalls(const char *const *Names, size_t Count) {
  if (setjmp(OutOfScratchMemory) != 0)
    return {};
  return addUpOtherCalls(Names, Count);
}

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
