// Reads many profiles on all cores, into just the model that reading them in order would give.
//
// Ids depend on the order in which functions and sites are first met. So each batch is read in
// parallel against a catalog that none of them may change, and the few profiles that would have
// added to it are read again, one by one and in order. The ranks of a job mostly have the same
// functions.

#include "driver/reader/reader.h"
#include "driver/model/thread_names.h"
#include "driver/reader/code_places.h"
#include "driver/reader/path_pool.h"
#include "driver/reader/rank_sums.h"
#include "driver/reader/samples/line_table.h"
#include "driver/reader/samples/saved.h"
#include "driver/reader/static_data.h"
#include "driver/reader/waits/waiting.h"
#include "driver/support/parallel.h"
#include "driver/support/progress.h"

#include <malloc.h>

namespace tally::reader {
namespace {

/// Each batch frees about as much memory as the next one allocates. If malloc gave that back to the
/// kernel, every batch would have to fault it in again.
void keepFreedMemory() {
  mallopt(M_MMAP_THRESHOLD, 16 << 20);
  mallopt(M_TRIM_THRESHOLD, 64 << 20);
}

/// A spawned rank knows its peers by their ranks in its own MPI_COMM_WORLD.
void numberPeersFrom(int32_t First, model::Process &Spawned) {
  auto Renumber = [&](int32_t &Rank) {
    Rank += Rank >= 0 && Rank <= INT32_MAX - First ? First : 0;
  };
  auto RenumberEnds = [&](model::MpiPending &Call) {
    for (int32_t *Rank : {&Call.Ends.To, &Call.Ends.From, &Call.Ends.Root})
      Renumber(*Rank);
  };
  Spawned.Mpi.FirstRank = First;
  Renumber(Spawned.JobSize);
  for (model::MpiPeer &Peer : Spawned.Mpi.Peers)
    Renumber(Peer.Rank);
  for (model::MpiWait &Wait : Spawned.Mpi.Waits) {
    RenumberEnds(Wait.Call);
    llvm::for_each(Wait.Requests, RenumberEnds);
  }
}

} // namespace

Reading::Outcome Reading::read(const Source &One, NewStrings *Shared) {
  CatalogAccess Code(Whole.Code, Shared);
  Outcome Result;
  llvm::Error Failure = withImage(One, [&](const Image &Records, bool IsLive) {
    auto Decode = [&](const Image &Part) {
      return decodeProcess(Part, One.From.Path, IsLive, How, Symbols, Code, Result.Losses);
    };
    if (auto LeftOut = readInterval(One, Records, IsLive, Within, Decode).moveInto(Result.Read))
      Result.Losses.push_back(takeProblem(std::move(LeftOut)));
    if (!Result.Read)
      return;
    Result.Read->Job = One.Place.Job;
    Result.Read->Rank = One.Place.Rank;
    llvm::erase_if(Result.Read->Threads, [&](const model::Thread &Member) {
      return !How.OnlyThreads.empty() && !model::isThreadNamed(Member, How.OnlyThreads);
    });
    numberPeersFrom(One.Place.FirstRank, *Result.Read);
  });
  if (Failure)
    Result.Losses.push_back(takeProblem(std::move(Failure)));
  Result.IsFinal = !Code.wasRefused();
  return Result;
}

std::vector<Reading::Outcome> Reading::readBatch(llvm::ArrayRef<Source> Batch,
                                                 llvm::ArrayRef<Source> Later) {
  if (Batch.size() == 1)
    return std::vector<Outcome>(1);
  NewStrings Met;
  std::vector<Outcome> Outcomes = mapInParallel(Batch, [&](const Source &One) {
    if (auto Position = static_cast<size_t>(&One - Batch.data()); Position < Later.size())
      prefetch(Later[Position]);
    Outcome Result = read(One, &Met);
    return Result.IsFinal ? std::move(Result) : Outcome();
  });
  Whole.Code.adopt(Met.All);
  return Outcomes;
}

Reading::Reading(const Selection &Chosen, const ReadOptions &How) : How(How) {
  keepFreedMemory();
  Listing Listed = listSources(Chosen);
  // Adding up the addresses of thousands of processes would hold up the report of a large job.
  constexpr size_t MostWithHotLines = 256;
  bool SeeksHotLines =
      !How.ReadsLines && How.ReadsHotLines && Listed.Sources.size() <= MostWithHotLines;
  if (!How.Binaries)
    this->How.Binaries = std::make_shared<SampledBinaries>(
        How.ReadsLines ? symbols::Detail::Lines : symbols::Detail::Names, SeeksHotLines);
  addSavedSymbols(Listed.Sources, *this->How.Binaries, Listed.Losses);
  for (const Source &One : Listed.Sources)
    this->How.AllTicks += One.From.Ticks;
  Whole.IsNet = How.IsNet;
  Whole.OnlyThreads = How.OnlyThreads;
  Whole.Losses = std::move(Listed.Losses);
  Whole.OlderRuns = Chosen.OlderRuns;
  Whole.Processes.reserve(Listed.Sources.size());

  if (auto Failure =
          findInterval(Listed.Sources, Chosen.From, Chosen.To, Whole.Losses).moveInto(Within)) {
    Whole.Losses.push_back(takeProblem(std::move(Failure)));
    return;
  }
  RankSums Ranks(Whole);
  PathPool Pool(Whole, How.WholePaths);
  Progress Bar(How.ShowsProgress ? "Reading profiles" : nullptr, Listed.Sources.size());
  for (llvm::ArrayRef<Source> Rest = Listed.Sources; !Rest.empty();) {
    llvm::ArrayRef<Source> Batch = Rest.take_front(Taken.empty() ? 1 : batchSize(Rest));
    Rest = Rest.drop_front(Batch.size());
    auto Results = readBatch(Batch, Rest);
    for (auto [One, Result] : llvm::zip(Batch, Results)) {
      if (!Result.IsFinal)
        Result = read(One);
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
  describeSampledCode(*this->How.Binaries, Whole);
  if (SeeksHotLines)
    describeHotFunctions(*this->How.Binaries, Whole);
  settleWaiting(Whole);
  placeUnprobedCode(*this->How.Binaries, Whole);
  if (How.ReadsStaticData)
    readStaticData(Whole);
}

} // namespace tally::reader
