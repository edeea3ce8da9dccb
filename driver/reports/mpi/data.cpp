// A job's communication for scripts: the JSON's `mpi`, and the rows of the CSV.

#include "driver/reports/mpi/mpi.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/JSON.h"

namespace tally::reports {
namespace {

using analysis::MpiRow;
using llvm::StringRef;

constexpr const char *RouteKeywords[] = {"within_node", "between_nodes", "unknown"};
constexpr const char *StageKeywords[] = {"started", "finalizing", "finalized", "aborted"};

bool hasLargest(const model::MessageSizes &Entry) {
  return Entry.Class + 1 != layout::MessageClassCount;
}

class MpiJson {
public:
  MpiJson(const Report &Subject, llvm::json::OStream &Json)
      : Subject(Subject), Code(Subject.Whole.Code), Json(Json) {}

  void write() {
    objects("operations", selectMpiRows(Subject, analysis::sumMpiOperations(Subject.Whole)).Rows,
            [&](const MpiRow &Row) {
              name(Row.Place);
              figures(Row.Sum);
              Json.attribute("estimated", Row.IsEstimated);
            });
    std::vector<const model::Process *> Ranks = analysis::mpiRanksOf(Subject.Whole);
    if (Ranks.empty())
      return;
    sites(Ranks);
    messages(analysis::sumMessages(Subject.Whole));
    objects("ranks", Ranks, [&](const model::Process *One) { rank(*One); });
  }

private:
  template <typename Range, typename Writer>
  void objects(StringRef Key, const Range &Items, Writer WriteKeys) {
    Json.attributeArray(Key, [&] {
      for (const auto &Item : Items)
        Json.object([&] { WriteKeys(Item); });
    });
  }

  void text(StringRef Key, StringRef Value) {
    Json.attribute(Key, validUtf8(Subject.Names.ration(Value)));
  }

  void name(const model::MpiPlace &Place) {
    text("name", Place.Operation);
    Json.attribute("kind", keywordOf(Place.Kind));
  }

  void place(const model::MpiPlace &Place) {
    const model::Site &From = Code.site(Place.From);
    name(Place);
    text("caller", Code.function(Place.Caller).Symbol);
    text("file", From.File);
    Json.attribute("line", From.Line);
    Json.attribute("column", From.Column);
    if (Place.Kind == layout::MpiKind::Collective)
      Json.attribute("comm_size", Place.CommSize);
  }

  void traffic(const model::Traffic &Sent, const model::Traffic &Received) {
    Json.attribute("messages_sent", Sent.Messages);
    Json.attribute("bytes_sent", Sent.Bytes);
    Json.attribute("messages_received", Received.Messages);
    Json.attribute("bytes_received", Received.Bytes);
  }

  void figures(const model::MpiFigures &Sum) {
    Json.attribute("calls", Sum.Calls);
    Json.attribute("time_ns", Sum.Ns);
    traffic(Sum.Sent, Sum.Received);
    Json.attribute("failed", Sum.Failed);
    Json.attribute("cancelled", Sum.Cancelled);
    Json.attribute("abandoned", Sum.Abandoned);
    objects("sizes", Sum.Sizes, [&](const model::MessageSizes &Entry) {
      llvm::json::Value Largest = layout::largestMessageIn(Entry.Class);
      Json.attribute("max_bytes", hasLargest(Entry) ? Largest : nullptr);
      Json.attribute("sent", Entry.Sent);
      Json.attribute("received", Entry.Received);
    });
  }

  void sites(llvm::ArrayRef<const model::Process *> Ranks) {
    objects("sites", selectMpiRows(Subject, analysis::sumMpiSites(Subject.Whole, Ranks)).Rows,
            [&](const MpiRow &Row) {
              place(Row.Place);
              figures(Row.Sum);
            });
  }

  void peer(StringRef Key, int32_t Rank) {
    if (Rank >= 0)
      Json.attribute(Key, Rank);
    else if (Rank != layout::NoPeer)
      Json.attribute(Key, Rank == layout::AnyPeer ? "any" : "outside");
  }

  void messages(const analysis::MessageMatrix &Matrix) {
    Json.attributeObject("point_to_point", [&] {
      traffic(Matrix.Sent, Matrix.Received);
      for (size_t Goes = 0; Goes < analysis::RouteCount; ++Goes)
        Json.attributeObject(RouteKeywords[Goes], [&] {
          Json.attribute("messages_sent", Matrix.SentByRoute[Goes].Messages);
          Json.attribute("bytes_sent", Matrix.SentByRoute[Goes].Bytes);
        });
    });
    objects("matrix", Matrix.Cells, [&](const analysis::MatrixCell &Cell) {
      peer("from", Cell.From);
      peer("to", Cell.To);
      traffic(Cell.Sent, Cell.Received);
      Json.attribute("route", RouteKeywords[static_cast<size_t>(Cell.Goes)]);
    });
  }

  void pending(const model::MpiPending &One) {
    place(One.Place);
    peer("to", One.Ends.To);
    peer("from", One.Ends.From);
    peer("root", One.Ends.Root);
    if (One.Ends.To != layout::NoPeer)
      Json.attribute("send_tag", One.Ends.SendTag);
    llvm::json::Value Tag = One.Ends.ReceiveTag;
    if (One.Ends.From != layout::NoPeer)
      Json.attribute("receive_tag", One.Ends.ReceiveTag == layout::AnyTag ? "any" : Tag);
  }

