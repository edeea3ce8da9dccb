// The JSON keys of a process and of a thread.

#include "driver/analysis/about.h"
#include "driver/analysis/metrics.h"
#include "driver/reports/processes/processes.h"
#include "driver/reports/samples/samples.h"

namespace tally::reports {
namespace {

void putMetering(JsonWriter &Json, const model::Metering &Metrics) {
  Json.attributeObject("metrics", [&] {
    for (model::MetricId Id : Metrics.Measured)
      Json.putObject(analysis::metricName(Id),
                     {{"unit", analysis::isTimeMetric(Id) ? "ns" : "events"},
                      {"user_only", llvm::is_contained(Metrics.UserOnly, Id)}});
  });
  Json.put({{"metric_reads", Metrics.Reads}, {"metric_read_ns", Metrics.ReadNs}});
}

} // namespace

void putProcess(JsonWriter &Json, const model::Process &One) {
  Json.put({{"pid", One.Pid},
            {"rank", nullUnless(One.Rank >= 0, One.Rank)},
            {"command", commandOf(One)}});
  Json.putSentences("arguments", One.Arguments);
  Json.put({{"executable", One.Executable},
            {"host", One.Host},
            {"profile", One.File},
            {"start_unix_ns", One.StartUnixNs},
            {"wall_ns", One.WallNs},
            {"paused_ns", One.PausedNs},
            {"overhead_ns",
             analysis::overheadNsOf(llvm::to_vector(llvm::make_pointer_range(One.Threads)))},
            {"timing", keywordOf(One.Mode)},
            {"clock", One.UsedCycleCounter ? "cycles" : "monotonic"},
            {"paths_cut", (One.Flags & layout::PathsWereCut) != 0},
            {"ended", keywordOf(One.Ended)},
            {"signal", nullUnless(One.Ended == model::Ending::Signal, One.Signal)},
            {"immediate_exit", One.ExitedAtOnce}});
  if (Json.Subject.HasCpuTimes) {
    putTimeSums(Json, One.Samples.Times, One.Samples.IsOn);
    Json.put("stopped_ns", nullUnless(One.Samples.IsOn, One.Samples.StoppedNs));
  }
  if (!One.Metrics.Measured.empty())
    putMetering(Json, One.Metrics);
  if (const model::Interval &Covers = One.Covers; !Covers.isWhole())
    Json.putObject("interval", {{"from", nullUnless(!Covers.From.empty(), Covers.From)},
                                {"to", nullUnless(!Covers.To.empty(), Covers.To)},
                                {"after_reset", Covers.IsAfterReset},
                                {"start_ns", Covers.FromNs}});
  Json.attributeObject("about", [&] {
    analysis::forEachFact(One, [&](auto Name, auto Text) { Json.put(validUtf8(Name), Text); });
  });
}

void putThread(JsonWriter &Json, const model::Thread &One) {
  Json.put({{"pid", One.Pid},
            {"tid", One.Tid},
            {"index", One.Index},
            {"name", One.Name},
            {"members", One.Members},
            {"wall_ns", One.WallNs},
            {"overhead_ns", analysis::overheadNsOf(&One)}});
  if (Json.Subject.HasCpuTimes) {
    putTimeSums(Json, One.Times, One.IsSampled);
    Json.put("idle", One.IsIdle);
  }
  putPath(Json, "last_seen",
          One.HasEnded ? std::vector<model::FunctionId>() : model::lastSeenIn(One));
}

} // namespace tally::reports
