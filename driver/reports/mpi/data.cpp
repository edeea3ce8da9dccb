// A job's communication for scripts: the JSON's `mpi`, and the rows of the CSV.

#include "driver/reports/mpi/mpi.h"

namespace tally::reports {
namespace {

using analysis::MpiRow;
using Ranks = llvm::ArrayRef<const model::Process *>;

constexpr const char *RouteKeywords[] = {"within_node", "between_nodes", "unknown"};
constexpr const char *StageKeywords[] = {"started", "finalizing", "finalized", "aborted"};

std::vector<MpiRow> select(const Report &Subject, std::vector<MpiRow> Rows) {
  return analysis::selectMpiRows(std::move(Rows), Subject.Options.Rows, Subject.Names).Rows;
}

std::vector<MpiRow> sitesOf(const Report &Subject, Ranks Of) {
  return select(Subject, analysis::sumMpiSites(Subject.Whole, Of));
}

void putOperation(FieldWriter &Out, const model::MpiPlace &Place) {
  Out.put({{Out.json() ? "name" : "operation", Out.Subject.Names.ration(Place.Operation)},
           {"kind", keywordOf(Place.Kind)}});
}

void putPlace(FieldWriter &Out, const model::MpiPlace &Place) {
  const model::Site &From = Out.Subject.Whole.Code.site(Place.From);
  putOperation(Out, Place);
  Out.put({{"caller", Out.Subject.symbol(Place.Caller)},
           {"file", Out.Subject.Names.ration(From.File)},
           {"line", From.Line},
           {"column", From.Column},
           {"comm_size", Place.CommSize,
            Place.Kind == layout::MpiKind::Collective || Place.CommSize != 0}});
}

/// A rank of MPI_COMM_WORLD, or what stands in for one. JSON alone has words for those.
void putPeer(FieldWriter &Out, llvm::StringRef Key, int32_t Rank) {
  Datum Word = Rank == layout::AnyPeer ? "any" : "outside";
  Out.put(Key, Rank >= 0 ? Rank : Word, Out.json() ? Rank != layout::NoPeer : Rank >= 0);
}

void putSent(FieldWriter &Out, const model::Traffic &Sent) {
  Out.put({{"messages_sent", Sent.Messages}, {"bytes_sent", Sent.Bytes}});
}

void putTraffic(FieldWriter &Out, const model::Traffic &Sent, const model::Traffic &Received) {
  putSent(Out, Sent);
  Out.put({{"messages_received", Received.Messages}, {"bytes_received", Received.Bytes}});
}

void putSizes(FieldWriter &Out, const model::MessageSizes &Entry) {
  bool IsLast = Entry.Class + 1 == layout::MessageClassCount;
  Out.put("max_bytes", nullUnless(!IsLast, layout::largestMessageIn(Entry.Class)));
  if (Out.json())
    Out.put({{"sent", Entry.Sent}, {"received", Entry.Received}});
}

void putSum(FieldWriter &Out, const model::MpiFigures &Sum) {
  Out.put({{"calls", Sum.Calls}, {"time_ns", Sum.Ns}});
  putTraffic(Out, Sum.Sent, Sum.Received);
  Out.put({{"failed", Sum.Failed}, {"cancelled", Sum.Cancelled}, {"abandoned", Sum.Abandoned}});
  Out.put({{"waiting_ns", Sum.WaitingNs},
           {"waiting_estimated", analysis::waitingIsEstimated(Sum.UnmeasuredNs, Sum.Ns)}});
  if (Out.json())
    Out.json()->putRows("sizes", Sum.Sizes, putSizes);
}

void putLatecomer(FieldWriter &Out, const analysis::Latecomer &Late) {
  auto SymbolOf = [&](model::FunctionId Fn) {
    return nullUnless(Fn != model::Unprobed, Out.Subject.symbol(Fn));
  };
  Out.put({{"late_rank", nullUnless(Late.Rank >= 0, Late.Rank)},
           {"late_rank_ns", Late.Ns},
           {"late_function", SymbolOf(Late.Running.Fn)},
           {"late_callee", SymbolOf(Late.Running.Callee)}});
}

void putSite(FieldWriter &Out, const MpiRow &Row) {
  putPlace(Out, Row.Place);
  putSum(Out, Row.Sum);
  putLatecomer(Out, Row.Late);
}

void putMessages(JsonWriter &Json, const analysis::MessageMatrix &Matrix) {
  Json.attributeObject("point_to_point", [&] {
    putTraffic(Json, Matrix.Sent, Matrix.Received);
    for (size_t Goes = 0; Goes < analysis::RouteCount; ++Goes)
      Json.attributeObject(RouteKeywords[Goes], [&] { putSent(Json, Matrix.SentByRoute[Goes]); });
  });
  Json.putRows("matrix", Matrix.Cells, [&](JsonWriter &, const analysis::MatrixCell &Pair) {
    putPeer(Json, "from", Pair.From);
    putPeer(Json, "to", Pair.To);
    putTraffic(Json, Pair.Sent, Pair.Received);
    Json.put("route", RouteKeywords[static_cast<size_t>(Pair.Goes)]);
  });
}

void putPending(JsonWriter &Json, const model::MpiPending &One) {
  const layout::MpiEnds &Ends = One.Ends;
  putPlace(Json, One.Place);
  putPeer(Json, "to", Ends.To);
  putPeer(Json, "from", Ends.From);
  putPeer(Json, "root", Ends.Root);
  Datum Tag = Ends.ReceiveTag == layout::AnyTag ? Datum("any") : Ends.ReceiveTag;
  Json.put({{"send_tag", Ends.SendTag, Ends.To != layout::NoPeer},
            {"receive_tag", Tag, Ends.From != layout::NoPeer}});
}

void putWait(JsonWriter &Json, const model::MpiWait &Wait) {
  Json.put("thread", Wait.Thread);
  putPending(Json, Wait.Call);
  Json.put({{"time_ns", Wait.Ns}, {"polling", Wait.IsPolling}});
  Json.putRows("requests", Wait.Requests, putPending);
  Json.put("more_requests", Wait.MoreRequests);
}

void putRank(JsonWriter &Json, const model::Process *One) {
  Json.put({{"rank", One->Rank},
            {"pid", One->Pid},
            {"stage", StageKeywords[static_cast<size_t>(One->Mpi.Stage)]},
            {"abort_code", One->Mpi.AbortCode, One->Mpi.Stage == layout::MpiStage::Aborted}});
  analysis::MpiKindSums Sums = analysis::sumMpiKinds(One);
  Json.attributeObject("point_to_point", [&] { putSum(Json, Sums.PointToPoint); });
  Json.attributeObject("collective", [&] { putSum(Json, Sums.Collective); });
  Json.attributeObject("one_sided", [&] { putSum(Json, Sums.OneSided); });
  Json.attributeObject("file", [&] { putSum(Json, Sums.File); });
  Json.putRows("waiting", One->Mpi.Waits, putWait);
  if (Json.Subject.Options.Shows == View::Mpi)
    Json.putRows("sites", sitesOf(Json.Subject, One), putSite);
}

} // namespace

void putOperationsAndSites(JsonWriter &Json) {
  const Report &Subject = Json.Subject;
  Json.putRows("operations", select(Subject, analysis::sumMpiOperations(Subject.Whole)),
               [&](JsonWriter &, const MpiRow &Row) {
                 putOperation(Json, Row.Place);
                 putSum(Json, Row.Sum);
                 Json.put("estimated", Row.IsEstimated);
               });
  std::vector<const model::Process *> All = analysis::mpiRanksOf(Subject.Whole);
  if (!All.empty())
    Json.putRows("sites", sitesOf(Subject, All), putSite);
}

void putCommunication(JsonWriter &Json) {
  const Report &Subject = Json.Subject;
  putOperationsAndSites(Json);
  std::vector<const model::Process *> All = analysis::mpiRanksOf(Subject.Whole);
  if (All.empty())
    return;
  putMessages(Json, analysis::sumMessages(Subject.Whole));
  Json.putRows("ranks", All, putRank);
}

/// Three tables share the columns, and each row fills in those of its own.
void writeMpiCsv(CsvWriter &Out, analysis::Threads /*Scope*/) {
  auto Start = [&](const char *Table, int32_t Rank) {
    Out.put({{"table", Table}, {"rank", Rank}});
  };
  Out.titles([&] {
    Start("", 0);
    putPlace(Out, {});
    putPeer(Out, "peer", 0);
    putSizes(Out, {});
    putSum(Out, {});
    putLatecomer(Out, {});
  });
  for (const model::Process *One : analysis::mpiRanksOf(Out.Subject.Whole)) {
    for (const MpiRow &Row : sitesOf(Out.Subject, One)) {
      Out.row([&] {
        Start("site", One->Rank);
        putSite(Out, Row);
      });
      for (const model::MessageSizes &Entry : Row.Sum.Sizes)
        Out.row([&] {
          Start("size", One->Rank);
          putPlace(Out, Row.Place);
          putSizes(Out, Entry);
          Out.put({{"messages_sent", Entry.Sent}, {"messages_received", Entry.Received}});
        });
    }
    for (const model::MpiPeer &Partner : One->Mpi.Peers)
      Out.row([&] {
        Start("peer", One->Rank);
        putPeer(Out, "peer", Partner.Rank);
        putTraffic(Out, Partner.Sent, Partner.Received);
      });
  }
}

} // namespace tally::reports
