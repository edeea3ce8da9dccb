// The first screen of a sampled profile: who used the processors, and where threads waited.

#include "driver/render/metrics.h"
#include "driver/render/waits.h"
#include "driver/reports/samples/samples.h"

namespace tally::reports {
namespace {

Cell uncertaintyOf(Printer &Out, const model::Figures &Sum) {
  if (Sum.Cpu.ClockedNs > Sum.Cpu.Ns / 2)
    return Out.selfUncertainty(Sum);
  return Sum.Cpu.Samples != 0 ? Out.uncertainty(Sum.Cpu.Samples) : Cell();
}

void writeCpuTable(Printer &Out, analysis::Threads Scope) {
  const Report &Subject = Out.subject();
  bool IsTimed = analysis::anyIsTimed(Scope);
  uint64_t CpuNs = analysis::timesOf(Scope).CpuNs;
  TableWithMetrics Rows({{"cpu%"},
                         {"cpu"},
                         {"+/-", Column::Numbers, 3},
                         {"total cpu"},
                         numbersIf(IsTimed, "self", 4),
                         numbersIf(IsTimed, "total", 2),
                         numbersIf(Subject.HasCounts, "calls"),
                         numbersIf(IsTimed, "per call", 5),
                         {"function", Column::Names},
                         {"where", Column::Words, 1}});
  analysis::Query Wanted = Subject.Options.Rows;
  Wanted.Sort = Wanted.Sort.value_or(analysis::SortKey::Cpu);
  Wanted.Metric.reset();
  auto Shown = analysis::Selector(Wanted, Subject.Names).functions(Scope);
  for (const analysis::FunctionRow &Row : Shown.Rows) {
    const model::CpuFigures &Cpu = Row.Sum.Cpu;
    Rows.add({Printer::hotShare(Cpu.Ns, CpuNs), Out.cpu(Cpu.Ns), uncertaintyOf(Out, Row.Sum),
              Out.cpu(Cpu.TotalNs), Out.self(Row.Sum), Out.total(Row.Sum), Out.calls(Row.Sum),
              Out.perCall(Row.Sum), Out.name(Row.Fn), Out.placeOf(Row.Fn)},
             Row.Sum);
  }
  Rows.write(Out, Shown.Omitted, "function");
  if (IsTimed)
    Out.explain("cpu is time on a processor, and total cpu adds callees. self and total are wall "
                "time, waiting included.");
}

} // namespace

void writeTimeSums(Printer &Out) {
  const Report &Subject = Out.subject();
  if (!Subject.HasCpuTimes)
    return;
  model::ThreadTimes Sums = analysis::timesOf(Subject.AllThreads);
  Out.prose(timeSumsText(Sums));
  if (analysis::lackedCores(Sums))
    Out.prose("The program waited for a core for " +
                  percentage(shareOf(Sums.RunnableNs, Sums.CpuNs + Sums.RunnableNs),
                             /*HasDecimal=*/false) +
                  " of the time that it could have run. That inflates wall times, but not CPU "
                  "times.",
              Tone::Warm);
  if (uint64_t StoppedNs = analysis::longestStopOf(Subject.Whole))
    Out.prose("The program was stopped for " + timeText(StoppedNs) + ".", Tone::Warm);
  if (Sums.StalledNs != 0)
    Out.prose("Threads that were stopped or held back lost " + timeText(Sums.StalledNs) +
                  ", which is in the row " + model::StalledName + " and in no function.",
              Tone::Warm);
}

void writeCpuAndWaits(Printer &Out, analysis::Threads Scope) {
  constexpr size_t FewWaits = 5;
  writeCpuTable(Out, Scope);
  Waits(Out.subject(), Scope).write(Out, Out.rowLimit(FewWaits));
}

void putTimeSums(FieldWriter &Out, const model::ThreadTimes &Sums, bool AreKnown) {
  Out.put({{"cpu_ns", nullUnless(AreKnown, Sums.CpuNs)},
           {"runnable_ns", nullUnless(AreKnown, Sums.RunnableNs)},
           {"blocked_ns", nullUnless(AreKnown, Sums.BlockedNs)},
           {"stalled_ns", nullUnless(AreKnown, Sums.StalledNs)}});
}

} // namespace tally::reports
