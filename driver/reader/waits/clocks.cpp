// See clocks.h.

#include "driver/reader/waits/clocks.h"

#include "llvm/ADT/STLExtras.h"

#include <map>

namespace tally::reader {

Clocks::Clocks(llvm::ArrayRef<model::Process> Processes) : Of(Processes.size()) {
  std::map<std::tuple<uint32_t, uint64_t, llvm::StringRef, bool>, uint32_t> Known;
  std::map<uint32_t, uint64_t> JobStarts;
  for (size_t Index = 0; Index < Processes.size(); ++Index) {
    const model::Process &One = Processes[Index];
    const model::ArrivalLog *Log = One.Mpi.Log.get();
    if (!Log)
      continue;
    auto [Entry, IsNew] =
        Known.try_emplace({One.Job, Log->BootHash, One.Host, One.UsedCycleCounter}, All.size());
    Of[Index] = Entry->second;
    if (!IsNew)
      continue;
    auto [Start, IsFirst] = JobStarts.try_emplace(One.Job, Log->AnchorUnixNs);
    AreMany |= !IsFirst;
    auto AnchorNs = static_cast<int64_t>(Log->AnchorUnixNs - Start->second);
    All.push_back({Log->AnchorTicks, static_cast<double>(AnchorNs), Log->NsPerTick, IsFirst});
  }
}

void Clocks::addMeeting(llvm::ArrayRef<std::pair<uint32_t, uint64_t>> Ends) {
  llvm::SmallDenseMap<uint32_t, double> FirstToLeave;
  std::optional<uint32_t> Reference;
  for (auto [Process, Ticks] : Ends) {
    const Clock &Its = All[Of[Process]];
    double &First = FirstToLeave.try_emplace(Of[Process], Its.roughNs(Ticks)).first->second;
    First = std::min(First, Its.roughNs(Ticks));
    if (Its.IsReference)
      Reference = Of[Process];
  }
  for (auto [Index, Ns] : FirstToLeave)
    if (Reference && Index != *Reference)
      All[Index].Corrections.emplace_back(Ns, FirstToLeave.lookup(*Reference) - Ns);
}

void Clocks::settle() {
  for (Clock &One : All)
    llvm::sort(One.Corrections);
}

double Clocks::nsAt(uint32_t Process, uint64_t Ticks) const {
  const Clock &Its = All[Of[Process]];
  double Rough = Its.roughNs(Ticks);
  if (Its.Corrections.empty())
    return Rough;
  auto After = llvm::partition_point(Its.Corrections,
                                     [&](const auto &Known) { return Known.first < Rough; });
  if (After == Its.Corrections.begin())
    return Rough + After->second;
  auto Before = std::prev(After);
  if (After == Its.Corrections.end())
    return Rough + Before->second;
  double Way = (Rough - Before->first) / (After->first - Before->first);
  return Rough + Before->second + (Way * (After->second - Before->second));
}

} // namespace tally::reader
