// The report as JSON. Its keys keep their names and meanings for good; docs/reports.md lists them.

#include "driver/analysis/notes.h"
#include "driver/reports/findings/findings.h"
#include "driver/reports/processes/processes.h"
#include "driver/reports/views.h"

namespace tally::reports {
namespace {

void putKeysOfView(JsonWriter &Json, analysis::Threads Scope) {
  if (auto *Write = viewOf(Json.Subject.Options).WriteJson)
    Write(Json, Scope);
}

void putThreads(JsonWriter &Json) {
  Json.Subject.forEachThread([&](const model::Process &Process, const model::Thread &One) {
    Json.object([&] {
      putThread(Json, One);
      putFunctions(Json, &One);
      if (Json.Subject.Options.PerThread) {
        putGroupsAndValues(Json, &One);
        putKeysOfView(Json, &One);
      }
      Json.put("rank", nullUnless(Process.Rank >= 0, Process.Rank));
    });
  });
}

} // namespace

void writeJson(const Report &Subject, llvm::raw_ostream &Stream) {
  const model::Profile &Whole = Subject.Whole;
  JsonWriter Json(Subject, Stream, /*Indent=*/1);
  Json.object([&] {
    Json.put("partial", analysis::isPartial(Whole));
    Json.putSentences("notes", analysis::notesOn(Whole));
    Json.put({{"older_runs", Whole.OlderRuns}, {"net", Whole.IsNet}});
    putFindings(Json);
    Json.putRows("processes", Whole.Processes, putProcess);
    putFunctions(Json, Subject.AllThreads);
    putGroupsAndValues(Json, Subject.AllThreads);
    putRegionFaults(Json);
    putJob(Json);
    Json.attributeArray("threads", [&] { putThreads(Json); });
    putSitesAndKinds(Json);
    putKeysOfView(Json, Subject.AllThreads);
    Json.attributeObject("memory", [&] { putMemory(Json); });
    putEvents(Json);
    putLatencies(Json);
    putLocks(Json);
    putIo(Json);
    Json.attributeObject("mpi", [&] { putCommunication(Json); });
  });
  Stream << '\n';
}

} // namespace tally::reports
