// See about.h.

#include "driver/analysis/about.h"

#include "llvm/ADT/StringExtras.h"

#include <ctime>
#include <map>

namespace tally::analysis {
namespace {

using llvm::StringRef;

/// The prefixes of the facts that are expected to differ from rank to rank.
constexpr StringRef OwnFacts[] = {"host",
                                  "started",
                                  "rank",
                                  "local_rank",
                                  "job",
                                  "binding",
                                  "mpi.pvar.",
                                  "env.TALLY_RUN",
                                  "env.SLURM_CPU_BIND",
                                  "env.CUDA_VISIBLE_DEVICES",
                                  "env.ROCR_VISIBLE_DEVICES"};

/// The processes that have each value of one setting, by their positions.
struct Holders {
  std::string Name;
  llvm::StringMap<std::vector<uint32_t>> ByValue;
  size_t Count = 0;
};

Variant variantOf(std::optional<std::string> Value, llvm::ArrayRef<uint32_t> Positions,
                  llvm::ArrayRef<const model::Process *> Scope) {
  Variant Result{std::move(Value), {}, Positions.size(), Scope[Positions.front()]->Pid};
  for (uint32_t At : Positions)
    if (Scope[At]->Rank >= 0)
      Result.Ranks.add(Scope[At]->Rank);
  return Result;
}

/// The processes that lack the setting. It walks only those that have it, so a setting that one of
/// thousands of ranks has stays cheap.
Variant unsetVariant(const Holders &All, llvm::ArrayRef<const model::Process *> Scope) {
  std::vector<uint32_t> Taken;
  for (const auto &Entry : All.ByValue)
    llvm::append_range(Taken, Entry.second);
  llvm::sort(Taken);
  Taken.push_back(Scope.size());
  Variant Result;
  uint32_t Next = 0;
  for (uint32_t At : Taken) {
    if (At > Next) {
      Result.FirstPid = Result.Processes == 0 ? Scope[Next]->Pid : Result.FirstPid;
      Result.Processes += At - Next;
      if (Scope[Next]->Rank >= 0)
        Result.Ranks.add(Scope[Next]->Rank, Scope[At - 1]->Rank);
    }
    Next = At + 1;
  }
  return Result;
}

Setting settingOf(const Holders &All, llvm::ArrayRef<const model::Process *> Scope) {
  std::map<std::pair<size_t, uint32_t>, Variant> CommonestFirst;
  for (const auto &Entry : All.ByValue)
    CommonestFirst[{Scope.size() - Entry.second.size(), Entry.second.front()}] =
        variantOf(Entry.getKey().str(), Entry.second, Scope);
  if (All.Count < Scope.size())
    CommonestFirst[{All.Count, UINT32_MAX}] = unsetVariant(All, Scope);
  Setting Result{All.Name, {}};
  llvm::move(llvm::make_second_range(CommonestFirst), std::back_inserter(Result.Variants));
  Result.Differs =
      Result.Variants.size() > 1 && Scope.front()->Rank >= 0 &&
      llvm::none_of(OwnFacts, [&](StringRef Own) { return StringRef(All.Name).starts_with(Own); });
  return Result;
}

} // namespace

std::string dateOf(uint64_t UnixNs) {
  const auto Seconds = static_cast<std::time_t>(UnixNs / 1'000'000'000);
  std::tm When;
  char Text[32];
  return {Text, std::strftime(Text, sizeof Text, "%F %T UTC", gmtime_r(&Seconds, &When))};
}

void forEachFact(const model::Process &One, llvm::function_ref<void(StringRef, StringRef)> Visit) {
  Visit("command", llvm::join(One.Arguments, " "));
  Visit("executable", One.Executable);
  Visit("host", One.Host);
  Visit("started", dateOf(One.StartUnixNs));
  if (One.Rank >= 0)
    Visit("rank", std::to_string(One.Rank));
  if (One.Rank >= 0 && One.JobSize != 0)
    Visit("job_size", std::to_string(One.JobSize));
  for (const model::Fact &Next : One.Facts)
    Visit(Next.Name, Next.Value);
}

std::vector<Setting> settingsOf(const model::Profile &Whole) {
  std::vector<const model::Process *> Scope;
  Scope.reserve(Whole.Processes.size());
  for (const model::Rank &One : Whole.Ranks)
    Scope.push_back(&Whole.Processes[One.LastProcess]);
  if (Scope.empty())
    llvm::append_range(Scope, llvm::make_pointer_range(Whole.Processes));

  std::vector<Holders> Found;
  llvm::StringMap<size_t> Positions;
  for (uint32_t At = 0; At < Scope.size(); ++At)
    forEachFact(*Scope[At], [&](StringRef Name, StringRef Value) {
      // With several processes, each value lists its ranks, so a row of ranks would say nothing
      // new.
      if (Name == "rank" && Scope.size() > 1)
        return;
      auto [Entry, IsNew] = Positions.try_emplace(Name, Found.size());
      Holders &All = IsNew ? Found.emplace_back(Holders{Name.str(), {}}) : Found[Entry->second];
      All.ByValue[Value].push_back(At);
      ++All.Count;
    });

  // Variables by name, and the rest as they were recorded.
  std::map<std::pair<StringRef, size_t>, const Holders *> Ordered;
  for (const Holders &All : Found)
    Ordered[{StringRef(All.Name).starts_with("env.") ? StringRef(All.Name) : "", Ordered.size()}] =
        &All;
  std::vector<Setting> Settings;
  Settings.reserve(Found.size());
  for (const Holders *All : llvm::make_second_range(Ordered))
    Settings.push_back(settingOf(*All, Scope));
  return Settings;
}

} // namespace tally::analysis
