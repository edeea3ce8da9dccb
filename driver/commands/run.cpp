// `tally run`: runs a program as a shell would, then reports on the profiles that it wrote.

#include "driver/commands/commands.h"
#include "driver/commands/options.h"
#include "driver/commands/preloading.h"
#include "driver/reader/runs/profile_file.h"

#include "llvm/ADT/STLExtras.h"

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

/// Returns the child's wait status.
int forwardSignalsUntilEnd(pid_t Child, const sigset_t &Awaited) {
  int Status = 0;
  while (waitpid(Child, &Status, WNOHANG) == 0) {
    siginfo_t Sender;
    int Signal = sigwaitinfo(&Awaited, &Sender);
    // The terminal sends Ctrl-C to the child as well, and twice may mean "stop at once".
    bool IsFromKeyboard = (Signal == SIGINT || Signal == SIGQUIT) && Sender.si_code == SI_KERNEL;
    if (Signal > 0 && Signal != SIGCHLD && !IsFromKeyboard && Sender.si_pid != Child)
      kill(Child, Signal);
  }
  return Status;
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
int runAndReport(const std::vector<std::string> &Command, const render::ReportOptions &Options) {
  std::string Name = "run-" + std::to_string(getpid()) + "-" +
                     std::to_string(std::chrono::system_clock::now().time_since_epoch().count());
  setenv("TALLY_RUN", Name.c_str(), /*replace=*/1);
  setenv("TALLY_PRINT", "none", /*replace=*/0);
  if (llvm::Error Failure = preloadRuntime())
    printWarning(takeProblem(std::move(Failure)));

  // If SIGCHLD was left ignored, the child's status would be thrown away.
  std::signal(SIGCHLD, SIG_DFL);
  sigset_t Awaited = awaitedSignals();
  sigset_t Original;
  sigprocmask(SIG_BLOCK, &Awaited, &Original);
  pid_t Child = 0;
  if (int Failure = spawn(Command, Original, Child)) {
    bool IsBareName = Failure == ENOENT && !llvm::StringRef(Command[0]).contains('/');
    printError(
        {"cannot run '" + Command[0] + "': " + std::strerror(Failure),
         IsBareName ? "it is not in PATH; a program in this folder is ./" + Command[0] : ""});
    return Failure == ENOENT ? NotFoundStatus : CannotRunStatus;
  }
  int Status = forwardSignalsUntilEnd(Child, Awaited);
  int Signal = WIFSIGNALED(Status) ? WTERMSIG(Status) : 0;

  // A closed stderr must not change the exit status.
  std::signal(SIGPIPE, SIG_IGN);
  reader::Run Files = runNamed(Name);
  recordEnding(Files, Child, Signal);
  dropLaunchers(Files);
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
  return Signal != 0 ? SignalStatusBase + Signal : WEXITSTATUS(Status);
}

/// The variables that the program is to find in its environment.
using Variables = std::vector<std::pair<const char *, std::string>>;

llvm::Error setHeap(llvm::StringRef /*Value*/, Variables &Into) {
  Into.emplace_back("TALLY_HEAP", "1");
  return llvm::Error::success();
}

constexpr OptionFor<Variables> RunOptions[] = {
    {"--heap", nullptr, "Count each function's allocations too; --memory shows them", setHeap},
};

int run(const Arguments &Given) {
  Variables Wanted;
  if (llvm::Error Mistake = applyTable(RunOptions, Given.Options, Wanted))
    return refuse(std::move(Mistake));
  llvm::Expected<render::ReportOptions> Options = checkedReportOptions(Given.Options);
  if (!Options)
    return refuse(Options.takeError());
  if (Given.Operands.empty())
    return refuse(fail("there is no program to run", "give it as `tally run -- PROGRAM ARGS`"));
  for (const auto &[Name, Value] : Wanted)
    setenv(Name, Value.c_str(), /*replace=*/1);
  return runAndReport(Given.Operands, *Options);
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
