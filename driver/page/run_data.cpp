// What ran, and in which setting.

#include "driver/analysis/notes.h"
#include "driver/page/data.h"
#include "driver/render/waits.h"
#include "driver/reports/processes/processes.h"
#include "driver/reports/ranks/ranks.h"
#include "driver/reports/samples/samples.h"

namespace tally::page {
namespace {

void putSetting(Columns &Out, const analysis::Setting &One) {
  llvm::json::Array Lines(reports::variantLines(One, /*ShowsAll=*/false));
  if (size_t Omitted = One.Variants.size() - Lines.size())
    Lines.push_back("... and " + counted(Omitted, "more value"));
  Out.put("name", One.Name);
  Out.putJson("values", std::move(Lines));
  Out.put("differs", One.Differs);
}

void writeWaits(JsonWriter &Json) {
  render::Waits All(Json.Subject, Json.Subject.AllThreads);
  render::Printer Prose(Json.Subject, llvm::nulls());
  Json.attributeObject("waits", [&] {
    Json.put({{"busy_wall_ns", All.busyWallNs()}, {"idle", printable(All.idleText(Prose))}});
    putColumns(Json, "places", All.ofBusyThreads().vec(), [](Columns &Out, const auto &One) {
      Out.put({{"fn", One.Fn}, {"caller", One.Caller}, {"ns", One.Ns}});
    });
  });
}

} // namespace

std::string labelOf(const model::Process &Process) {
  return Process.Rank >= 0 ? "rank " + std::to_string(Process.Rank)
                           : "pid " + std::to_string(Process.Pid);
}

std::string labelOf(const model::Profile &Whole, const model::Process &Process,
                    const std::string &Thread) {
  return Whole.Processes.size() > 1 ? labelOf(Process) + ", " + Thread : Thread;
}

void writeRun(JsonWriter &Json) {
  const Report &Subject = Json.Subject;
  const model::Profile &Whole = Subject.Whole;
  Json.put({{"command", printable(render::commandOf(Whole.Processes.front()))},
            {"processes", Whole.Processes.size()},
            {"threads", analysis::threadCountOf(Subject.AllThreads)},
            {"longest_ns", analysis::longestWallNsOf(Whole)},
            {"wall_ns", analysis::wallNsOf(Subject.AllThreads)},
            {"probe_share", reports::probeShareOf(Subject)},
            {"lacked_cores", analysis::lackedCores(analysis::timesOf(Subject.AllThreads))},
            {"stopped_ns", analysis::longestStopOf(Whole)}});
  reports::putTimeSums(Json, analysis::timesOf(Subject.AllThreads), Subject.HasCpuTimes);
  writeWaits(Json);
  Json.putSentences("notes", llvm::to_vector(llvm::map_range(analysis::notesOn(Whole), printable)));
  putColumns(Json, "settings", analysis::settingsOf(Whole), putSetting);
}

} // namespace tally::page
