// Reads a profile's samples of memory. A running process may be changing the records, so each is
// copied first.

#include "driver/reader/decode/sections.h"
#include "rt/format/snapshots.h"

#include "llvm/ADT/DenseSet.h"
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
    std::vector<const layout::Section *> Files;
    llvm::DenseSet<const layout::Section *> Seen;
    for (const layout::Section *Address = Records.header().Sections; Address;) {
      const layout::Section *Link = Records.find(Address);
      if (!Link || !Seen.insert(Link).second) {
        IsSound = false;
        break;
      }
      if (Link->Kind == layout::MappedFileKind)
        Files.push_back(Address);
      else if (Link->Kind == layout::MemorySamplesKind && !Into.IsSampled)
        readSamples(Address);
      Address = Link->Previous;
    }
    for (const layout::Section *Address : Files)
      readFile(Address);
    llvm::sort(Into.Files, [](const auto &A, const auto &B) {
      return A.CodeBytes + A.DataBytes > B.CodeBytes + B.DataBytes;
    });
    return IsSound;
  }

private:
  template <typename Record> const Record *find(const void *Address, uint64_t Trailing = 0) {
    const Record *Found = Records.find(static_cast<const Record *>(Address), Trailing);
    IsSound &= Found != nullptr;
    return Found;
  }

  uint64_t timeOf(uint64_t Ticks) const { return layout::nsSinceStart(Records.header(), Ticks); }

  void readSamples(const layout::Section *Address) {
    const auto *Found = find<layout::MemorySamples>(Address);
    if (!Found || Found->Ticks == 0)
      return;
    const layout::MemorySamples Samples = *Found;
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
    const auto *Path = find<layout::Node>(Entry.Path);
    for (; Path && Path->Fn && !New.IsCut; Path = find<layout::Node>(Path->Parent)) {
      New.Frames.push_back(Functions.functionOf(find<layout::Function>(Path->Fn)));
      New.IsCut = Path->IsCut != 0 || New.Frames.size() == MaxGrowthFrames;
    }
    if (New.Frames.empty())
      New.Frames.push_back(model::Unprobed);
    std::reverse(New.Frames.begin(), New.Frames.end());
    auto Old = llvm::find_if(Into.Growths, [&](const model::Growth &Other) {
      return Other.Frames == New.Frames && Other.IsCut == New.IsCut;
    });
    (Old != Into.Growths.end() ? *Old : Into.Growths.emplace_back(New)).Bytes += Entry.Bytes;
  }

  void readFile(const layout::Section *Address) {
    const auto *Found = find<layout::MappedFile>(Address);
    if (!Found)
      return;
    const layout::MappedFile File = *Found;
    uint64_t PathSize = File.Link.Size - sizeof(File);
    // Records do not overlap, so together they are no longer than the file.
    if (PathSize > PATH_MAX || File.Link.Size > BytesLeft ||
        !find<layout::MappedFile>(Address, PathSize)) {
      IsSound = false;
      return;
    }
    BytesLeft -= File.Link.Size;
    if (const layout::FileShare &Share = File.Halves[Half]; Into.IsSampled && Share.IsMapped != 0)
      Into.Files.push_back(
          {std::string(reinterpret_cast<const char *>(Found + 1), PathSize),
           llvm::toHex(llvm::ArrayRef(File.BuildId).take_front(File.BuildIdSize), true),
           Share.CodeBytes, Share.DataBytes, File.ImageBytes != 0});
  }

  const Image &Records;
  ThreadReader &Functions;
  model::Memory &Into;
  size_t BytesLeft = Records.size();
  uint32_t Half = 0;
  bool IsSound = true;
};

} // namespace

bool readMemory(const Image &Records, ThreadReader &Functions, model::Memory &Into) {
  return MemoryReader(Records, Functions, Into).read();
}

} // namespace tally::reader
