// Makes the image that a process would have left had it run only from one mark to another. The
// runtime's own tables and every view of the reader then need to know nothing of intervals.

#ifndef TALLY_RT_FORMAT_INTERVAL_H
#define TALLY_RT_FORMAT_INTERVAL_H

#include "rt/format/marks.h"

namespace tally {

/// Other marks of the process, oldest first.
struct MarkList {
  const layout::Mark *const *Marks = nullptr;
  size_t Count = 0;
};

class IntervalMaker : public CounterVisitor {
public:
  /// From is null for the start of the process, and To for its end. UsedBytes() says how much of
  /// Whole has records by then. Empty without memory.
  template <typename Callable>
  static Scratch make(const Image &Whole, const layout::Mark *From, const layout::Mark *To,
                      Callable UsedBytes, MarkList Others = {}) {
    const layout::Header &Header = Whole.header();
    // A mark that comes before the copy leads to no record that is only half in it.
    Scratch End;
    if (!To) {
      uint64_t Now = std::max(rt::load(Header.LastAliveTicks), From ? From->Ticks : 0);
      End = MarkTaker::take(Whole, Now, layout::MarkKind::FromOutside);
      To = End.mark();
    }
    Scratch Copy(std::clamp<uint64_t>(UsedBytes(), sizeof(Header), Whole.size()));
    if (!To || !Copy.bytes())
      return {};
    std::memcpy(Copy.bytes(), &Header, Copy.size());
    Image Records(Copy.bytes(), Copy.size());
    IntervalMaker Maker(Records, From, *To, Others);
    Maker.IsToEnd = End.bytes() != nullptr;
    CounterWalk(Records, Maker).run();
    Maker.finish();
    return Copy;
  }

  template <typename Field> void level(const Field &Copied) {
    uint64_t Bits = after(Copied);
    // NOLINTNEXTLINE(bugprone-sizeof-expression): it may be a pointer.
    __builtin_memcpy(static_cast<void *>(&edit(Copied)), &Bits, sizeof(Field));
  }
  template <typename Field> void count(const Field &Copied) {
    edit(Copied) = static_cast<Field>(gain(Copied));
  }
  void calls(const int64_t &Counter) { edit(Counter) = static_cast<int64_t>(0 - gain(Counter)); }
  void sum(const double &Copied) {
    edit(Copied) =
        __builtin_bit_cast(double, after(Copied)) - __builtin_bit_cast(double, before(Copied));
  }

  /// The marks already hold the time and the metrics of open calls, which must not be added again.
  void thread(const layout::Thread &Record) {
    using namespace layout;
    edit(Record.LastRead) = To.Ticks;
    if (const auto *Meter =
            Lists.findSection<ThreadMetrics>(Record.Sections, MaxMetrics * sizeof(MetricReading)))
      std::fill_n(readingsOf(*Meter), MaxMetrics, MetricReading{});
  }

  void node(const layout::Node &Path) {
    if (!From)
      return;
    // It is not known when the shortest and the longest call were.
    if (before(Path.TimedCalls) != 0 || Path.OpenedBy != layout::Opener::OwnCall) {
      edit(Path.Shortest) = UINT64_MAX;
      edit(Path.Longest) = edit(Path.OuterStart) = 0;
    }
    bool WasOpen = Path.TimedCalls == 0 && Path.Owned + Path.Received != 0;
    if (Path.OpenedBy != layout::Opener::WrongGuess)
      edit(Path.OpenedBy) = WasOpen ? layout::Opener::Interval : layout::Opener::OwnCall;
    HasDebts |= debtOf(Path) != 0;
  }

  /// An extreme that is not known becomes NaN.
  void value(const layout::ValueSums &Sums) {
    if (before(Sums.Count) == 0 || Sums.Count == 0 || joinExtremes(Sums))
      return;
    // The whole run's extreme is also the interval's only if it changed in the interval.
    if (after(Sums.Least) == before(Sums.Least))
      edit(Sums.Least) = __builtin_nan("");
    if (after(Sums.Most) == before(Sums.Most))
      edit(Sums.Most) = __builtin_nan("");
  }

  void slowCall(const layout::SlowCall &Call) {
    if (From && Call.EndTicks <= From->Ticks)
      edit(Call.Ticks) = 0;
  }

