// `tally run`: runs a program as a shell would, then reports on the profiles that it wrote.

#include "driver/commands/commands.h"
#include "driver/commands/options.h"
#include "driver/commands/preloading.h"
#include "driver/reader/runs/profile_file.h"
#include "driver/reader/runs/sets.h"
#include "driver/support/text.h"

#include "llvm/ADT/STLExtras.h"

#include <array>
#include <chrono>
#include <csignal>
#include <cstring>
#include <spawn.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

namespace tally::commands {
namespace {

constexpr int CannotRunStatus = 126;
constexpr int NotFoundStatus = 127;
constexpr int SignalStatusBase = 128;

/// SIGCHLD, and the signals that would otherwise end this process before it has reported.
sigset_t awaitedSignals() {
  sigset_t Signals;
  sigemptyset(&Signals);
  for (int Signal : {SIGCHLD, SIGINT, SIGQUIT, SIGTERM, SIGHUP, SIGUSR1, SIGUSR2})
    sigaddset(&Signals, Signal);
  return Signals;
}

/// Returns 0 or an error number.
int spawn(std::vector<std::string> Command, const sigset_t &Mask, pid_t &Child) {
  std::vector<char *> Arguments;
  Arguments.reserve(Command.size() + 1);
  for (std::string &Argument : Command)
    Arguments.push_back(Argument.data());
  Arguments.push_back(nullptr);
  posix_spawnattr_t Attributes;
  posix_spawnattr_init(&Attributes);
  posix_spawnattr_setsigmask(&Attributes, &Mask);
  posix_spawnattr_setflags(&Attributes, POSIX_SPAWN_SETSIGMASK);
  int Failure = posix_spawnp(&Child, Arguments[0], nullptr, &Attributes, Arguments.data(), environ);
  posix_spawnattr_destroy(&Attributes);
  return Failure;
}

struct Outcome {
  int SpawnFailure = 0;
  pid_t Child = 0;
  int Status = 0; // as from waitpid()
  bool WasAskedToStop = false;
  reader::Run Files;

