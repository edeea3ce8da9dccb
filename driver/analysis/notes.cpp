// The wording of the notes.

#include "driver/analysis/notes.h"

#include "driver/analysis/filter_note.h"
#include "driver/analysis/heap_lines.h"
#include "driver/analysis/latency.h"
#include "driver/analysis/metrics.h"
#include "driver/analysis/ranks.h"
#include "driver/analysis/regions.h"
#include "driver/model/openmp.h"
#include "driver/support/text.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace tally::analysis {
namespace {

struct FlagNote {
  layout::ProfileFlags Flag;
  const char *Text;
};

constexpr FlagNote FlagNotes[] = {
    {layout::PathsWereCut,
     "Call paths were cut at the memory limit. Counts, sites and self times are right; totals are "
     "estimates. Raise TALLY_MEMORY_LIMIT to keep every path."},
    {layout::PathsWereFolded,
     "A recursion had too many call paths, so some of them share a row. Counts, sites and self "
     "times are right; totals inside the recursion are estimates."},
    {layout::CallsWereLost,
     "This report is partial: there was no room to record some calls, so counts are too low. Check "
     "the free disk space and the limits on memory and file size (`ulimit -v -f`). In a forked "
     "child, the cause can also be a fiber that was suspended at the fork."},
    {layout::FibersChangedThread,
     "Fibers changed thread. A function that was open then went on counting for its first thread, "
     "so its calls may be counted too low."},
    {layout::ChildrenWereLost,
     "This report is partial: forked children could not make profiles, or new programs could not "
     "have, so their calls are missing. They had no right to the folder TALLY_OUTPUT, no room "
     "there, "
     "or a seccomp filter."},
    {layout::WasSandboxed,
     "The program installed a seccomp filter, and Tally made no system call from then on. Calls "
     "were still counted, but the time of short, hot functions stayed with their callers."},
    {layout::ClockWasStopped, "That filter left no clock to read, so all times stop there."},
    {layout::WatcherWasMissing,
     "Tally's sampling thread was missing for some of the run, so the time of short, hot functions "
     "stayed with their callers. Counts are right. TALLY_TIMING=exact needs no such thread."},
    {layout::ClockSteppedBack, "The clock stepped back during the run, so some times are too "
                               "short. Counts are right. Pin the "
                               "program to one processor socket, or run it again."},
};

struct ObstacleNote {
  layout::NoSamples Obstacle;
  const char *Cause;
};

constexpr ObstacleNote ObstacleNotes[] = {
    {layout::NoSamples::KernelInterrupts, "this kernel's CPU timers can make system calls fail"},
    {layout::NoSamples::SignalIsTaken, "the program uses signal 33, which Tally samples with"},
    {layout::NoSamples::NoTimers,
     "a thread could have no timer (see `ulimit -i`), or no stack for its signal"},
    {layout::NoSamples::Sandbox, "the program installed a seccomp filter"},
    {layout::NoSamples::StacksAreHidden, "the system does not let a process read its own stacks"},
    {layout::NoSamples::SignalsAreInterposed,
     "a sanitizer, a library or the program has a sigaction() of its own"},
    {layout::NoSamples::Debugger, "gdb was attached (TALLY_SAMPLES=1 takes them all the same)"},
};

constexpr std::pair<layout::SamplingFlags, const char *> SamplingNotes[] = {
    {layout::StacksWereCut, "Memory for samples ran out, so some CPU time has no line, and stays "
                            "with the nearest probed function. Raise TALLY_MEMORY_LIMIT."},
    {layout::LacksRunnableTime,
     "This kernel does not tell how long threads wait for a core, so that counts as blocked."},
};

std::string whatSamplesGive(const model::Profile &Whole) {
  bool HasLightCode = llvm::any_of(threadsOf(Whole), [](const model::Thread *One) {
    return llvm::any_of(One->Paths, [](const model::Path &Part) { return Part.IsPathless; });
  });
  return HasLightCode ? "Lines, and the times of light and native code,"
                      : "Lines and the insides of native code";
}

/// Add takes the number of processes that a note is about, and the note.
void addNotesOnSamples(const model::Profile &Whole,
                       llvm::function_ref<void(size_t, const std::string &)> Add) {
  auto CountOf = [&](auto Test) {
    return llvm::count_if(Whole.Processes, [&](const auto &One) { return Test(One.Samples); });
  };
  for (const ObstacleNote &Note : ObstacleNotes)
    if (size_t Count =
            CountOf([&](const model::Sampling &One) { return One.Obstacle == Note.Obstacle; }))
      Add(Count,
          whatSamplesGive(Whole) + " are missing for some or all of the run: " + Note.Cause + ".");
  for (const auto &Note : SamplingNotes)
    Add(CountOf([&](const model::Sampling &One) { return (One.Flags & Note.first) != 0; }),
        Note.second);
  if (model::hasCpuTimes(Whole))
    Add(CountOf([](const model::Sampling &One) { return !One.IsOn; }),
        "CPU times leave out the processes that recorded none.");
  for (const Problem &Lack : llvm::ArrayRef(Whole.UnknownCode).take_front(MostLossesNamed))
    Add(Whole.Processes.size(), Lack.What + (Lack.Advice.empty() ? "" : ": " + Lack.Advice) + ".");
}

size_t countWith(const model::Profile &Whole, layout::ProfileFlags Flag) {
  return llvm::count_if(Whole.Processes,
                        [&](const model::Process &One) { return (One.Flags & Flag) != 0; });
}

void addNoteOnInterval(const model::Profile &Whole, std::vector<std::string> &Notes) {
  model::Interval Any;
  for (const model::Process &One : Whole.Processes) {
    Any.From = std::max(Any.From, One.Covers.From);
    Any.To = std::max(Any.To, One.Covers.To);
    Any.IsAfterReset |= One.Covers.IsAfterReset;
  }
  if (Any.isWhole())
    return;
  std::string Start = Any.IsAfterReset ? "the program's last reset" : "the start";
  Notes.push_back("The figures are from " +
                  (Any.From.empty() ? Start : "the snapshot '" + Any.From + "'") + " to " +
                  (Any.To.empty() ? "the end" : "the snapshot '" + Any.To + "'") +
                  ". Resident memory and peaks are of the whole run.");
}

} // namespace

