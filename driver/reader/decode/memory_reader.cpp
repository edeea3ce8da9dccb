// Reads a profile's samples of memory. A running process may be changing the records, so each is
// copied first.

#include "driver/reader/decode/sections.h"
#include "rt/format/snapshots.h"

#include "rt/format/list_walk.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

#include <climits>

namespace tally::reader {
namespace {

constexpr size_t MaxGrowthFrames = 256;

class MemoryReader {
public:
  MemoryReader(const Image &Records, ThreadReader &Functions, model::Memory &Into)
      : Records(Records), Functions(Functions), Into(Into) {}

  bool read() {
    const layout::Section *List = Records.header().Sections;
    if (const auto *Samples = ListWalk(Records).findSection<layout::MemorySamples>(List))
      readSamples(*Samples);
    ListWalk Lists(Records);
    Lists.forEachSection(List, [&](const layout::Section &Found, uint32_t Size) {
      if (Found.Kind == layout::MappedFile::Is && Lists.spend(Size - sizeof(Found)))
        readFile(reinterpret_cast<const layout::MappedFile &>(Found), Size);
      return true;
    });
    llvm::sort(Into.Files, [](const auto &A, const auto &B) {
      return A.CodeBytes + A.DataBytes > B.CodeBytes + B.DataBytes;
    });
    return IsSound && !Lists.isDamaged();
  }

private:
  template <typename Record> const Record *find(const Record *Address) {
    const Record *Found = Records.find(Address);
    IsSound &= Found != nullptr;
    return Found;
  }

  uint64_t timeOf(uint64_t Ticks) const { return layout::nsSinceStart(Records.header(), Ticks); }

  void readSamples(const layout::MemorySamples &Live) {
    const layout::MemorySamples Samples = Live;
    if (Samples.Ticks == 0)
      return;
    Half = Samples.WholeHalf % 2;
    Into.IsSampled = true;
    Into.TimeNs = timeOf(Samples.Ticks);
    Into.Pages = layout::residentParts(Samples, Half);
    Into.RssBytes = layout::sumOf(Into.Pages);
    Into.PeakRssBytes = std::max(Samples.PeakRssBytes, Into.RssBytes);
    Into.SwapBytes = Samples.SwapBytes;
    Into.MinorFaults = Samples.MinorFaults;
    Into.MajorFaults = Samples.MajorFaults;
    if (static_cast<size_t>(Samples.Nearest.Kind) >= std::size(layout::LimitNames))
      IsSound = false;
    else if (Samples.Nearest.Kind != layout::LimitKind::Unknown)
      Into.Nearest = Samples.Nearest;
    if (const layout::AllocatorSample &Answer = Samples.Allocator; Answer.Ticks != 0)
      Into.Allocator = {timeOf(Answer.Ticks), Answer.InUseBytes, Answer.FreeBytes};
    readTimeline(Samples);
    for (const layout::Growth &Entry : Samples.Growths)
      if (Entry.Bytes != 0)
        readGrowth(Entry);
    llvm::sort(Into.Growths, [](const auto &A, const auto &B) { return A.Bytes > B.Bytes; });
  }

  void readTimeline(const layout::MemorySamples &Samples) {
    IsSound &= Samples.PointCount <= layout::MaxMemoryPoints;
    for (const layout::MemoryPoint &Point :
         llvm::ArrayRef(Samples.Points).take_front(Samples.PointCount))
      // A process that was killed while it merged points leaves some twice.
      if (Into.Timeline.empty() || timeOf(Point.Ticks) > Into.Timeline.back().TimeNs)
        Into.Timeline.push_back({timeOf(Point.Ticks), Point.RssBytes, Point.LeftBytes});
  }

  /// Threads on the same path share a row.
  void readGrowth(const layout::Growth &Entry) {
    model::Growth New;
    const auto *Path = find(Entry.Path);
    for (; Path && Path->Fn && !New.IsCut; Path = find(Path->Parent)) {
      New.Frames.push_back(Functions.functionOf(find(Path->Fn)));
      New.IsCut = isShared(*Path) || New.Frames.size() == MaxGrowthFrames;
    }
    if (New.Frames.empty())
      New.Frames.push_back(model::Unprobed);
    std::reverse(New.Frames.begin(), New.Frames.end());
    auto Old = llvm::find_if(Into.Growths, [&](const model::Growth &Other) {
      return Other.Frames == New.Frames && Other.IsCut == New.IsCut;
    });
    (Old != Into.Growths.end() ? *Old : Into.Growths.emplace_back(New)).Bytes += Entry.Bytes;
  }

  void readFile(const layout::MappedFile &Live, uint32_t Size) {
    uint64_t PathSize = Size - sizeof(Live);
    if (PathSize > PATH_MAX) {
      IsSound = false;
      return;
    }
    const layout::MappedFile File = Live;
    if (const layout::FileShare &Share = File.Halves[Half]; Into.IsSampled && Share.IsMapped != 0)
      Into.Files.push_back(
          {std::string(reinterpret_cast<const char *>(&Live + 1), PathSize),
           llvm::toHex(llvm::ArrayRef(File.BuildId).take_front(File.BuildIdSize), true),
           Share.CodeBytes, Share.DataBytes, File.ImageBytes != 0});
  }

  const Image &Records;
  ThreadReader &Functions;
  model::Memory &Into;
  uint32_t Half = 0;
  bool IsSound = true;
};

} // namespace

bool readMemory(const Image &Records, ThreadReader &Functions, model::Memory &Into) {
  return MemoryReader(Records, Functions, Into).read();
}

} // namespace tally::reader