  /// The marks have counted their latest calls.
  static void latency(const layout::Latency &Record) { edit(Record.Uncounted) = nullptr; }

  /// A wait that is still open is part of the interval only if it began before that ended.
  void locks(const layout::ThreadLocks &Set) {
    if (!IsToEnd && Set.WaitingSince > To.Ticks - after(Records.header().Pauses))
      edit(Set.Awaited.Address) = 0;
  }

private:
  IntervalMaker(const Image &Records, const layout::Mark *From, const layout::Mark &To,
                MarkList Others)
      : Records(Records), From(From), To(To), Others(Others), Lists(Records) {}

  /// The image is our own copy.
  template <typename Field> static Field &edit(const Field &Copied) {
    return const_cast<Field &>(Copied);
  }
  template <typename Field> uint64_t before(const Field &Copied) const {
    return From ? valueIn(*From, Records.offsetOf(static_cast<const void *>(&Copied))) : 0;
  }
  template <typename Field> uint64_t after(const Field &Copied) const {
    return valueIn(To, Records.offsetOf(static_cast<const void *>(&Copied)));
  }
  template <typename Field> uint64_t gain(const Field &Copied) const {
    return layout::remainderOf(after(Copied), before(Copied));
  }

  /// Sets the extremes, if the recent ones of some marks cover just the interval's samples.
  bool joinExtremes(const layout::ValueSums &Sums) {
    uint64_t Start = before(Sums.Count);
    uint64_t End = after(Sums.Count);
    uint64_t Covered = Start;
    double Least = __builtin_inf();
    double Most = -Least;
    for (size_t I = 0; I <= Others.Count && Covered != End; ++I) {
      const layout::Mark &Taken = I < Others.Count ? *Others.Marks[I] : To;
      auto Then = [&](const auto &Field) { return valueIn(Taken, Records.offsetOf(&Field)); };
      uint64_t Last = Then(Sums.Count);
      uint64_t First = Then(Sums.RecentStart);
      if (First < Start || First > Covered || Last <= Covered || Last > End)
        continue;
      Least = std::min(Least, __builtin_bit_cast(double, Then(Sums.RecentLeast)));
      Most = std::max(Most, __builtin_bit_cast(double, Then(Sums.RecentMost)));
      Covered = Last;
    }
    if (Covered != End)
      return false;
    edit(Sums.Least) = Least;
    edit(Sums.Most) = Most;
    return true;
  }

  /// The watcher may have lent out, during the interval, time that was owned before it.
  static uint64_t debtOf(const layout::Node &Path) {
    return layout::remainderOf(Path.Lent, Path.Owned + Path.Received);
  }

  /// Takes that time back from the callees, so that self times add up to the interval.
  class DebtCollector : public CounterVisitor {
  public:
    explicit DebtCollector(const Image &Records) : Records(Records) {}
    void node(const layout::Node &Path) const {
      constexpr int MostSteps = 256;
      const layout::Node *Above = Records.find(Path.Parent);
      for (int Step = 0; Above && Path.Received != 0 && Step < MostSteps; ++Step) {
        uint64_t Repaid = std::min(debtOf(*Above), Path.Received);
        edit(Path.Received) -= Repaid;
        edit(Above->Lent) -= Repaid;
        Above = Records.find(Above->Parent);
      }
    }

  private:
    const Image &Records;
  };

  void finish() {
    using namespace layout;
    if (DebtCollector Collector(Records); HasDebts)
      CounterWalk(Records, Collector).run();
    Header &Profile = edit(Records.header());
    Profile.LastAliveTicks = To.Ticks;
    Profile.Pauses = 2 * gain(Profile.Pauses);
    const auto *Metrics = Lists.findSection<MetricSet>(Profile.Sections);
    if (Metrics && !IsToEnd)
      edit(Metrics->SweptTicks) = To.Kind == MarkKind::FromInside ? To.Ticks : 0;
  }

  const Image &Records;
  const layout::Mark *From;
  const layout::Mark &To;
  MarkList Others;
  ListWalk Lists;
  bool HasDebts = false;
  bool IsToEnd = false;
};

} // namespace tally

#endif
