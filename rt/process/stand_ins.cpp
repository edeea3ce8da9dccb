// See stand_ins.h.

#include "rt/process/stand_ins.h"

#include "rt/calls/clock.h"
#include "rt/calls/roles.h"
#include "rt/calls/signal_stacks.h"
#include "rt/calls/targets.h"
#include "rt/calls/task_limits.h"
#include "rt/calls/watcher.h"
#include "rt/format/probes.h"
#include "rt/light/addresses.h"
#include "rt/os/rebinding.h"
#include "rt/process/new_threads.h"
#include "rt/process/open_signals.h"
#include "rt/process/process.h"
#include "rt/process/sandbox.h"
#include "rt/process/signal_calls.h"
#include "rt/store/mapping.h"
#include "rt/store/profile_file.h"

#include <algorithm>
#include <array>
#include <climits>
#include <iterator>
#include <linux/seccomp.h>
#include <sys/prctl.h>

// libc's other names for these, which no stand-in takes.
extern "C" int __sigaction(int, const struct sigaction *, struct sigaction *);
extern "C" sighandler_t libcSignal(int, sighandler_t) asm("bsd_signal");
/// Null in a static program that does not use it.
extern "C" [[gnu::weak]] void checkedJump() asm("__longjmp_chk");

namespace tally::rt {
namespace {

using layout::Role;
using namespace std::string_view_literals;

long playRole(Role Does, const Call &Passed) {
  bool NeedsUndoing = beginRole(Does);
  long Result = Passed.make();
  if (NeedsUndoing)
    endRole(Does);
  return Result;
}

/// For work that several functions share, each with its arguments in another place.
template <long (*Work)(const Call &, size_t), size_t Index> long at(const Call &Passed) {
  return Work(Passed, Index);
}

/// What stat() gives is the argument at Index.
long describeFile(const Call &Passed, size_t Index) {
  long Result = Passed.make();
  if (!hasFailed(Result))
    hideWatcherIn(*Passed.pointer<struct stat>(Index));
  return Result;
}

long installFilter(bool IsStrict, const Call &Passed) {
  prepareForSandbox(IsStrict);
  long Result = Passed.make();
  settleSandbox(hasFailed(Result));
  return Result;
}

/// The arguments of prctl begin at First.
long control(const Call &Passed, size_t First) {
  int Option = Passed.number(First);
  long Value = Passed.Arguments[First + 1];
  if (Option == PR_SET_TSC && Value == PR_TSC_SIGSEGV && ownsProfile())
    leaveCycleCounter();
  // With no filter, a library only asks whether the kernel has the feature.
  bool IsStrict = Value == SECCOMP_MODE_STRICT;
  if (Option == PR_SET_SECCOMP && (IsStrict || Passed.Arguments[First + 2] != 0))
    return installFilter(IsStrict, Passed);
  // It raises a signal for each system call that does not come from the code that it names.
  constexpr int SetUserDispatch = 59;
  if (Option == SetUserDispatch && Value != 0)
    return installFilter(/*IsStrict=*/false, Passed);
  // These change only the calling thread's rights. A new watcher inherits them.
  bool ChangesRights = Option == PR_CAPBSET_DROP || Option == PR_SET_NO_NEW_PRIVS ||
                       Option == PR_SET_SECUREBITS ||
                       (Option == PR_CAP_AMBIENT && Value != PR_CAP_AMBIENT_IS_SET);
  bool HadWatcher = ChangesRights && ownsProfile() && stopWatcher(/*UntilItIsGone=*/true);
  long Result = Passed.make();
  if (HadWatcher)
    restartWatcher();
  return Result;
}

/// Closes the range but for the descriptors that Tally holds, which workers need for their
/// profiles.
long closeRange(const Call &Passed, size_t First) {
  Call Part = Passed;
  auto From = static_cast<unsigned>(Passed.number(First));
  auto To = static_cast<unsigned>(Passed.number(First + 1));
  if (From > To)
    return Passed.make();
  for (unsigned Held = 0; (Held = spareHeldDescriptor(From, To)) != 0; From = Held + 1) {
    Part.Arguments[First] = From;
    Part.Arguments[First + 1] = Held - 1;
    if (long Result = From < Held ? Part.make() : 0; hasFailed(Result))
      return Result;
  }
  Part.Arguments[First] = From;
  Part.Arguments[First + 1] = To;
  return From <= To ? Part.make() : 0;
}

long closeFrom(const Call &Passed) {
  Call Rest = Passed;
  auto From = static_cast<unsigned>(std::max(Passed.number(0), 0));
  for (unsigned Held = 0; (Held = spareHeldDescriptor(From, UINT_MAX)) != 0; From = Held + 1)
    for (; From < Held; ++From)
      sys(SYS_close, From);
  Rest.Arguments[0] = From;
  return Rest.make();
}

// These two are the same on every architecture.
constexpr long CloseRange = 436;
constexpr long EpollPwait2 = 441;

/// NativeRoles by number.
constexpr auto RolesOfSystemCalls = [] {
  std::array<Role, 512> Roles = {};
  for (const NativeRole &Entry : NativeRoles)
    if (Entry.SystemCall >= 0)
      Roles[Entry.SystemCall] = Entry.Does;
  return Roles;
}();

long callSeccomp(const Call &Passed) {
  bool IsStrict = Passed.number(1) == SECCOMP_SET_MODE_STRICT && Passed.number(2) == 0;
  bool HasFilter = Passed.number(1) == SECCOMP_SET_MODE_FILTER && Passed.Arguments[3] != 0;
  return IsStrict || HasFilter ? installFilter(IsStrict, Passed) : Passed.make();
}

long endThread(const Call &Passed) {
  return hasOnlyOneThread() ? playRole(Role::ExitsAtOnce, Passed) : Passed.make();
}

struct NotableSystemCall {
  long Number;
  long (*Work)(const Call &);
};

/// Those that need more than a role. The first argument of each is its number.
constexpr NotableSystemCall NotableSystemCalls[] = {
    {SYS_prctl, at<control, 1>},
    {CloseRange, at<closeRange, 1>},
    {SYS_seccomp, callSeccomp},
    {SYS_exit, endThread},
    {SYS_rt_sigaction, setRawAction},
    {SYS_sigaltstack, at<setSignalStack, 1>},
    {SYS_rt_tgsigqueueinfo, at<signalThread, 2>},
    {SYS_tkill, at<signalThread, 1>},
    {SYS_tgkill, at<signalThread, 2>},
    {SYS_rt_sigsuspend, at<waitWithMask, 1>},
    {SYS_ppoll, at<waitWithMask, 4>},
    {SYS_epoll_pwait, at<waitWithMask, 5>},
    {EpollPwait2, at<waitWithMask, 5>},
};

/// By number, since syscall() must be quick.
constexpr auto IsNotable = [] {
  std::array<bool, RolesOfSystemCalls.size()> Found = {};
  for (size_t Number = 0; Number < Found.size(); ++Number)
    Found[Number] = RolesOfSystemCalls[Number] != Role::None;
  for (const NotableSystemCall &Entry : NotableSystemCalls)
    Found[Entry.Number] = true;
  return Found;
}();

[[gnu::noinline]] long makeNotableSystemCall(const Call &Passed) {
  long Number = Passed.Arguments[0];
  for (const NotableSystemCall &Entry : NotableSystemCalls)
    if (Entry.Number == Number)
      return Entry.Work(Passed);
  return playRole(RolesOfSystemCalls[Number], Passed);
}

/// Any other call passes with a jump, as a futex needs for speed and a clone for its stack.
template <typename Function>
[[gnu::always_inline]] inline long makeSystemCall(Function Real, long Number, long A, long B,
                                                  long C, long D, long E, long F) {
  if (static_cast<size_t>(Number) >= IsNotable.size() || !IsNotable[Number])
    return Real(Number, A, B, C, D, E, F);
  return makeNotableSystemCall({Real, {Number, A, B, C, D, E, F}});
}

bool makeRoomForTask() {
  bool MayComeFree = announceShortageOfTasks();
  bool HadWatcher = ownsProfile() && stopWatcher(/*UntilItIsGone=*/true);
  if (HadWatcher)
    raiseFlag(layout::WatcherWasMissing);
  return HadWatcher || MayComeFree;
}

long forkProcess(const Call &Passed) {
  shareShortageWithChildren();
  for (;;)
    if (long Result = Passed.make(); !hasFailed(Result) || errno != EAGAIN || !makeRoomForTask())
      return Result;
}

long startTask(const Call &Passed) {
  for (;;)
    if (long Result = Passed.make(); static_cast<int>(Result) != EAGAIN || !makeRoomForTask())
      return Result;
}

template <long (*Start)(const Call &)> long startProgram(const Call &Passed) {
  prepareForNewProgram();
  bool WereOpen = closeOpenFaults();
  long Result = Start(Passed);
  if (WereOpen)
    reopenFaults();
  return Result;
}

long passOn(const Call &Passed) { return Passed.make(); }

long spawnProgram(const Call &Passed) { return startProgram<startTask>(Passed); }

/// libc starts the shell by a posix_spawn of its own, which no stand-in sees.
long runShell(const Call &Passed) { return startProgram<passOn>(Passed); }

long closeLibrary(const Call &Passed) {
  long Result = Passed.make();
  retireUnloadedEdges();
  retireUnloadedTargets();
  return Result;
}

/// The routine is the argument at Index, and its own argument the next.
long startThread(const Call &Passed, size_t Index) {
  Call Changed = Passed;
  ThreadStart Start(Changed.Arguments[Index], Changed.Arguments[Index + 1]);
  long Result = startTask(Changed);
  if (static_cast<int>(Result) != 0)
    Start.cancel();
  return Result;
}

struct StandIn {
  std::string_view Symbol;
  long (*Work)(const Call &);
};

constexpr StandIn StandIns[] = {
    {"syscall", makeNotableSystemCall},
    {"prctl", at<control, 0>},
    {"sigaction", setAction},
    {"signal", setHandler},
    {"bsd_signal", setHandler},
    {"ssignal", setHandler},
    {"sysv_signal", setHandler},
    {"__sysv_signal", setHandler},
    {"sigset", setHandler},
    {"sigaltstack", at<setSignalStack, 0>},
    {"sigprocmask", setMask},
    {"pthread_sigmask", setMask},
    {"sigsuspend", at<waitWithMask, 0>},
    {"ppoll", at<waitWithMask, 3>},
    {"__ppoll_chk", at<waitWithMask, 3>},
    {"epoll_pwait", at<waitWithMask, 4>},
    {"epoll_pwait2", at<waitWithMask, 4>},
    {"pselect", at<waitWithMask, 5>},
    {"tgkill", at<signalThread, 1>},
    {"stat", at<describeFile, 1>},
    {"stat64", at<describeFile, 1>},
    {"fstatat", at<describeFile, 2>},
    {"fstatat64", at<describeFile, 2>},
    {"__xstat64", at<describeFile, 2>},
    {"__fxstatat64", at<describeFile, 3>},
    {"__longjmp_chk", jumpWithCheck},
    {"dlclose", closeLibrary},
    {"fork", forkProcess},
    {"pthread_create", at<startThread, 2>},
    {"thrd_create", at<startThread, 1>},
    {"posix_spawn", spawnProgram},
    {"posix_spawnp", spawnProgram},
    {"system", runShell},
    {"popen", runShell},
    {"closefrom", closeFrom},
    {"close_range", at<closeRange, 0>},
};

/// Those of StandIns, and then those of NativeRoles.
Binding Bindings[std::size(StandIns) + std::size(NativeRoles)] = {};
bool AreRebound;
bool ActionsAreHidden;
bool PthreadSigmaskIsOwn;

template <size_t Index> long wrapper(long A, long B, long C, long D, long E, long F, long G) {
  auto Real = reinterpret_cast<decltype(Call::Real)>(Bindings[Index].Real);
  if constexpr (Index >= std::size(StandIns))
    return playRole(NativeRoles[Index - std::size(StandIns)].Does, {Real, {A, B, C, D, E, F, G}});
  else if constexpr (StandIns[Index].Work == makeNotableSystemCall)
    return makeSystemCall(Real, A, B, C, D, E, F, G);
  else
    return StandIns[Index].Work({Real, {A, B, C, D, E, F, G}});
}

template <size_t Index> Binding bindingAt() {
  if constexpr (Index < std::size(StandIns))
    return {StandIns[Index].Symbol, reinterpret_cast<uintptr_t>(&wrapper<Index>), 0};
  else if constexpr (constexpr NativeRole Entry = NativeRoles[Index - std::size(StandIns)];
                     Entry.HasStandIn)
    return {Entry.Symbol, reinterpret_cast<uintptr_t>(&wrapper<Index>), 0};
  return {};
}

template <size_t... Indices> void fillBindings(std::index_sequence<Indices...> /*All*/) {
  ((Bindings[Indices] = bindingAt<Indices>()), ...);
}

// What the linker's stand-ins pass their calls on to.

long asLibcWould(long Number, long A, long B, long C, long D, long E, long F) {
  constexpr long LastError = 4095;
  long Result = rawSyscall(Number, A, B, C, D, E, F);
  if (Result >= 0 || Result < -LastError)
    return Result;
  errno = static_cast<int>(-Result);
  return -1;
}

template <long Number>
long systemCall(long A, long B, long C, long D, long E, long F, long /*unused*/) {
  return asLibcWould(Number, A, B, C, D, E, F);
}

template <typename Function> Call callOf(Function *Real, long A, long B, long C = 0) {
  return {reinterpret_cast<decltype(Call::Real)>(reinterpret_cast<void (*)()>(Real)), {A, B, C}};
}

/// libc keeps two signals for its threads' own use, which nobody may block.
long setMaskAsLibcWould(long How, long New, long Old, long, long, long, long) {
  constexpr uint64_t LibcsOwn = maskOf(SIGSYS + 1) | maskOf(SIGSYS + 2);
  uint64_t Signals = New != 0 ? *reinterpret_cast<const uint64_t *>(New) & ~LibcsOwn : 0;
  return -rawSyscall(SYS_rt_sigprocmask, How, New != 0 ? reinterpret_cast<long>(&Signals) : 0, Old,
                     sizeof(Signals));
}

sighandler_t setHandlerOnce(int Signal, sighandler_t Handler) {
  struct sigaction New;
  struct sigaction Old;
  New.sa_handler = Handler;
  New.sa_flags = static_cast<int>(SA_RESETHAND | SA_NODEFER);
  sigemptyset(&New.sa_mask);
  return __sigaction(Signal, &New, &Old) == 0 ? Old.sa_handler : SIG_ERR;
}

} // namespace

// The linker binds a static program to these. Being weak and hidden, they give way to the
// program's own, and the shared runtime does not export them.
#define TALLY_LINKED(Symbol, Name, ...)                                                            \
  [[gnu::weak, gnu::visibility("hidden")]] long Name(__VA_ARGS__) asm(Symbol);                     \
  long Name(__VA_ARGS__)

TALLY_LINKED("sigaction", linkedSigaction, long Signal, long New, long Old) {
  return setAction(callOf(__sigaction, Signal, New, Old));
}
TALLY_LINKED("signal", linkedSignal, long Signal, long Handler) {
  return setHandler(callOf(libcSignal, Signal, Handler));
}
TALLY_LINKED("__sysv_signal", linkedSignalOfStandardC, long Signal, long Handler) {
  return setHandler(callOf(setHandlerOnce, Signal, Handler));
}
TALLY_LINKED("sigaltstack", linkedSigaltstack, long New, long Old) {
  return setSignalStack(callOf(systemCall<SYS_sigaltstack>, New, Old), 0);
}
TALLY_LINKED("pthread_sigmask", linkedPthreadSigmask, long How, long New, long Old) {
  store(PthreadSigmaskIsOwn, true);
  return setMask({setMaskAsLibcWould, {How, New, Old}});
}
TALLY_LINKED("sigprocmask", linkedSigprocmask, long How, long New, long Old) {
  long Error = setMask({setMaskAsLibcWould, {How, New, Old}});
  if (Error != 0)
    errno = static_cast<int>(Error);
  return Error != 0 ? -1 : 0;
}
TALLY_LINKED("prctl", linkedPrctl, long A, long B, long C, long D, long E) {
  return control({systemCall<SYS_prctl>, {A, B, C, D, E}}, 0);
}
TALLY_LINKED("syscall", linkedSyscall, long Number, long A, long B, long C, long D, long E,
             long F) {
  return makeSystemCall(asLibcWould, Number, A, B, C, D, E, F);
}

void placeStandIns() {
  ElfObject Libc = firstToDefine("gnu_get_libc_version"sv);
  ActionsAreHidden = !Libc.exists();
  if (!Libc.exists()) {
    // A stand-in from the linker could not reach libc's check.
    if (&checkedJump != nullptr)
      neverCoverSignalStacks();
    linkedPthreadSigmask(SIG_BLOCK, 0, 0);
    if (!load(PthreadSigmaskIsOwn))
      leaveMasksAlone();
    return;
  }
  // A sanitizer or a preloaded library may have looked up libc's function already.
  ElfObject Setter = firstToDefine("sigaction"sv);
  fillBindings(std::make_index_sequence<std::size(Bindings)>());
  Rebinder Work(Bindings, std::size(Bindings));
  for (Binding &Each : Bindings) {
    Each.Real = Each.Wrapper != 0 ? Libc.addressOf(Each.Symbol) : 0;
    if (Each.Real != 0)
      Work.redefine(Libc, Each);
  }
  Work.leaveToProgram(viewOf(TALLY_ABI_NAME(position)));
  Work.leaveToProgram(viewOf(TALLY_ABI_NAME(light_word)));
  Work.rebindAllBut(ElfObject());
  AreRebound = Work.hasSucceeded();
  ActionsAreHidden = AreRebound && Setter.is(Libc);
}

bool rolesHaveStandIns() { return AreRebound && ActionsAreHidden; }
bool signalActionsAreHidden() { return ActionsAreHidden; }

} // namespace tally::rt
