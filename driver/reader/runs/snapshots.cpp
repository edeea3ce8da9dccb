// See snapshots.h.

#include "driver/reader/runs/snapshots.h"

#include "driver/support/text.h"
#include "rt/format/interval.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringSet.h"

namespace tally::reader {
namespace {

using layout::Mark;
using llvm::StringRef;

constexpr const char *WithoutSnapshots =
    "if it is a copy, copy it again; a report without --from and --to needs no snapshots";

/// What holds for every mark. In format 1, which has no checksums, it catches zeroed stretches.
bool isWellFormed(const Mark &Taken) {
  uint64_t Previous = 0;
  for (const layout::MarkEntry &Each : llvm::ArrayRef(entriesOf(Taken), Taken.Count))
    if (std::exchange(Previous, Each.Offset) >= Each.Offset)
      return false;
  StringRef Padding = StringRef(Taken.Name, sizeof(Taken.Name)).drop_front(Taken.NameSize);
  return Taken.Kind <= layout::MarkKind::Reset && Padding.count('\0') == Padding.size();
}

/// Holds a mark that has no checksum against its profile: each entry must be of a counter that the
/// profile has, and no count of calls may have fallen since.
class MarkChecker : public CounterVisitor {
public:
  static bool agrees(const Image &Records, const Mark &Taken) {
    MarkChecker Checker(Records, Taken);
    CounterWalk(Records, Checker).run();
    Checker.level(Records.header().Pauses);
    return !Checker.HasFallen && Checker.Known.size() == Taken.Count - Checker.zeros();
  }

  template <typename Field> void level(const Field &Now) {
    if (uint64_t Offset = Records.offsetOf(static_cast<const void *>(&Now));
        valueIn(Taken, Offset) != 0)
      Known.insert(Offset);
  }
  template <typename Field> void count(const Field &Now) { level(Now); }
  void sum(const double &Now) { level(Now); }
  void calls(const int64_t &Now) {
    level(Now);
    // A hook may take back a call that it had counted when the mark was taken.
    HasFallen |= valueIn(Taken, Records.offsetOf(&Now)) > layout::callsIn(Now) + 1;
  }

private:
  MarkChecker(const Image &Records, const Mark &Taken) : Records(Records), Taken(Taken) {}

  size_t zeros() const {
    return llvm::count_if(llvm::ArrayRef(entriesOf(Taken), Taken.Count),
                          [](const layout::MarkEntry &Each) { return Each.Value == 0; });
  }

