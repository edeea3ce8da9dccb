// See settings.h.

#include "rt/store/settings.h"

#include "rt/format/events.h"
#include "rt/format/preloading.h"
#include "rt/os/environment.h"
#include "rt/os/system.h"
#include "rt/store/messages.h"

#include <sys/auxv.h>

namespace tally::rt {

Settings TheSettings = {}; // so that no constructor clears it after a probe has filled it in

namespace {

using namespace std::string_view_literals;

struct Choice {
  std::string_view Name;
  uint32_t Value;
};

/// Whether at most Edits typing slips, and letter case, are all that tells the two apart.
bool isNear(std::string_view First, std::string_view Second, int Edits) {
  while (!First.empty() && !Second.empty() && lowered(First[0]) == lowered(Second[0])) {
    First.remove_prefix(1);
    Second.remove_prefix(1);
  }
  if (First.empty() || Second.empty())
    return First.size() + Second.size() <= static_cast<size_t>(Edits);
  return Edits > 0 && (isNear(after(First, 1), Second, Edits - 1) ||
                       isNear(First, after(Second, 1), Edits - 1) ||
                       isNear(after(First, 1), after(Second, 1), Edits - 1));
}

template <size_t Count>
const Choice *choose(const Choice (&Choices)[Count], std::string_view Text) {
  for (const Choice &Candidate : Choices)
    if (isNear(Candidate.Name, trimmed(Text), 0))
      return &Candidate;
  return nullptr;
}

bool parseTiming(std::string_view Text) {
  static constexpr Choice Modes[] = {{"adaptive", uint32_t(layout::Timing::Adaptive)},
                                     {"exact", uint32_t(layout::Timing::Exact)},
                                     {"off", uint32_t(layout::Timing::Off)}};
  const Choice *Mode = choose(Modes, Text);
  if (Mode)
    TheSettings.Mode = static_cast<layout::Timing>(Mode->Value);
  return Mode != nullptr;
}

bool parseClock(std::string_view Text) {
  static constexpr Choice Clocks[] = {{"auto", 0}, {"monotonic", 1}};
  const Choice *Clock = choose(Clocks, Text);
  TheSettings.AvoidsCycleCounter = Clock && Clock->Value != 0;
  return Clock != nullptr;
}

constexpr Choice Answers[] = {{"1", 1}, {"on", 1},  {"yes", 1}, {"true", 1},
                              {"0", 0}, {"off", 0}, {"no", 0},  {"false", 0}};

template <bool Settings::*Flag> bool parseSwitch(std::string_view Text) {
  const Choice *Answer = choose(Answers, Text);
  TheSettings.*Flag = Answer && Answer->Value != 0;
  return Answer != nullptr;
}

bool parseSamples(std::string_view Text) {
  const Choice *Answer = choose(Answers, Text);
  TheSettings.Samples = !Answer ? Wish::Auto : Answer->Value != 0 ? Wish::On : Wish::Off;
  return Answer || isNear(Text, "auto"sv, 0);
}

bool parsePrint(std::string_view Text) {
  static constexpr Choice Names[] = {
      {"timers", TimerTable},    {"calls", CallsTable}, {"memory", MemoryTable},
      {"threads", ThreadsTable}, {"about", AboutTable}, {"mpi", MpiTable},
      {"all", AllTables},        {"none", 0},           {"", 0}};
  bool AllKnown = true;
  uint32_t Chosen = 0;
  while (!Text.empty()) {
    std::string_view Words = takeUntil(Text, ',');
    while (!Words.empty()) {
      const Choice *Table = choose(Names, takeUntil(Words, ' '));
      AllKnown &= Table != nullptr;
      Chosen |= Table ? Table->Value : 0;
    }
  }
  if (AllKnown || Chosen != 0)
    TheSettings.Print = Chosen;
  return AllKnown;
}

void addMetric(uint8_t Kind) {
  for (uint8_t Index = 0; Index < TheSettings.MetricCount; ++Index)
    if (TheSettings.Metrics[Index] == Kind)
      return;
  static_assert(layout::MaxMetrics == 16);
  if (TheSettings.MetricCount < layout::MaxMetrics)
    TheSettings.Metrics[TheSettings.MetricCount++] = Kind;
  else
    warn({"TALLY_METRICS may name 16 counters; ignoring "sv, layout::MetricKinds[Kind].Name},
         {"measure the others in another run"sv});
}

void parseMetric(std::string_view Word) {
  if (isNear(Word, "heap"sv, 0) || isNear(Word, "headroom"sv, 0)) {
    (Word.size() == "heap"sv.size() ? TheSettings.SamplesHeap : TheSettings.SamplesHeadroom) = true;
    return;
  }
  std::string_view Meant;
  for (uint8_t Kind = 0; Kind < layout::MetricKindCount; ++Kind) {
    const layout::MetricKind &Known = layout::MetricKinds[Kind];
    if (isNear(Word, Known.Name, 0) || isNear(Word, Known.Alias, 0))
      return addMetric(Kind);
    if (isNear(Word, Known.Name, 1))
      Meant = Known.Name;
  }
  warn({"there is no metric '"sv, Word, "' in TALLY_METRICS; ignoring it"sv},
       {Meant.empty() ? "name cpu, sys, heap, headroom, or generic events of `perf list`"sv
                      : "did you mean "sv,
        Meant, Meant.empty() ? ""sv : "?"sv});
}

bool parseMetrics(std::string_view Text) {
  while (!Text.empty())
    for (std::string_view Words = takeUntil(Text, ','); !Words.empty();)
      if (std::string_view Word = trimmed(takeUntil(Words, ' ')); !Word.empty())
        parseMetric(Word);
  return true;
}

bool parseMemoryLimit(std::string_view Text) {
  static constexpr Choice Shifts[] = {{"", 0},     {"b", 0},   {"k", 10},  {"kb", 10},
                                      {"kib", 10}, {"m", 20},  {"mb", 20}, {"mib", 20},
                                      {"g", 30},   {"gb", 30}, {"gib", 30}};
  constexpr uint64_t Least = uint64_t{64} << 10;
  constexpr uint64_t Most = uint64_t{64} << 30;
  uint64_t Whole = takeNumber(Text);
  uint64_t Thousandths = 0;
  if (startsWith(Text, "."sv)) {
    Text.remove_prefix(1);
    for (uint64_t Unit = 100; !Text.empty() && Text[0] >= '0' && Text[0] <= '9'; Unit /= 10) {
      Thousandths += Unit * static_cast<uint64_t>(Text[0] - '0');
      Text.remove_prefix(1);
    }
  }
  const Choice *Shift = choose(Shifts, Text);
  if (!Shift || Whole > Most >> Shift->Value)
    return false;
  uint64_t Bytes = (Whole << Shift->Value) + ((Thousandths << Shift->Value) / 1000);
  if (Bytes < Least || Bytes > Most)
    return false;
  TheSettings.MemoryLimit = Bytes;
  return true;
}

bool parseEvents(std::string_view Text) {
  static constexpr Choice Shifts[] = {{"", 0}, {"k", 10}, {"m", 20}};
  uint64_t Count = takeNumber(Text);
  const Choice *Shift = choose(Shifts, Text);
  if (!Shift || Count == 0 || Count > layout::MaxRingCells >> Shift->Value)
    return false;
  TheSettings.EventCells = layout::MinRingCells;
  while (TheSettings.EventCells < Count << Shift->Value)
    TheSettings.EventCells *= 2;
  return true;
}

bool parseOutput(std::string_view Text) {
  TheSettings.Output = Text;
  return true;
}

bool parseRunName(std::string_view Text) {
  TheSettings.RunName = Text;
  return true;
}

bool parseLatency(std::string_view Text) {
  TheSettings.LatencyNames = same(Text, "0"sv) ? ""sv : Text;
  return true;
}

bool parseSecondsOnDisk(std::string_view Text) {
  constexpr uint64_t Year = 365 * 86400;
  std::string_view Rest = Text;
  uint64_t Seconds = takeNumber(Rest);
  if (Text.empty() || !Rest.empty() || Seconds > Year)
    return TheSettings.StaysOnDisk = isNear(Text, "always"sv, 0);
  TheSettings.SecondsOnDisk = Seconds;
  return true;
}

struct Variable {
  std::string_view Name;
  bool (*Parse)(std::string_view Value);
  std::string_view Otherwise;
  std::string_view Expected;
};

constexpr Variable Variables[] = {
    {"TALLY_DISABLE", parseSwitch<&Settings::IsDisabled>, "using 0", "1 or 0"},
    {"TALLY_OUTPUT", parseOutput, "", ""},
    {"TALLY_ON_DISK", parseSecondsOnDisk, "using 15", "a number of seconds, or always"},
    {"TALLY_RUN", parseRunName, "", ""},
    {"TALLY_TIMING", parseTiming, "using 'adaptive'", "adaptive, exact or off"},
    {"TALLY_CLOCK", parseClock, "using 'auto'", "auto or monotonic"},
    {"TALLY_SAMPLES", parseSamples, "using 'auto'", "auto, 1 or 0"},
    {"TALLY_HEAP", parseSwitch<&Settings::AccountsForHeap>, "using 0", "1 or 0"},
    {"TALLY_LOCKS", parseSwitch<&Settings::RecordsLocks>, "using 0", "1 or 0"},
    {"TALLY_IO", parseSwitch<&Settings::RecordsIo>, "using 0", "1 or 0"},
    {"TALLY_LATENCY", parseLatency, "", ""},
    {"TALLY_METRICS", parseMetrics, "", ""},
    {"TALLY_TRACE", parseSwitch<&Settings::Traces>, "using 0", "1 or 0"},
    {"TALLY_EVENTS", parseEvents, "using 8192", "a number of events from 1 to 16M, such as 64K"},
    {"TALLY_PRINT", parsePrint, "ignoring the words that name no table",
     "all, none, or a list out of timers,calls,memory,threads,about,mpi"},
    {"TALLY_MEMORY_LIMIT", parseMemoryLimit, "using 64M",
     "a size with its unit, from 64K to 64G, such as 256M"},
};

void readVariable(std::string_view Name, std::string_view Value) {
  for (const Variable &Known : Variables) {
    if (!same(Name, Known.Name))
      continue;
    if (!Value.empty() && !Known.Parse(Value))
      warn({Name, " cannot be '"sv, Value, "'; "sv, Known.Otherwise},
           {"set "sv, Name, " to "sv, Known.Expected});
    return;
  }
  // Scripts have TALLY_ variables of their own, so only a near miss counts as a mistake.
  for (const Variable &Known : Variables)
    if (isNear(Name, Known.Name, Known.Name.size() > "TALLY_HEAP"sv.size() ? 2 : 1))
      return warn({"there is no variable "sv, Name, "; ignoring it"sv},
                  {"did you mean "sv, Known.Name, "?"sv});
}

void readEntry(std::string_view Entry) {
  if (!startsWith(Entry, "TALLY_"sv))
    return;
  std::string_view Name = takeUntil(Entry, '=');
  readVariable(Name, trimmed(Entry));
}

} // namespace

void readSettings() {
  TheSettings.Output = "tally.out"sv;
  TheSettings.MemoryLimit = uint64_t{64} << 20;
  TheSettings.EventCells = 8192;
  TheSettings.SecondsOnDisk = 15;
  // It comes first, since the other variables' warnings are messages too.
  parseSwitch<&Settings::IsDisabled>(variable("TALLY_DISABLE"sv));
  TheSettings.IsDisabled |= getauxval(AT_SECURE) != 0;
  if (TheSettings.IsDisabled) {
    TheSettings.Mode = layout::Timing::Off;
    return;
  }
  TheSettings.IsPreloaded = &IsPreloading && IsPreloading;
  TheSettings.Print = SummaryOnTerminal;
  rememberStandardError();
  for (const char *const *Entry = environment(); *Entry; ++Entry)
    if (**Entry == 'T')
      readEntry(viewOf(*Entry));
}

} // namespace tally::rt