bool isPartial(const model::Profile &Whole) {
  return !Whole.Losses.empty() || countWith(Whole, layout::CallsWereLost) != 0 ||
         countWith(Whole, layout::ChildrenWereLost) != 0;
}

std::vector<std::string> notesOn(const model::Profile &Whole) {
  std::vector<std::string> Notes;
  for (const Problem &Loss : llvm::ArrayRef(Whole.Losses).take_front(MostLossesNamed))
    Notes.push_back("This report is partial: " + Loss.What + ".");
  if (Whole.Losses.size() > MostLossesNamed)
    Notes.push_back("Something is missing from " +
                    counted(Whole.Losses.size() - MostLossesNamed, "more file") + ".");

  llvm::append_range(Notes, notesOnJobs(Whole));

  size_t All = Whole.Processes.size();
  auto Add = [&](size_t Count, const std::string &Text) {
    if (Count == All && Count != 0)
      Notes.push_back(Text);
    else if (Count != 0)
      Notes.push_back(Text + " (In " + grouped(Count) + " of " + grouped(All) + " processes.)");
  };
  for (const FlagNote &Note : FlagNotes)
    Add(countWith(Whole, Note.Flag), Note.Text);
  Add(llvm::count_if(Whole.Processes,
                     [](const model::Process &One) { return One.Mode == layout::Timing::Off; }),
      "Calls were counted but not timed (TALLY_TIMING=off).");
  Add(llvm::count_if(Whole.Processes, model::hasPausedOpenMp),
      "After a hard pause (omp_pause_resource), OpenMP tells no tool of its regions, so later ones "
      "are missing from --openmp. A soft pause keeps them.");

  addNoteOnFilters(Whole, Notes);
  addNotesOnSamples(Whole, Add);
  if (!Whole.OnlyThreads.empty())
    Notes.push_back("Only some threads are shown (--thread " + llvm::join(Whole.OnlyThreads, ", ") +
                    ").");
  addNoteOnInterval(Whole, Notes);
  addNotesOnMetrics(Whole, Notes);
  addNotesOnRegions(Whole, Notes);
  addNotesOnLatencies(Whole, Notes);
  addNoteOnHeap(Whole, Notes);
  if (Whole.IsNet)
    Notes.emplace_back(
        "The probes' estimated time is moved from each function to [unprobed] (--net).");
  if (Whole.OlderRuns != 0)
    Notes.push_back("This is the newest run. --all adds " + counted(Whole.OlderRuns, "older run") +
                    ".");
  return Notes;
}

} // namespace tally::analysis
