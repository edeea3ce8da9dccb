// The report as one CSV table (RFC 4180), with whole names and times in nanoseconds.

#include "driver/render/csv_field.h"
#include "driver/render/metrics.h"
#include "driver/reports/events/events.h"
#include "driver/reports/memory/heap.h"
#include "driver/reports/memory/memory.h"
#include "driver/reports/mpi/mpi.h"
#include "driver/reports/ranks/ranks.h"
#include "driver/reports/regions/regions.h"
#include "driver/reports/report.h"

namespace tally::reports {
namespace {

using llvm::StringRef;

class CsvWriter {
public:
  CsvWriter(const Report &Subject, llvm::raw_ostream &Out)
      : Subject(Subject), Code(Subject.Whole.Code), Out(Out) {}

  void write() {
    const std::string Identity = "symbol,name,file,line,native,library,region,";
    const std::string Times =
        "self_ns,total_ns,estimated,total_estimated,samples" + metricTitles(Subject);
    std::string Figures = "calls,child_calls," + Times + ",overhead_ns,shortest_ns,longest_ns";
    if (HasHeap)
      for (const auto &Column : HeapColumns)
        Figures += std::string(",") + Column.first;
    const std::vector<llvm::StringRef> Kinds(CallKindNames, CallKindNames + CallKindCount);
    // In the order of View.
    const std::pair<std::string, void (CsvWriter::*)(analysis::Threads)> Tables[] = {
        {Identity + Figures, &CsvWriter::functions},
        {"id,parent,depth," + Identity + Figures + ",recursive,cut", &CsvWriter::paths},
        {"selected,relation," + Identity + "kinds,calls," + Times, &CsvWriter::neighbours},
        {Identity + llvm::join(Kinds, ","), &CsvWriter::kinds},
        {"caller,caller_name,callee,callee_name,kind,calls,file,line,column,site,targets",
         &CsvWriter::sites},
        {GroupColumns, &CsvWriter::splitRows<forEachGroupRow>},
        {ValueColumns, &CsvWriter::splitRows<forEachValueRow>},
        {"pid,table,name,place,value", &CsvWriter::memory},
        {"time_ns,pid,tid,depth,kind,text,duration_ns", &CsvWriter::events},
        {RankColumns, &CsvWriter::textRows<forEachRankRow>},
        {AboutColumns, &CsvWriter::textRows<forEachAboutRow>},
        {MpiColumns, &CsvWriter::textRows<forEachMpiRow>}};
    const auto &[Titles, WriteRows] = Tables[static_cast<size_t>(Subject.Options.Shows)];

    Out << (Subject.Options.PerThread ? "pid,tid,thread_index,thread_name,members," : "") << Titles
        << "\r\n";
    if (!Subject.Options.PerThread)
      return (this->*WriteRows)(Subject.AllThreads);
    analysis::forEachThread(Subject.Whole,
                            [this, Write = WriteRows](const auto &, const model::Thread &One) {
                              Thread = &One;
                              (this->*Write)(&One);
                            });
  }

private:
  llvm::raw_ostream &field() { return Out << (std::exchange(RowIsEmpty, false) ? "" : ","); }
  void flag(bool Value) { field() << (Value ? "true" : "false"); }
  void numberIf(bool IsKnown, uint64_t Value) { field() << (IsKnown ? std::to_string(Value) : ""); }

  void text(StringRef Value) { quoted(Subject.Names.ration(Value)); }

  void quoted(StringRef Value) { writeCsvField(field(), Value); }

  template <typename Writer> void row(Writer WriteFields) {
    RowIsEmpty = true;
    if (Thread) {
      field() << Thread->Pid;
      field() << Thread->Tid;
      field() << Thread->Index;
      text(Thread->Name);
      field() << Thread->Members;
    }
    WriteFields();
    Out << "\r\n";
  }

  void names(model::FunctionId Fn) {
    text(Subject.Names.symbol(Fn));
    text(Subject.Names.full(Fn));
  }

  void identity(model::FunctionId Fn) {
    names(Fn);
    text(Code.function(Fn).File);
    field() << Code.function(Fn).Line;
    flag(Code.function(Fn).IsNative);
    text(Code.function(Fn).Library);
    flag(Code.function(Fn).IsRegion);
  }

  void times(const model::Figures &Sum) {
    field() << Sum.SelfNs;
    field() << Sum.TotalNs;
    flag(Sum.SelfIsEstimated || Sum.TotalIsEstimated);
    flag(Sum.TotalIsEstimated);
    field() << Sum.SelfSamples;
    writeMetricFields(Out, Subject, Sum);
  }