  const Image &Records;
  const Mark &Taken;
  llvm::DenseSet<uint64_t> Known;
  bool HasFallen = false;
};

StringRef nameOf(const Mark &Taken) {
  return StringRef(Taken.Name, std::min<size_t>(Taken.NameSize, sizeof(Taken.Name))).trim();
}

llvm::Error noSuchSnapshot(StringRef Name, const llvm::StringSet<> &Known) {
  if (Known.empty())
    return fail("there is no snapshot '" + Name + "': the run has none",
                "call tally_snapshot() in the program, or run `tally snapshot` while it runs; "
                "keep each *.snapshots file beside its profile");
  std::vector<StringRef> Labels(Known.keys().begin(), Known.keys().end());
  llvm::sort(Labels);
  return fail("there is no snapshot '" + Name + "'",
              suggestionFor(Name, Labels) + "`tally snapshot --list` lists them");
}

/// The marks of one process that bound an interval. Null is its start, or its end.
struct Bounds {
  const Mark *From = nullptr;
  const Mark *To = nullptr;
  bool IsOutside = false;
};

llvm::Expected<Bounds> boundsOf(const Source &One, const layout::Header &Header, bool IsLive,
                                const SnapshotList &Snapshots, const RunInterval &Wanted) {
  Bounds Found{Snapshots.find(Wanted.From), Snapshots.find(Wanted.To)};
  bool LacksFrom = !Wanted.From.empty() && !Found.From;
  bool LacksTo = !Wanted.To.empty() && !Found.To;
  uint64_t Start = Header.StartUnixNs;
  uint64_t End = IsLive ? UINT64_MAX : Start + nsSinceStart(Header, Header.LastAliveTicks);
  Found.IsOutside = (LacksFrom && End < Wanted.FromUnixNs) || (LacksTo && Start > Wanted.ToUnixNs);
  bool SpansFrom = LacksFrom && Start < Wanted.FromUnixNs;
  if (!Found.IsOutside && (SpansFrom || (LacksTo && End > Wanted.ToUnixNs)))
    return fail("'" + One.From.Path + "' is left out: it has no snapshot '" +
                    (SpansFrom ? Wanted.From : Wanted.To) + "'",
                "take the snapshot in every process, as `tally snapshot` does");
  return Found;
}

/// Leaves out what the copy still has from outside the interval.
void narrow(model::Process &Read, uint64_t FromNs, bool IsToEnd) {
  uint64_t ToNs = IsToEnd ? UINT64_MAX : Read.WallNs;
  llvm::erase_if(Read.Events.Kept,
                 [&](const model::Event &One) { return One.TimeNs < FromNs || One.TimeNs > ToNs; });
  llvm::erase_if(Read.Threads, [](const model::Thread &One) {
    return One.Index != 0 && One.HasEnded && One.WallNs == 0 && One.Paths.size() == 1;
  });
  Read.WallNs -= std::min(Read.WallNs, FromNs);
  Read.Covers.FromNs = FromNs;
  if (!IsToEnd) {
    Read.Ended = model::Ending::Running;
    Read.ExitedAtOnce = false;
  }
}

} // namespace

bool SnapshotList::takeMarks(StringRef Rest, uint64_t StartUnixNs) {
  layout::SnapshotsHeader Head = {};
  llvm::copy(Rest.take_front(sizeof(Head)), reinterpret_cast<char *>(&Head));
  HasChecksums = Head.Magic != layout::MarkMagic;
  bool IsTruncated = HasChecksums && Rest.size() < Head.FileBytes;
  if (HasChecksums) {
    if (!isIntact(Head))
      return false;
    // An earlier process of the same name has left it.
    if (Head.StartUnixNs != StartUnixNs)
      return true;
    Rest = Rest.slice(sizeof(Head), Head.FileBytes);
  }
  while (Rest.size() >= sizeof(Mark) && Entries.size() < layout::MaxSnapshots) {
    const auto *Taken = reinterpret_cast<const Mark *>(Rest.data());
    if (!isWhole(*Taken, StartUnixNs, Rest.size()) || !isWellFormed(*Taken))
      return false;
    Rest = Rest.drop_front(sizeOf(*Taken));
    if (HasChecksums) {
      uint64_t Sum = hashWords(Taken, sizeOf(*Taken));
      if (!Rest.consume_front({reinterpret_cast<const char *>(&Sum), sizeof(Sum)}))
        return false;
    }
    if (Taken->Kind == layout::MarkKind::Reset)
      Resets.push_back(Taken);
    else
      Entries.push_back({nameOf(*Taken).str(), Taken});
  }
  return Rest.empty() && !IsTruncated;
}

llvm::Expected<SnapshotList> SnapshotList::read(const Source &One) {
  SnapshotList List;
  if (llvm::Error Failure = snapshotsOf(One).moveInto(List.Bytes))
    return Failure;
  if (List.Bytes && !List.takeMarks(List.Bytes->getBuffer(), One.From.StartUnixNs))
    List.Damage = {"the snapshots of '" + One.From.Path + "' are truncated or damaged after " +
                       counted(List.Entries.size(), "snapshot") + "; the rest are left out",
                   WithoutSnapshots};
  llvm::StringMap<unsigned> Namesakes;
  for (const Entry &Each : List.Entries)
    ++Namesakes[Each.Label];
  llvm::sort(List.Entries, [](const Entry &A, const Entry &B) {
    return std::tie(A.Taken->Ticks, A.Taken) < std::tie(B.Taken->Ticks, B.Taken);
  });
  llvm::StringMap<unsigned> Seen;
  for (Entry &Each : List.Entries)
    if (Namesakes[Each.Label] > 1)
      Each.Label += "#" + std::to_string(++Seen[Each.Label]);
  return List;
}

const Mark *SnapshotList::find(StringRef Name) const {
  const Mark *Last = nullptr;
  for (const Entry &Each : Name.empty() ? llvm::ArrayRef<Entry>() : all()) {
    // One process of a run may have taken only the first of a name.
    if (Each.Label == Name || Each.Label + "#1" == Name)
      return Each.Taken;
    if (nameOf(*Each.Taken) == Name.take_front(layout::MaxSnapshotNameBytes).trim())
      Last = Each.Taken;
  }
  return Last;
}

const Mark *SnapshotList::resetBefore(const Mark &Taken) const {
  const Mark *Last = nullptr;
  for (const Mark *Reset : Resets)
    if (Reset->Ticks <= Taken.Ticks && (!Last || Reset->Ticks > Last->Ticks))
      Last = Reset;
  return Last;
}

std::vector<const Mark *> SnapshotList::marks() const {
  std::vector<const Mark *> All = Resets;
  for (const Entry &Each : Entries)
    All.push_back(Each.Taken);
  llvm::sort(All, [](const Mark *A, const Mark *B) { return A->Ticks < B->Ticks; });
  return All;
}

llvm::Expected<RunInterval> findInterval(llvm::ArrayRef<Source> Sources, const std::string &From,
                                         const std::string &To, std::vector<Problem> &Losses) {
  RunInterval Found{From, To};
  if (Sources.empty() || (From.empty() && To.empty()))
    return Found;
  llvm::StringSet<> Known;
  bool HasFrom = From.empty();
  bool HasTo = To.empty();
  for (const Source &One : Sources) {
    llvm::Expected<SnapshotList> List = SnapshotList::read(One);
    if (!List)
      return List.takeError();
    if (List->damage())
      Losses.push_back(*List->damage());
    for (const SnapshotList::Entry &Each : List->all())
      Known.insert(Each.Label);
    const Mark *First = List->find(From);
    const Mark *Last = List->find(To);
    if (First && Last && First->Ticks >= Last->Ticks)
      return fail("the snapshot '" + From + "' is not earlier than '" + To + "'",
                  "`tally snapshot --list` shows their order; a name alone means the last of that "
                  "name, and NAME#1 the first");
    Found.FromUnixNs = std::min(Found.FromUnixNs, First ? First->UnixNs : UINT64_MAX);
    Found.ToUnixNs = std::max(Found.ToUnixNs, Last ? Last->UnixNs : 0);
    HasFrom |= First != nullptr;
    HasTo |= Last != nullptr;
  }
  if (!HasFrom || !HasTo)
    return noSuchSnapshot(HasFrom ? To : From, Known);
  return Found;
}

llvm::Expected<std::optional<model::Process>>
readInterval(const Source &One, const Image &Records, bool IsLive, const RunInterval &Wanted,
             llvm::function_ref<model::Process(const Image &)> Decode) {
  const layout::Header &Header = Records.header();
  SnapshotList Snapshots;
  if (!Wanted.From.empty() || !Wanted.To.empty())
    if (llvm::Error Failure = SnapshotList::read(One).moveInto(Snapshots))
      return Failure;
  llvm::Expected<Bounds> Within = boundsOf(One, Header, IsLive, Snapshots, Wanted);
  if (!Within)
    return Within.takeError();
  if (Within->IsOutside)
    return std::nullopt;
  Scratch LastReset = Within->From || Within->To ? Scratch() : copyLastReset(Records);
  const Mark *From = Within->From;
  if (!From)
    From = Within->To ? Snapshots.resetBefore(*Within->To) : LastReset.mark();
  if (!From && !Within->To)
    return Decode(Records);
  for (const Mark *Bound : {From, Within->To})
    if (Bound && !Snapshots.hasChecksums() && !IsLive && !MarkChecker::agrees(Records, *Bound))
      return fail("'" + One.From.Path + "' is left out: its snapshot '" + nameOf(*Bound) +
                      "' does not agree with it, so one of the two is damaged",
                  WithoutSnapshots);

  // Snapshots since a reset only add to what is known of values' extremes.
  if (LastReset.mark())
    llvm::consumeError(SnapshotList::read(One).moveInto(Snapshots));
  std::vector<const Mark *> Others = Snapshots.marks();
  auto UsedBytes = [&] { return rt::load(Header.FileBytes); };
  Scratch Copy =
      IntervalMaker::make(Records, From, Within->To, UsedBytes, {Others.data(), Others.size()});
  if (!Copy.bytes())
    return fail("cannot read '" + One.From.Path + "': out of memory");
  model::Process Read = Decode(Image(Copy.bytes(), Copy.size()));
  Read.Covers = {Within->From ? Wanted.From : "", Within->To ? Wanted.To : "", 0,
                 /*IsAfterReset=*/From != Within->From};
  narrow(Read, From ? nsSinceStart(Header, From->Ticks) : 0, /*IsToEnd=*/!Within->To);
  return Read;
}

} // namespace tally::reader
