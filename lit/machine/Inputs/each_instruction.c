// Usage: PROGRAM STEP [lose]
//
// A first child is traced to list the instructions that work() runs, the runtime's too. Then one
// child for each STEP-th of them is stopped there. It gets a signal, or else loses its profile.

#include "../../Inputs/subject.h"

#include <glob.h>
#include <pthread.h>
#include <signal.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ptrace.h>
#include <sys/user.h>
#include <sys/wait.h>
#include <tally/tally.h>
#include <unistd.h>

KEPT void leaf(void) { WORK(); }
KEPT void other(void) { WORK(); }
static void (*volatile Targets[])(void) = {leaf, other};
static int compare(const void *A, const void *B) { return *(const int *)A - *(const int *)B; }

KEPT void inHandler(void) { WORK(); }
static void onSignal(int Signal) { inHandler(), Targets[1](), WORK(); }

KEPT void descend(int Depth) {
  if (Depth > 0)
    descend(Depth - 1);
  Targets[Depth % 2]();
}

KEPT void beginForCaller(void) { TALLY_BEGIN("carried"); }
KEPT void useRegions(void) {
  TALLY_BEGIN("outer");
  beginForCaller();
  TALLY_END("carried");
  TALLY_END("outer");
}

KEPT void work(void) {
  static pthread_mutex_t Lock = PTHREAD_MUTEX_INITIALIZER;
  int Numbers[] = {3, 1, 2};
  descend(3);
  qsort(Numbers, 3, sizeof(int), compare);
  void *volatile Block = malloc(64);
  pthread_mutex_lock(&Lock);
  pthread_mutex_unlock(&Lock);
  free(Block);
  useRegions();
}

/// Returns the next signal that is the tracer's business, or 0 if the child has ended.
static int resume(pid_t Child, int How) {
  for (int Status = 0;;) {
    ptrace(How, Child, 0, 0);
    if (waitpid(Child, &Status, 0) < 0 || !WIFSTOPPED(Status))
      return 0;
    if (WSTOPSIG(Status) == SIGTRAP || WSTOPSIG(Status) == SIGUSR1)
      return WSTOPSIG(Status);
  }
}

static pid_t startChild(void) {
  pid_t Child = fork();
  if (Child == 0) {
    ptrace(PTRACE_TRACEME, 0, 0, 0);
    alarm(20);
    raise(SIGUSR1);
    REPEAT(2) work();
    raise(SIGUSR1);
    work();
    _exit(0);
  }
  int Status = 0;
  waitpid(Child, &Status, 0);
  if (WSTOPSIG(Status) != SIGUSR1)
    resume(Child, PTRACE_CONT);
  return Child;
}

static void applyToProfile(pid_t Child, int (*Action)(const char *)) {
  char Pattern[64];
  glob_t Found;
  snprintf(Pattern, sizeof(Pattern), "*.%d.tally", Child);
  if (glob(Pattern, 0, NULL, &Found) != 0 || Action(Found.gl_pathv[0]) != 0)
    exit(1);
  globfree(&Found);
}

static int empty(const char *Path) { return truncate(Path, 0); }

enum { ProgramCounter = offsetof(struct user_regs_struct, rip), MostPlaces = 1 << 16 };
static long Places[MostPlaces];

static int listPlaces(void) {
  int Count = 0;
  pid_t Child = startChild();
  while (resume(Child, PTRACE_SINGLESTEP) == SIGTRAP && Count < MostPlaces) {
    int Known = 0;
    Places[Count] = ptrace(PTRACE_PEEKUSER, Child, ProgramCounter, 0);
    while (Places[Known] != Places[Count])
      ++Known;
    Count += Known == Count;
  }
  kill(Child, SIGKILL);
  waitpid(Child, NULL, 0);
  applyToProfile(Child, unlink);
  return Count;
}

/// Another signal comes on top of each bus error, and its handler has probes too.
static int finish(pid_t Child) {
  int Status = 0;
  for (long Signal = 0;; Signal = WSTOPSIG(Status)) {
    if (Signal == SIGBUS)
      kill(Child, SIGUSR2);
    ptrace(PTRACE_CONT, Child, 0, Signal);
    if (waitpid(Child, &Status, 0) < 0 || !WIFSTOPPED(Status))
      return Status;
  }
}

/// Returns whether the child came to the place. One that depends on the clock may not.
static int disturbAt(long Place, int LosesProfile) {
  enum { Breakpoint = 0xcc };
  pid_t Child = startChild();
  long Code = ptrace(PTRACE_PEEKTEXT, Child, Place, 0);
  ptrace(PTRACE_POKETEXT, Child, Place, (Code & ~0xffL) | Breakpoint);
  int HasCome = resume(Child, PTRACE_CONT) == SIGTRAP;
  ptrace(PTRACE_POKETEXT, Child, Place, Code);
  if (HasCome)
    ptrace(PTRACE_POKEUSER, Child, ProgramCounter, Place);
  if (LosesProfile)
    applyToProfile(Child, empty);
  else if (HasCome)
    kill(Child, SIGUSR2);
  int Status = finish(Child);
  if (Status != 0)
    printf("died at %lx with status %d\n", Place, Status);
  if (LosesProfile || !HasCome)
    applyToProfile(Child, unlink);
  return HasCome;
}

int main(int Count, char **Arguments) {
  signal(SIGUSR1, SIG_IGN);
  signal(SIGUSR2, onSignal);
  signal(SIGBUS, _exit);
  int Stops = 0;
  for (int Left = listPlaces(); Left > 0; Left -= atoi(Arguments[1]))
    Stops += disturbAt(Places[Left - 1], Count > 2);
  printf("stopped at %d places\n", Stops);
}