  void figures(const model::Figures &Sum) {
    field() << Sum.Calls;
    field() << Sum.ChildCalls;
    times(Sum);
    field() << Sum.OverheadNs;
    for (uint64_t Ns : {Sum.ShortestNs, Sum.LongestNs})
      numberIf(Sum.AllTimed && Ns != 0, Ns);
    if (HasHeap)
      for (const auto &Column : HeapColumns)
        field() << Sum.Heap.*Column.second;
  }

  void functions(analysis::Threads Scope) {
    for (const analysis::FunctionRow &Row : Subject.Select.functions(Scope).Rows)
      row([&] {
        identity(Row.Fn);
        figures(Row.Sum);
      });
  }

  void paths(analysis::Threads Scope) {
    uint32_t Id = 0;
    for (const analysis::TreeRow &Row : Subject.Select.tree(Scope).Rows)
      row([&] {
        field() << Id++;
        numberIf(Row.Depth != 0, Row.Node.Parent);
        field() << Row.Depth;
        identity(Row.Node.Fn);
        figures(Row.Node.Own);
        flag(Row.Node.IsRecursive);
        flag(Row.Node.IsCut);
      });
  }

  void neighbours(analysis::Threads Scope) {
    for (const analysis::Neighbourhood &Around : analysis::sumNeighbours(Scope, Subject.Centres)) {
      auto Write = [&](StringRef Relation, const analysis::Neighbour &Row) {
        row([&] {
          text(Subject.Names.symbol(Around.Centre.Fn));
          text(Relation);
          identity(Row.Fn);
          text(llvm::join(kindNames(Row.Kinds), " "));
          field() << Row.Sum.Calls;
          times(Row.Sum);
        });
      };
      Write("self", {Around.Centre.Fn, Around.Centre.Sum});
      for (const analysis::Neighbour &Row : Subject.Select.neighbours(Around.Callers).Rows)
        Write("caller", Row);
      for (const analysis::Neighbour &Row : Subject.Select.neighbours(Around.Callees).Rows)
        Write("callee", Row);
    }
  }

  void kinds(analysis::Threads Scope) {
    for (const analysis::FunctionRow &Row : Subject.Select.callingFunctions(Scope).Rows)
      row([&] {
        identity(Row.Fn);
        for (uint64_t Calls : Row.Made)
          field() << Calls;
      });
  }

  void sites(analysis::Threads Scope) {
    for (const analysis::SiteRow &Row : Subject.Select.sites(analysis::sumSites(Scope)).Rows)
      for (const analysis::Target &To : Row.Targets)
        row([&] {
          const model::Site &From = Code.site(Row.From);
          names(Row.Caller);
          names(To.Fn);
          text(nameOf(Row.Kind));
          field() << To.Calls;
          text(From.File);
          field() << From.Line;
          field() << From.Column;
          field() << Row.From;
          field() << Row.Targets.size();
        });
  }

  void memory(analysis::Threads /*Scope*/) {
    forEachMemoryRow(Subject, [&](const MemoryRow &Row) {
      row([&] {
        numberIf(Row.Pid.has_value(), Row.Pid.value_or(0));
        for (StringRef Text : {Row.Table, Row.Name, Row.Place})
          quoted(Text);
        field() << Row.Value;
      });
    });
  }

  void events(analysis::Threads /*Scope*/) {
    for (const analysis::EventRow &Row : selectEvents(Subject).Rows)
      row([&] {
        const model::Event &One = *Row.What;
        field() << Row.TimeNs;
        field() << Row.Of->Pid;
        field() << One.Tid;
        field() << One.Depth;
        field() << layout::EventKindNames[static_cast<size_t>(One.Kind)];
        quoted(analysis::textOf(One, Subject.Names));
        numberIf(layout::closesSpan(One.Kind), One.DurationNs);
      });
  }

  template <auto ForEachRow> void splitRows(analysis::Threads Scope) {
    ForEachRow(Subject, Scope,
               [&](llvm::ArrayRef<StringRef> Texts, llvm::ArrayRef<std::string> Numbers) {
                 row([&] {
                   for (StringRef Text : Texts)
                     quoted(Text);
                   for (StringRef Number : Numbers)
                     field() << Number;
                 });
               });
  }

  template <auto ForEachRow> void textRows(analysis::Threads /*Scope*/) {
    ForEachRow(Subject, [&](llvm::ArrayRef<StringRef> Fields) {
      row([&] {
        for (StringRef Text : Fields)
          quoted(Text);
      });
    });
  }

  const Report &Subject;
  const model::Catalog &Code;
  llvm::raw_ostream &Out;
  const model::Thread *Thread = nullptr; // whose rows are being written, if each has its own
  bool RowIsEmpty = true;
  bool HasHeap = analysis::hasHeapFigures(Subject.Whole);
};

} // namespace

void writeCsv(const Report &Subject, llvm::raw_ostream &Out) { CsvWriter(Subject, Out).write(); }

} // namespace tally::reports
