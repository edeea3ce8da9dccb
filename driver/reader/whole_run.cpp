// Reads many profiles on all cores, into just the model that reading them in order would give.
//
// Ids depend on the order in which functions and sites are first met. So each batch is read in
// parallel against a frozen catalog, and the few profiles that would have added to it are read
// again, one by one and in order. The ranks of a job mostly have the same functions.

#include "driver/model/path_pool.h"
#include "driver/model/rank_sums.h"
#include "driver/reader/reader.h"
#include "driver/reader/runs/snapshots.h"
#include "driver/reader/runs/sources.h"
#include "driver/support/parallel.h"
#include "driver/support/progress.h"

#include <malloc.h>

namespace tally::reader {
namespace {

struct Outcome {
  std::optional<model::Process> Read;
  std::vector<Problem> Losses;
  bool IsFinal = false;
};

/// What all the profiles are read with.
struct Context {
  ReadOptions How;
  RunInterval Within;
  ElfSymbols Symbols;
};

Outcome readSource(const Source &One, Context &With, model::Profile &Whole) {
  Outcome Result;
  llvm::Error Failure = withImage(One, [&](const Image &Records, bool IsLive) {
    auto Decode = [&](const Image &Part) {
      return decodeProcess(Part, One.From.Path, IsLive, With.Symbols, Whole, Result.Losses,
                           With.How.ReadsEvents);
    };
    if (auto LeftOut =
            readInterval(One, Records, IsLive, With.Within, Decode).moveInto(Result.Read))
      Result.Losses.push_back(takeProblem(std::move(LeftOut)));
    if (!Result.Read)
      return;
    Result.Read->Job = One.Place.Job;
    Result.Read->Rank = One.Place.Rank;
  });
  if (Failure)
    Result.Losses.push_back(takeProblem(std::move(Failure)));
  Result.IsFinal = !model::Catalog::takeRefusal();
  return Result;
}

std::vector<Outcome> readBatch(llvm::ArrayRef<Source> Batch, llvm::ArrayRef<Source> Later,
                               Context &With, model::Profile &Whole) {
  if (Batch.size() == 1)
    return std::vector<Outcome>(1);
  Whole.Code.setFrozen(true);
  std::vector<Outcome> Outcomes = mapInParallel(Batch, [&](const Source &One) {
    if (auto Position = static_cast<size_t>(&One - Batch.data()); Position < Later.size())
      prefetch(Later[Position]);
    Outcome Result = readSource(One, With, Whole);
    return Result.IsFinal ? std::move(Result) : Outcome();
  });
  Whole.Code.setFrozen(false);
  return Outcomes;
}

/// Each batch frees what the next one needs. Given back to the kernel, it would be faulted in
/// again.
void keepFreedMemory() {
  mallopt(M_MMAP_THRESHOLD, 16 << 20);
  mallopt(M_TRIM_THRESHOLD, 64 << 20);
}

} // namespace

model::Profile readProfile(const Selection &Chosen, bool IsNet, const ReadOptions &How) {
  keepFreedMemory();
  Listing Listed = listSources(Chosen);
  model::Profile Whole;
  Whole.IsNet = IsNet;
  Whole.Losses = std::move(Listed.Losses);
  Whole.OlderRuns = Chosen.OlderRuns;
  Whole.Processes.reserve(Listed.Sources.size());

  auto With = std::make_shared<Context>();
  With->How = How;
  if (auto Failure = findInterval(Listed.Sources, Chosen.From, Chosen.To, Whole.Losses)
                         .moveInto(With->Within)) {
    Whole.Losses.push_back(takeProblem(std::move(Failure)));
    return Whole;
  }
  std::vector<Source> Taken;
  model::RankSums Ranks(Whole);
  model::PathPool Pool(Whole, How.WholePaths);
  Progress Bar(How.ShowsProgress ? "Reading profiles" : nullptr, Listed.Sources.size());
  for (llvm::ArrayRef<Source> Rest = Listed.Sources; !Rest.empty();) {
    llvm::ArrayRef<Source> Batch = Rest.take_front(Taken.empty() ? 1 : batchSize(Rest));
    Rest = Rest.drop_front(Batch.size());
    auto Results = readBatch(Batch, Rest, *With, Whole);
    for (auto [One, Result] : llvm::zip(Batch, Results)) {
      if (!Result.IsFinal)
        Result = readSource(One, *With, Whole);
      llvm::append_range(Whole.Losses, Result.Losses);
      if (!Result.Read)
        continue;
      Whole.Processes.push_back(std::move(*Result.Read));
      Taken.push_back(One);
      Ranks.addLast();
      Pool.addLast();
    }
    Bar.advance(Batch.size());
  }
  Ranks.finish();
  Whole.ReadAgain = [With, Taken = std::move(Taken)](const model::Profile &Self, size_t Index) {
    // A running process may have called new functions, and adding those changes no old id.
    return readSource(Taken[Index], *With, const_cast<model::Profile &>(Self)).Read;
  };
  return Whole;
}

} // namespace tally::reader