  void rank(const model::Process &One) {
    Json.attribute("rank", One.Rank);
    Json.attribute("pid", One.Pid);
    Json.attribute("stage", StageKeywords[static_cast<size_t>(One.Mpi.Stage)]);
    if (One.Mpi.Stage == layout::MpiStage::Aborted)
      Json.attribute("abort_code", One.Mpi.AbortCode);
    analysis::MpiKindSums Sums = analysis::sumMpiKinds(&One);
    Json.attributeObject("point_to_point", [&] { figures(Sums.PointToPoint); });
    Json.attributeObject("collective", [&] { figures(Sums.Collective); });
    objects("waiting", One.Mpi.Waits, [&](const model::MpiWait &Wait) {
      Json.attribute("thread", Wait.Thread);
      pending(Wait.Call);
      Json.attribute("time_ns", Wait.Ns);
      Json.attribute("polling", Wait.IsPolling);
      objects("requests", Wait.Requests, [&](const auto &Request) { pending(Request); });
      Json.attribute("more_requests", Wait.MoreRequests);
    });
    if (Subject.Options.Shows == View::Mpi)
      sites(&One);
  }

  const Report &Subject;
  const model::Catalog &Code;
  llvm::json::OStream &Json;
};

/// The fields of one row of the CSV.
class MpiFields {
public:
  MpiFields(StringRef Table, int32_t Rank) : Fields(Count) {
    Fields[0] = Table.str();
    set(1, {static_cast<uint64_t>(Rank)});
  }

  MpiFields &at(const Report &Subject, const model::MpiPlace &Place) {
    const model::Site &From = Subject.Whole.Code.site(Place.From);
    size_t Column = Operation;
    for (StringRef Text :
         {Place.Operation, keywordOf(Place.Kind), Subject.Names.symbol(Place.Caller), From.File})
      Fields[Column++] = Subject.Names.ration(Text).str();
    set(Column, {From.Line, From.Column});
    return Place.Kind == layout::MpiKind::Collective ? set(CommSize, {Place.CommSize}) : *this;
  }

  MpiFields &set(size_t Column, std::initializer_list<uint64_t> Numbers) {
    for (uint64_t Number : Numbers)
      Fields[Column++] = std::to_string(Number);
    return *this;
  }

  MpiFields &traffic(const model::Traffic &Sent, const model::Traffic &Received) {
    return set(MessagesSent, {Sent.Messages, Sent.Bytes, Received.Messages, Received.Bytes});
  }

  void write(CsvRowVisitor Visit) const {
    Visit(std::vector<StringRef>(Fields.begin(), Fields.end()));
  }

  // Places in MpiColumns.
  static constexpr size_t Operation = 2, CommSize = 8, Peer = 9, MaxBytes = 10, Calls = 11,
                          MessagesSent = 13, MessagesReceived = 15, Failed = 17, Count = 20;

private:
  std::vector<std::string> Fields;
};

} // namespace

analysis::Shown<MpiRow> selectMpiRows(const Report &Subject, std::vector<MpiRow> Rows) {
  const analysis::Query &Wanted = Subject.Options.Rows;
  llvm::erase_if(Rows, [&](const MpiRow &Row) {
    auto IsNamed = [&](StringRef Word) {
      return Row.Place.Operation.contains_insensitive(Word) ||
             (Row.Place.Caller != model::Unprobed &&
              Subject.Names.full(Row.Place.Caller).contains_insensitive(Word));
    };
    return llvm::any_of(Wanted.Excludes, IsNamed) ||
           (!Wanted.Filters.empty() && llvm::none_of(Wanted.Filters, IsNamed));
  });
  llvm::stable_sort(Rows, [&](const MpiRow &A, const MpiRow &B) {
    switch (Wanted.Sort.value_or(analysis::SortKey::Total)) {
    case analysis::SortKey::Calls:
      return A.Sum.Calls > B.Sum.Calls;
    case analysis::SortKey::PerCall:
      return A.Sum.Ns / A.Sum.Calls > B.Sum.Ns / B.Sum.Calls;
    case analysis::SortKey::Name:
      return A.Place.Operation < B.Place.Operation;
    default:
      return false;
    }
  });
  size_t Omitted = Wanted.Top != 0 && Rows.size() > Wanted.Top ? Rows.size() - Wanted.Top : 0;
  Rows.resize(Rows.size() - Omitted);
  return {std::move(Rows), Omitted};
}

void writeMpiKeys(const Report &Subject, llvm::json::OStream &Json) {
  MpiJson(Subject, Json).write();
}

void forEachMpiRow(const Report &Subject, CsvRowVisitor Visit) {
  for (const model::Process *One : analysis::mpiRanksOf(Subject.Whole)) {
    for (const MpiRow &Row :
         selectMpiRows(Subject, analysis::sumMpiSites(Subject.Whole, One)).Rows) {
      const model::MpiFigures &Sum = Row.Sum;
      MpiFields("site", One->Rank)
          .at(Subject, Row.Place)
          .set(MpiFields::Calls, {Sum.Calls, Sum.Ns})
          .traffic(Sum.Sent, Sum.Received)
          .set(MpiFields::Failed, {Sum.Failed, Sum.Cancelled, Sum.Abandoned})
          .write(Visit);
      for (const model::MessageSizes &Entry : Sum.Sizes) {
        MpiFields Size("size", One->Rank);
        if (hasLargest(Entry))
          Size.set(MpiFields::MaxBytes, {layout::largestMessageIn(Entry.Class)});
        Size.at(Subject, Row.Place)
            .set(MpiFields::MessagesSent, {Entry.Sent})
            .set(MpiFields::MessagesReceived, {Entry.Received})
            .write(Visit);
      }
    }
    for (const model::MpiPeer &Partner : One->Mpi.Peers) {
      MpiFields Peer("peer", One->Rank);
      if (Partner.Rank >= 0)
        Peer.set(MpiFields::Peer, {static_cast<uint64_t>(Partner.Rank)});
      Peer.traffic(Partner.Sent, Partner.Received).write(Visit);
    }
  }
}

} // namespace tally::reports
