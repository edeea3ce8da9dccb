// See subject.h.

#include "driver/render/subject.h"

#include "driver/analysis/metrics.h"

namespace tally::render {
namespace {

/// "cpu" is also a metric, which is all that a profile without samples may have.
analysis::Query resolved(analysis::Query Wanted, const model::Profile &Whole) {
  if (Wanted.Sort == analysis::SortKey::Cpu && model::hasCpuTimes(Whole))
    Wanted.Metric.reset();
  return Wanted;
}

} // namespace

Report::Report(const model::Profile &Whole, const ReportOptions &Options, model::Names &Names,
               analysis::Query Wanted, analysis::Rereader ReadAgain)
    : Whole(Whole), Options(Options), Names(Names),
      Select(resolved(std::move(Wanted), Whole), Names), ReadAgain(std::move(ReadAgain)),
      AllThreads(analysis::threadsOf(Whole)), Figures(analysis::figuresOf(Whole)),
      Metrics(analysis::metricsOf(Whole)), HasCpuTimes(model::hasCpuTimes(Whole)),
      HasCounts(analysis::hasCounts(Whole)) {}

void Report::forEachThread(
    llvm::function_ref<void(const model::Process &, const model::Thread &)> Visit) const {
  for (size_t Index = 0; Index < Whole.Processes.size(); ++Index) {
    const model::Process &Known = Whole.Processes[Index];
    std::optional<model::Process> Again = Known.IsPooled ? ReadAgain(Index) : std::nullopt;
    if (Known.IsPooled && !Again) {
      printWarning({"'" + Known.File + "' has gone, so its threads are left out", ""});
      continue;
    }
    const model::Process &Process = Again ? *Again : Known;
    for (const model::Thread &Thread : Process.Threads)
      Visit(Process, Thread);
  }
}

} // namespace tally::render
