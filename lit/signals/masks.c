// A thread, and a program that it starts, find the signal mask that the thread has asked for. A
// parent that waits in vfork can be ended.
//
// RUN: %run-cc %O -pthread %s && grep 'vfork 15' %t.expected
// RUN: %facts --check 'report["processes"][0]["signal"] == 15'
// RUN: %run-cc %O -pthread -static -DIS_STATIC %s

#include <pthread.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static void *show(void *When) {
  sigset_t Now;
  sigprocmask(SIG_BLOCK, NULL, &Now);
  printf("%s %d\n", (char *)When, sigismember(&Now, SIGBUS));
  return NULL;
}

static void change(int How, const sigset_t *Signals, char *When) {
  sigprocmask(How, Signals, NULL);
  show(When);
}

static void startPrograms(void) {
  char *Command[] = {"grep", "SigBlk", "/proc/self/status", NULL};
#ifndef IS_STATIC
  posix_spawnp(&(pid_t){0}, "grep", NULL, NULL, Command, NULL);
  wait(NULL);
  system("exec grep SigBlk /proc/self/status");
  pclose(popen("exec grep SigBlk /proc/self/status", "w"));
#endif
  if (fork() == 0)
    execlp("grep", Command[0], Command[1], Command[2], NULL);
  wait(NULL);
  if (fork() == 0)
    execvp("grep", Command);
  wait(NULL);
  execl("/missing", "missing", NULL);
  show("after a failed exec");
}

static void endDuringVfork(void) {
  int Pipe[2];
  pipe(Pipe);
  pid_t Parent = fork();
  if (Parent == 0) {
    close(Pipe[1]);
    if (vfork() == 0) {
      kill(getppid(), SIGTERM);
      // This ends only after its parent has.
      read(Pipe[0], &(char){0}, 1);
    }
    _exit(0);
  }
  int Status = 0;
  alarm(20);
  waitpid(Parent, &Status, 0);
  close(Pipe[1]);
  printf("vfork %d\n", Status);
}

int main(void) {
  setbuf(stdout, NULL);
  sigset_t None, Faults, All, AllButBus;
  sigemptyset(&None), sigemptyset(&Faults), sigfillset(&All), sigfillset(&AllButBus);
  sigaddset(&Faults, SIGSEGV), sigaddset(&Faults, SIGILL), sigaddset(&Faults, SIGFPE);
  sigdelset(&AllButBus, SIGBUS);

  change(SIG_SETMASK, &Faults, "faults");
  change(SIG_SETMASK, &All, "all");
  pthread_t Thread;
  pthread_create(&Thread, NULL, show, "new thread");
  pthread_join(Thread, NULL);
  startPrograms();
  change(SIG_BLOCK, &Faults, "all, and faults again");
  change(SIG_UNBLOCK, &Faults, "all but faults");
  change(SIG_SETMASK, &None, "none");
  change(SIG_BLOCK, &Faults, "faults added");
  change(SIG_BLOCK, &All, "all added");
  change(SIG_SETMASK, &AllButBus, "all but SIGBUS");
  startPrograms();
  change(SIG_SETMASK, &None, "none");

  endDuringVfork();
  if (vfork() == 0)
    _exit(0);
  raise(SIGTERM);
}
