// `tally top`: watches running processes, on the terminal's screen or as plain text.

#include "driver/commands/commands.h"
#include "driver/commands/options.h"
#include "driver/model/thread_names.h"
#include "driver/support/output.h"
#include "driver/top/screen.h"

#include "llvm/ADT/StringExtras.h"

#include <thread>

namespace tally::commands {
namespace {

using llvm::Error;
using llvm::StringRef;

struct Settings {
  std::chrono::duration<double> Interval{1};
  std::optional<uint64_t> Count;
};

Error setInterval(StringRef Value, Settings &Into) {
  constexpr double Shortest = 0.01;
  constexpr double Longest = 86400;
  double Seconds = 0;
  bool IsValid = !Value.getAsDouble(Seconds) && Seconds >= Shortest && Seconds <= Longest;
  if (!IsValid)
    return fail("--interval cannot be '" + Value + "'", "give seconds, from 0.01 to 86400");
  Into.Interval = std::chrono::duration<double>(Seconds);
  return Error::success();
}

Error setCount(StringRef Value, Settings &Into) {
  uint64_t Count = UINT64_MAX;
  if (!Value.equals_insensitive("all") && (!llvm::to_integer(Value, Count, 10) || Count == 0))
    return fail("--count cannot be '" + Value + "'", "give a number from 1 up, or 'all'");
  Into.Count = Count;
  return Error::success();
}

constexpr OptionFor<Settings> Options[] = {
    {"--interval", "SECONDS", "Look this often (default 1)", setInterval},
    {"--count", "N", "Print N frames as plain text, or all until the processes end", setCount},
};

Error checkSomethingRuns(const top::Watch &Processes, llvm::ArrayRef<std::string> OnlyThreads) {
  if (Processes.latest().Whole.Processes.empty()) {
    llvm::for_each(Processes.problems(), printWarning);
    return fail("no profiled process is running",
                "give the folder that it writes to; `tally report` shows runs that have ended");
  }
  auto HasThread = [&](const model::Thread *One) {
    return model::isThreadNamed(*One, OnlyThreads);
  };
  if (!OnlyThreads.empty() &&
      llvm::none_of(analysis::threadsOf(Processes.latest().Whole), HasThread))
    return fail("no running process has a thread " + llvm::join(OnlyThreads, " or "),
                "give a tid or a name from the table of threads");
  return Error::success();
}

Error printFrames(top::Watch &Processes, const Settings &Chosen, top::FrameOptions Frame) {
  Output To{"the view", ""};
  Frame.Shown.Width = widthFor(To, Frame.Shown.Width);
  Processes.update();
  for (uint64_t Index = 0; Index < Chosen.Count.value_or(1); ++Index) {
    std::this_thread::sleep_for(Chosen.Interval);
    Processes.update();
    // The first interval also lets a program start that was started together with this.
    if (Index == 0)
      if (Error Failure = checkSomethingRuns(Processes, Frame.Shown.OnlyThreads))
        return Failure;
    if (Error Failure = writeOutput(To, [&](llvm::raw_ostream &Out) {
          top::writeFrame(Processes.latest(), Frame, Out << (Index == 0 ? "" : "\n"));
          return Error::success();
        }))
      return Failure;
    if (top::countRunning(Processes.latest().Whole) == 0)
      break;
  }
  return Error::success();
}

int runTop(const Arguments &Given) {
  Settings Chosen;
  if (Error Mistake = applyTable(Options, Given.Options, Chosen))
    return refuse(std::move(Mistake));
  llvm::Expected<render::ReportOptions> Shown = applyOptions(Given.Options);
  if (!Shown)
    return refuse(Shown.takeError());
  top::Watch Processes(Given.Operands);
  top::FrameOptions Frame{*Shown};
  bool HasScreen = isatty(STDIN_FILENO) != 0 && isatty(STDOUT_FILENO) != 0 &&
                   StringRef(std::getenv("TERM")) != "dumb";
  return finish(HasScreen && !Chosen.Count ? top::showOnScreen(Processes, Frame, Chosen.Interval)
                                           : printFrames(Processes, Chosen, Frame));
}

} // namespace

Command topCommand() {
  Command Top{"top",
              "[PATH...]",
              "Watch running processes",
              "It shows the named profiles, and every running process of each named folder.\n"
              "The default PATH is the folder TALLY_OUTPUT, or else tally.out.\n"
              "Off a terminal it prints one frame.",
              optionsOf(Options),
              runTop};
  borrowOptions(Top, reportOptions(),
                {"--thread", "--filter", "--exclude", "--sort", "--top", "--full-names"});
  return Top;
}

} // namespace tally::commands
