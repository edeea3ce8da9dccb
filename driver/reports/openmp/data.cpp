// Parallel regions for scripts: the JSON's `openmp` and `openmp_serial`, and the rows of the CSV.

#include "driver/reports/openmp/openmp.h"
#include "driver/reports/openmp/rows.h"

namespace tally::reports {

using analysis::ConstructRow;

void putConstruct(FieldWriter &Out, const ConstructRow &Row) {
  const model::TeamFigures &Sum = Row.Sum;
  const model::Site &From = Out.Subject.Whole.Code.site(Row.Place.From);
  bool IsRegion = Row.Is == layout::OpenMpConstruct::Region;
  Out.put({{"kind", keywordOf(Row.Is)},
           {"function", withoutConstruct(Out.Subject.fullName(functionOf(Row)))},
           {"file", Out.Subject.Names.ration(From.File)},
           {"line", From.Line},
           {"level", Row.Level},
           {"threads", Sum.MostThreads},
           {"calls", Sum.Calls},
           {"wall_ns", Sum.WallNs, IsRegion},
           {"work_ns", Sum.workNs()},
           {"least_work_ns", Row.WorkNs.Least},
           {"mean_work_ns", wording::rounded(Row.WorkNs.Mean)},
           {"most_work_ns", Row.WorkNs.Most},
           {"busiest_thread", Row.WorkNs.MostRank},
           {"wait_ns", Sum.waitNs()},
           {"barrier_ns", Sum.Ns[layout::OpenMpAtBarrier]},
           {"lock_ns", Sum.Ns[layout::OpenMpAtLock]},
           {"critical_ns", Sum.Ns[layout::OpenMpAtCritical]},
           {"taskwait_ns", Sum.Ns[layout::OpenMpAtTaskWait], IsRegion},
           {"fork_ns", Sum.Ns[layout::OpenMpStarting], IsRegion},
           {"join_ns", Sum.JoinNs, IsRegion},
           {"tasks", Sum.Tasks, IsRegion},
           {"efficiency", roundedShare(analysis::efficiencyOf(Row))}});
}

void writeOpenMpJson(JsonWriter &Json, analysis::Threads /*Scope*/) {
  const Report &Subject = Json.Subject;
  Json.putRows("openmp", selectRegions(Subject).Rows, [&](JsonWriter &, const ConstructRow &Row) {
    putConstruct(Json, Row);
    Json.putRows("worksharing", Row.Parts, putConstruct);
  });
  analysis::SerialTime Serial = analysis::sumSerialTime(Subject.Whole);
  if (Serial.Processes == 0)
    return Json.put("openmp_serial", Datum());
  Json.attributeObject("openmp_serial", [&] {
    Json.put("wall_ns", Serial.Ns);
    Json.putRows("functions", Serial.Functions, [&](JsonWriter &, const auto &Entry) {
      Json.put({{"symbol", Subject.symbol(Entry.first)},
                {"name", Subject.fullName(Entry.first)},
                {"ns", Entry.second}});
    });
  });
}

/// Each region is followed by its worksharing constructs, and the serial functions come last.
void writeOpenMpCsv(CsvWriter &Out, analysis::Threads /*Scope*/) {
  std::vector<ConstructRow> Rows;
  for (const ConstructRow &Region : selectRegions(Out.Subject).Rows) {
    Rows.push_back(Region);
    llvm::append_range(Rows, Region.Parts);
  }
  Out.putRows(Rows, putConstruct);
  for (const auto &Entry : analysis::sumSerialTime(Out.Subject.Whole).Functions)
    Out.row([&] {
      Out.put({{"kind", "serial"},
               {"function", Out.Subject.fullName(Entry.first)},
               {"wall_ns", Entry.second}});
    });
}

} // namespace tally::reports
