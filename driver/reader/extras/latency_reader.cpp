// Reads the records of TALLY_LATENCY, and adds up the histograms of a process's threads.

#include "driver/reader/extras/extras.h"

#include "driver/model/latency.h"
#include "rt/format/latency.h"
#include "rt/format/snapshots.h"

#include "llvm/ADT/STLExtras.h"

#include <map>

namespace tally::reader {
namespace {

struct Sum {
  bool WasSuspended = false;
  uint64_t Ticks = 0;
  std::map<size_t, uint64_t> Calls; // by bucket
  std::vector<std::pair<layout::SlowCall, const layout::Thread *>> Slowest;
};

void addRecord(const Image &Records, ListWalk &Lists, const layout::Thread &Thread,
               const layout::Latency &Record, Sum &Into) {
  Into.Ticks += Record.Ticks;
  for (size_t Index = 0; Index < layout::OctaveCount; ++Index) {
    const layout::Octave *Counts = Records.find(Record.Octaves[Index]);
    if (!Counts || !Lists.spend(sizeof(*Counts)))
      continue;
    for (size_t Bucket = 0; Bucket < layout::BucketsPerOctave; ++Bucket)
      if (uint64_t Calls = Counts->Calls[Bucket])
        Into.Calls[(Index * layout::BucketsPerOctave) + Bucket] += Calls;
  }
  if (size_t Bucket = uncountedBucketOf(Record); Bucket != layout::NoBucket)
    ++Into.Calls[Bucket];
  llvm::ArrayRef<layout::SlowCall> Slowest = Record.Slowest;
  for (const layout::SlowCall &Call : Slowest)
    Into.Slowest.emplace_back(Call, &Thread);
  for (const layout::SlowCall &Call : Record.Unbeaten)
    if (llvm::none_of(Slowest, [&](const layout::SlowCall &Other) {
          return Other.EndTicks == Call.EndTicks && Other.Ticks == Call.Ticks;
        }))
      Into.Slowest.emplace_back(Call, &Thread);
}

model::SlowCall describe(ExtrasReader &Shared, const layout::SlowCall &Call,
                         const layout::Thread &Thread) {
  bool IsCut = false;
  return {Shared.toNs(Call.Ticks),
          layout::nsSinceStart(Shared.Records.header(), Call.EndTicks - Call.Ticks),
          Shared.Into.Pid,
          Shared.Into.Rank,
          Call.Tid,
          Shared.nameOf(Thread),
          Shared.framesBetween(Call.Path, Call.Culprit, IsCut),
          Shared.toNs(std::min(Call.CulpritTicks, Call.Ticks)),
          Call.IsEstimated != 0};
}

model::Latency latencyOf(ExtrasReader &Shared, model::FunctionId Fn, Sum &Added) {
  model::Latency Result{Fn, Shared.toNs(Added.Ticks), {}, {}};
  for (const auto &[Bucket, Calls] : Added.Calls)
    Result.Durations.push_back({Shared.toNs(layout::middleTicksOf(Bucket)), Calls});
  llvm::stable_sort(Added.Slowest,
                    [](const auto &A, const auto &B) { return A.first.Ticks > B.first.Ticks; });
  for (const auto &[Call, Thread] : llvm::ArrayRef(Added.Slowest).take_front(layout::SlowestCalls))
    if (Call.Ticks != 0)
      Result.Slowest.push_back(describe(Shared, Call, *Thread));
  return Result;
}

} // namespace

bool readLatencies(ExtrasReader &Shared) {
  const Image &Records = Shared.Records;
  ListWalk Lists(Records);
  const auto *Names =
      ListWalk(Records).findSection<layout::LatencyNames>(Records.header().Sections);
  if (!Names)
    return true;
  constexpr size_t LongestName = 4096;
  model::LatencyLog Log;
  Log.WasCrowded = Names->WasCrowded != 0;
  for (size_t Index = 0; Index < layout::MostLatencyNames && Names->Names[Index]; ++Index)
    Log.Names.push_back(
        {Shared.Code.intern(Records.text(Names->Names[Index]).substr(0, LongestName)),
         (Names->Matched >> Index) % 2 != 0});

  std::map<model::FunctionId, Sum> Sums;
  for (const layout::Thread *Thread : Shared.Threads)
    Lists.forEachInSet<layout::ThreadLatencies>(
        Thread->Sections, [&](const layout::Latency &Record) {
          if (Record.Ticks != 0)
            addRecord(Records, Lists, *Thread, Record,
                      Sums[Shared.Functions.functionOf(Records.find(Record.Fn))]);
        });
  for (const layout::Thread *Thread : Shared.Threads)
    Lists.forEach(Thread->NewestNode, [&](const layout::Node &Path) {
      if (Path.OpenedBy != layout::Opener::Resumed)
        return;
      if (auto Found = Sums.find(Shared.Functions.functionOf(Records.find(Path.Fn)));
          Found != Sums.end())
        Found->second.WasSuspended = true;
    });
  for (auto &[Fn, Added] : Sums)
    if (Added.WasSuspended)
      Log.Suspended.push_back(Fn);
    else if (!Added.Calls.empty())
      Log.Functions.push_back(latencyOf(Shared, Fn, Added));
  Shared.Into.Latencies = std::make_shared<const model::LatencyLog>(std::move(Log));
  return !Lists.isDamaged();
}

} // namespace tally::reader
