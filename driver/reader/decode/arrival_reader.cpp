// See arrival_reader.h.

#include "driver/reader/decode/arrival_reader.h"

#include "driver/model/arrivals.h"
#include "rt/format/list_walk.h"

#include "llvm/ADT/STLExtras.h"

namespace tally::reader {
namespace {

class ActivityReader {
public:
  ActivityReader(const Image &Records, ThreadReader &Reader, model::ArrivalLog &Log)
      : Records(Records), Reader(Reader), Log(Log) {}

  /// Offset is one of MpiArrival::Running.
  uint16_t indexOf(uint32_t Offset) {
    auto [Entry, IsNew] = Indices.try_emplace(Offset);
    if (IsNew && Log.Activities.size() <= UINT16_MAX)
      if (model::Activity Seen = activityAt(Offset); Seen.Fn != model::Unprobed) {
        Entry->second = static_cast<uint16_t>(Log.Activities.size());
        Log.Activities.push_back(Seen);
      }
    return Entry->second;
  }

private:
  model::Activity activityAt(uint64_t Offset) {
    const auto *Path =
        Records.find(reinterpret_cast<const layout::Node *>(Records.header().Base + (8 * Offset)));
    const layout::Function *Fn = Path ? Records.find(Path->Fn) : nullptr;
    const layout::Node *Parent = Fn ? Records.find(Path->Parent) : nullptr;
    const layout::Function *Caller = Parent ? Records.find(Parent->Fn) : nullptr;
    if (Caller && (Fn->Flags & layout::FunctionIsNative) != 0)
      return {Reader.functionOf(Caller), Reader.functionOf(Fn)};
    return {Reader.functionOf(Fn), model::Unprobed};
  }

  const Image &Records;
  ThreadReader &Reader;
  model::ArrivalLog &Log;
  llvm::DenseMap<uint64_t, uint16_t> Indices;
};

uint64_t toNs(double NsPerTick, uint64_t Ticks) {
  constexpr double Years = 1e18;
  return static_cast<uint64_t>(std::min(static_cast<double>(Ticks) * NsPerTick, Years));
}

model::Arrival arrivalOf(const layout::MpiArrival &Record, uint64_t ThresholdTicks,
                         double NsPerTick) {
  model::Arrival Result = {Record.PostedTicks, Record.StartTicks, Record.EndTicks};
  uint64_t Previous = std::min(Record.PreviousTicks, Record.StartTicks);
  Result.GapNs = static_cast<float>(
      toNs(NsPerTick, Record.PostedTicks - std::min(Previous, Record.PostedTicks)));
  auto Span = static_cast<float>(std::max<uint64_t>(Record.EndTicks - Previous, 1));
  Result.Weight = std::max(static_cast<float>(ThresholdTicks) / Span, 1.0F);
  Result.Parties = Record.Channel;
  if ((Record.Flags & layout::ArrivalHasSubject) == 0 && Record.Role < layout::MpiRole::Member) {
    Result.Parties = Record.Channel / layout::TagClasses;
    Result.Subject = Record.Channel % layout::TagClasses;
  }
  Result.Flags = Record.Flags;
  Result.Number = Record.Number;
  Result.Awaited = Record.Awaited;
  Result.Role = Record.Role;
  return Result;
}

} // namespace

bool readTimeline(const Image &Records, ThreadReader &Reader,
                  const llvm::DenseMap<const layout::MpiAccount *, uint32_t> &Sites,
                  model::Communication &Into) {
  const layout::Header &Header = Records.header();
  ListWalk Lists(Records);
  const auto *Found = Lists.findSection<layout::MpiTimeline>(Header.Sections);
  if (!Found)
    return true;
  const layout::MpiTimeline Timeline = *Found;
  Into.Log = std::make_shared<model::ArrivalLog>();
  model::ArrivalLog &Log = *Into.Log;
  Log.IsSample = Timeline.ThresholdTicks != 0;
  Log.BootHash = Header.BootHash;
  Log.NsPerTick = static_cast<double>(Header.NsPerTickQ32) / 0x1p32;
  Log.ProcessStartTicks = Header.StartTicks;
  Log.AnchorTicks = Timeline.AnchorTicks;
  Log.AnchorUnixNs = Timeline.AnchorUnixNs;
  auto SinceStart = [&](uint64_t Ticks) {
    return Ticks == 0 ? UINT64_MAX
                      : toNs(Log.NsPerTick, Ticks - std::min(Ticks, Log.ProcessStartTicks));
  };
  Into.Life = {SinceStart(Timeline.InitStartTicks), SinceStart(Timeline.InitEndTicks),
               SinceStart(Timeline.FinalizeStartTicks), SinceStart(Timeline.FinalizeEndTicks)};

  ActivityReader Activities(Records, Reader, Log);
  Lists.forEach(Timeline.NewestBlock, [&](const layout::MpiArrivalBlock &Block) {
    bool HasSubjects = Records.bytesFrom(&Block) >= sizeof(layout::MpiBlockWithSubjects);
    for (size_t Index = 0; Index < layout::MpiArrivalBlock::Capacity; ++Index) {
      const layout::MpiArrival Record = Block.Arrivals[Index];
      // A running process may be replacing the record.
      auto Site = Sites.find(Records.find(Record.Account));
      if (Site == Sites.end() || Record.StartTicks > Record.EndTicks ||
          Record.Role > layout::MpiRole::PostingMember)
        continue;
      model::Arrival &Added =
          Log.Arrivals.emplace_back(arrivalOf(Record, Timeline.ThresholdTicks, Log.NsPerTick));
      Added.Site = Site->second;
      if (HasSubjects && (Record.Flags & layout::ArrivalHasSubject) != 0)
        Added.Subject = static_cast<const layout::MpiBlockWithSubjects &>(Block).Subjects[Index];
      for (size_t Window = 0; Window < layout::ArrivalWindows; ++Window)
        Added.Running[Window] = Activities.indexOf(Record.Running[Window]);
    }
  });
  Log.Arrivals.shrink_to_fit();
  llvm::stable_sort(Log.Arrivals, [](const model::Arrival &A, const model::Arrival &B) {
    return std::tie(A.EndTicks, A.Site) < std::tie(B.EndTicks, B.Site);
  });
  return !Lists.isDamaged();
}

} // namespace tally::reader