  int signal() const { return WIFSIGNALED(Status) ? WTERMSIG(Status) : 0; }
};

void forwardSignalsUntilEnd(const sigset_t &Awaited, Outcome &Last) {
  pid_t Child = Last.Child;
  while (waitpid(Child, &Last.Status, WNOHANG) == 0) {
    siginfo_t Sender;
    int Signal = sigwaitinfo(&Awaited, &Sender);
    // The terminal sends Ctrl-C to the child as well, and twice may mean "stop at once".
    bool IsFromKeyboard = (Signal == SIGINT || Signal == SIGQUIT) && Sender.si_code == SI_KERNEL;
    if (Signal > 0 && Signal != SIGCHLD && !IsFromKeyboard && Sender.si_pid != Child)
      kill(Child, Signal);
    Last.WasAskedToStop |= llvm::is_contained(std::array{SIGINT, SIGQUIT, SIGTERM, SIGHUP}, Signal);
  }
}

/// Only a parent is sure to learn how a process ended. Later reports find it in the header.
void recordEnding(const reader::Run &Files, pid_t Child, int32_t Signal) {
  // A process that called exec has a file for each of its programs.
  auto Last = std::find_if(Files.rbegin(), Files.rend(),
                           [&](const reader::Origin &File) { return File.Pid == Child; });
  if (Last == Files.rend())
    return;
  if (llvm::Error Failure = reader::recordEnding(Last->Path, Signal))
    printWarning(takeProblem(std::move(Failure)));
}

reader::Run runNamed(const std::string &Name) {
  // Unreadable files cannot be told from those of earlier runs; `tally report` names them.
  std::vector<Problem> Skipped;
  llvm::Expected<std::vector<reader::Run>> Runs = reader::runsIn(reader::outputFolder(), Skipped);
  if (!Runs) {
    llvm::consumeError(Runs.takeError());
    return {};
  }
  for (reader::Run &Files : *Runs) {
    // If an ancestor of this process is profiled, its other descendants count as the same run. They
    // are left out here.
    llvm::erase_if(Files, [&](const reader::Origin &File) {
      return File.RunName != Name && llvm::none_of(File.Lineage, [](layout::ProcessId Id) {
               return Id.Pid == static_cast<uint64_t>(getpid());
             });
    });
    if (llvm::any_of(Files, [&](const reader::Origin &File) { return File.RunName == Name; }))
      return Files;
  }
  return {};
}

/// Returns how the last run went. It is the last if it fails.
Outcome runRepeatedly(const std::vector<std::string> &Command, unsigned Times) {
  std::string Name = "run-" + std::to_string(getpid()) + "-" +
                     std::to_string(std::chrono::system_clock::now().time_since_epoch().count());
  // If SIGCHLD was left ignored, the child's status would be thrown away.
  std::signal(SIGCHLD, SIG_DFL);
  sigset_t Awaited = awaitedSignals();
  sigset_t Original;
  sigset_t Blocked = Awaited;
  // Ignoring it would pass on to the runs.
  sigaddset(&Blocked, SIGPIPE);
  sigprocmask(SIG_BLOCK, &Blocked, &Original);
  Outcome Last;
  for (unsigned Number = 1; Number <= Times && !Last.WasAskedToStop; ++Number) {
    std::string Which = "run " + grouped(Number) + " of " + grouped(Times);
    if (Times > 1)
      printNote(Which);
    std::string RunName = Times > 1 ? reader::nameInSet(Name, Number) : Name;
    setenv("TALLY_RUN", RunName.c_str(), /*replace=*/1);
    Last.SpawnFailure = spawn(Command, Original, Last.Child);
    if (Last.SpawnFailure != 0)
      break;
    forwardSignalsUntilEnd(Awaited, Last);
    Last.Files = runNamed(RunName);
    recordEnding(Last.Files, Last.Child, Last.signal());
    dropLaunchers(Last.Files);
    if (Last.Status != 0 && Number < Times) {
      printWarning({Which + " failed, so the set ends with it", ""});
      break;
    }
  }
  return Last;
}

void dieOf(int Signal) {
  // Any core dump should be the program's.
  prctl(PR_SET_DUMPABLE, 0);
  std::signal(Signal, SIG_DFL);
  sigset_t Only;
  sigemptyset(&Only);
  sigaddset(&Only, Signal);
  sigprocmask(SIG_UNBLOCK, &Only, nullptr);
  raise(Signal);
}

/// If a signal ends the program, it ends this process too.
int runAndReport(const std::vector<std::string> &Command, unsigned Times,
                 const render::ReportOptions &Options) {
  setenv("TALLY_PRINT", "none", /*replace=*/0);
  if (llvm::Error Failure = preloadRuntime())
    printWarning(takeProblem(std::move(Failure)));

  Outcome Last = runRepeatedly(Command, Times);
  if (int Failure = Last.SpawnFailure) {
    bool IsBareName = Failure == ENOENT && !llvm::StringRef(Command[0]).contains('/');
    printError(
        {"cannot run '" + Command[0] + "': " + std::strerror(Failure),
         IsBareName ? "it is not in PATH; a program in this folder is ./" + Command[0] : ""});
    return Failure == ENOENT ? NotFoundStatus : CannotRunStatus;
  }
  int Signal = Last.signal();

  // A closed stderr must not change the exit status.
  std::signal(SIGPIPE, SIG_IGN);
  const reader::Run &Files = Last.Files;
  reader::Selection Chosen;
  for (const reader::Origin &File : Files)
    Chosen.Files.push_back(File.Path);
  // Where something was profiled, an argument that names a program may be a mere argument.
  if (std::optional<Problem> Obstacle =
          findObstacleToPreloading(Files.empty() ? Command : std::vector{Command[0]}))
    printWarning(*Obstacle);
  else if (Files.empty())
    printWarning(
        {"'" + Command[0] + "' wrote no profile in '" + reader::outputFolder() + "'",
         "shells and launchers get none, nor do static or setuid programs without probes; "
         "check also that the folder is writable, and that no launcher clears LD_PRELOAD"});
  if (!Files.empty())
    report(Chosen, Options, STDERR_FILENO);
  llvm::errs().clear_error();

  if (Signal != 0)
    dieOf(Signal);
  return Signal != 0 ? SignalStatusBase + Signal : WEXITSTATUS(Last.Status);
}

struct Settings {
  bool CountsHeap = false;
  unsigned Times = 1;
};

llvm::Error setHeap(llvm::StringRef /*Value*/, Settings &Into) {
  Into.CountsHeap = true;
  return llvm::Error::success();
}

llvm::Error setTimes(llvm::StringRef Value, Settings &Into) {
  if (Value.trim().getAsInteger(10, Into.Times) || Into.Times == 0)
    return fail("--repeat cannot be '" + Value + "'", "give the number of runs, such as 10");
  return llvm::Error::success();
}

constexpr OptionFor<Settings> RunOptions[] = {
    {"--heap", nullptr, "Count each function's allocations too; --memory shows them", setHeap},
    {"--repeat", "N", "Make a set of N runs, for `tally diff` to tell changes from noise",
     setTimes},
};

/// A view that is asked for needs what it shows to be recorded.
void askForRecords(const Settings &Wanted, const GivenOptions &Given) {
  if (Wanted.CountsHeap)
    setenv("TALLY_HEAP", "1", /*replace=*/1);
  for (auto [View, Variable] : {std::pair("--locks", "TALLY_LOCKS"), std::pair("--io", "TALLY_IO"),
                                std::pair("--latency", "TALLY_LATENCY")})
    for (const auto &One : Given)
      if (llvm::StringRef(One.first->Name) == View)
        setenv(Variable, "1", /*replace=*/0);
}

int run(const Arguments &Given) {
  Settings Wanted;
  if (llvm::Error Mistake = applyTable(RunOptions, Given.Options, Wanted))
    return refuse(std::move(Mistake));
  llvm::Expected<render::ReportOptions> Options = checkedReportOptions(Given.Options);
  if (!Options)
    return refuse(Options.takeError());
  if (Given.Operands.empty())
    return refuse(fail("there is no program to run", "give it as `tally run -- PROGRAM ARGS`"));
  askForRecords(Wanted, Given.Options);
  return runAndReport(Given.Operands, Wanted.Times, *Options);
}

} // namespace

Command runCommand() {
  return {"run",
          "-- PROGRAM [ARGS...]",
          "Run a program, then report on stderr",
          "PROGRAM needs no probes, and may be a launcher or a script. It ends as PROGRAM does.",
          optionsOf(RunOptions, reportOptions()),
          run,
          /*TakesProgram=*/true};
}

} // namespace tally::commands
