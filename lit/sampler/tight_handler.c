// A handler that all but fills its alternate stack is sampled, and nothing is put on top. It holds
// up no other thread's setuid, however it is left, and samples go on after it.
//
// RUN: for link in -pie -static; do \
// RUN:   %tally-cc -O2 --tally-light -pthread $link %s -o %t && \
// RUN:   for how in return restore unseen; do \
// RUN:     timeout -s KILL 60 %t $how && \
// RUN:     %facts --check 'total_cpu("work") > 40e6 and cpu("handle") > 0' > /dev/null || exit 1; \
// RUN:   done || exit 1; \
// RUN: done

#include "../Inputs/burn.h"

#include <pthread.h>
#include <semaphore.h>
#include <setjmp.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { Guard = 1 << 16, Size = 1 << 15, Spare = 1500 };
static char *Bottom;
static const char *How;
static sem_t Asked, Changed;
static sigjmp_buf Inner, Outer;

static void *change_user(void *Unused) {
  while (sem_wait(&Asked) == 0 && setuid(getuid()) == 0)
    sem_post(&Changed);
  return Unused;
}

static void have_user_changed(void) {
  sem_post(&Asked);
  while (sem_wait(&Changed) != 0) {
  }
}

KEPT void work(void) { BURN(80); }

static void handle(int Signal) {
  sigset_t Old;
  sigprocmask(SIG_BLOCK, NULL, &Old);
  sigprocmask(SIG_SETMASK, &Old, NULL);
  if (sigsetjmp(Inner, 1) == 0)
    siglongjmp(Inner, Signal);
  have_user_changed();
  {
    volatile char Filler[(char *)&Old - Bottom - Spare];
    for (long Spin = 0; Spin < 60000000; ++Spin)
      Filler[0] = (char)Spin;
  }
  if (strcmp(How, "return") != 0)
    siglongjmp(Outer, Signal);
}

int main(int Count, char **Arguments) {
  How = Arguments[Count - 1];
  Bottom = (char *)mmap(NULL, Guard + Size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) + Guard;
  mprotect(Bottom, Size, PROT_READ | PROT_WRITE);
  sigaltstack(&(stack_t){Bottom, 0, Size}, NULL);
  sigaction(SIGUSR1, &(struct sigaction){.sa_handler = handle, .sa_flags = SA_ONSTACK}, NULL);
  pthread_t Other;
  pthread_create(&Other, NULL, change_user, NULL);
  if (sigsetjmp(Outer, strcmp(How, "restore") == 0) == 0)
    raise(SIGUSR1);
  have_user_changed();
  work();
}
