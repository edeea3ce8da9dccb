// Reads the flight recorder's rings.

#include "driver/reader/decode/sections.h"

#include "rt/format/event_text.h"

namespace tally::reader {
namespace {

constexpr size_t WordBytes = sizeof(uint64_t);

size_t wordsOf(const layout::EventHead &Head) { return layout::HeadWords + Head.Words; }

/// A running thread can overwrite its whole ring faster than the events can be formatted, so they
/// are copied first. If the reader loses its core meanwhile, even the copy comes out empty, and it
/// tries again.
uint64_t copyRing(const Image &Records, events::RingWalk &Walk, const layout::EventRing &Ring,
                  std::vector<uint64_t> &Words) {
  constexpr int MostTries = 8;
  uint64_t Position = Ring.Position;
  auto Keep = [&](const events::Event &One) {
    Words.resize(Words.size() + wordsOf(One.Head));
    std::memcpy(&*(Words.end() - wordsOf(One.Head)), &One, wordsOf(One.Head) * WordBytes);
  };
  uint64_t Count = Walk.read(Ring, UINT64_MAX, Keep);
  for (int Try = 1; Try < MostTries && Count == 0 && Ring.Position != Position; ++Try)
    Count = events::RingWalk(Records).read(Ring, UINT64_MAX, Keep);
  return Count;
}

model::Event describe(const Image &Records, const layout::Header &Clock, const events::Event &One,
                      ThreadReader &Functions) {
  model::Event Result;
  Result.TimeNs = events::nsSinceStart(One.Head.Ticks, Clock);
  Result.DurationNs = events::nsIn(events::durationOf(One), Clock);
  Result.Tid = One.Head.Tid;
  Result.Depth = One.Head.Depth;
  Result.Kind = One.Head.Kind;
  if (layout::isOfCall(One.Head.Kind))
    Result.Fn =
        Functions.functionOf(Records.find(static_cast<const layout::Function *>(One.Head.Subject)));
  else
    Result.Text = events::EventText(Records, One).view();
  return Result;
}

} // namespace

model::EventLog readEvents(const Image &Records, llvm::ArrayRef<const layout::Thread *> Threads,
                           ThreadReader &Functions) {
  model::EventLog Log;
  events::RingWalk Walk(Records);
  // A running process refines the length of a tick, which would put its events out of order.
  layout::Header Clock = Records.header();
  for (const layout::Thread *Record : Threads) {
    const layout::EventRing *Ring = Walk.ringOf(*Record);
    std::vector<uint64_t> Words;
    uint64_t Logged = Ring ? copyRing(Records, Walk, *Ring, Words) : 0;
    size_t Before = Log.Kept.size();
    events::Event One;
    for (size_t At = 0; At < Words.size(); At += wordsOf(One.Head)) {
      std::memcpy(&One.Head, &Words[At], sizeof(One.Head));
      std::copy_n(Words.data() + At + layout::HeadWords, One.Head.Words, One.Payload);
      Log.Kept.push_back(describe(Records, Clock, One, Functions));
    }
    std::reverse(Log.Kept.begin() + static_cast<ptrdiff_t>(Before), Log.Kept.end());
    Log.Overwritten += Logged - std::min<uint64_t>(Logged, Log.Kept.size() - Before);
  }
  return Log;
}

} // namespace tally::reader
