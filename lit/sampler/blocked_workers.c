// Workers that block signals wholesale are sampled all the same. One that does so by a bare system
// call has its CPU time by function.
//
// RUN: %tally-cc -O2 %s -o %t && %t
// RUN: %facts --check 'cpu("inherits") >= 60e6 and cpu("blocks_most") >= 60e6' \
// RUN:   --check 'total_cpu("blocks_unseen") >= 60e6' > /dev/null
// RUN: %tally report --lines inherits | grep -F 'BURN(100)' > /dev/null
// RUN: %tally report --lines blocks_most | grep -F 'BURN(100)' > /dev/null

#include "../Inputs/burn.h"

#include <pthread.h>
#include <signal.h>
#include <sys/syscall.h>
#include <unistd.h>

KEPT void *inherits(void *Argument) {
  BURN(100);
  return Argument;
}

KEPT void *blocks_most(void *Argument) {
  sigset_t Most;
  sigfillset(&Most);
  sigdelset(&Most, SIGSEGV);
  sigdelset(&Most, SIGTERM);
  pthread_sigmask(SIG_SETMASK, &Most, NULL);
  BURN(100);
  return Argument;
}

KEPT void *blocks_unseen(void *Argument) {
  long All = -1;
  syscall(SYS_rt_sigprocmask, SIG_SETMASK, &All, NULL, sizeof(All));
  BURN(100);
  return Argument;
}

int main(void) {
  sigset_t All;
  sigfillset(&All);
  pthread_t Threads[3];
  pthread_create(&Threads[0], NULL, blocks_most, NULL);
  pthread_create(&Threads[1], NULL, blocks_unseen, NULL);
  pthread_sigmask(SIG_SETMASK, &All, NULL);
  pthread_create(&Threads[2], NULL, inherits, NULL);
  for (int I = 0; I < 3; ++I)
    pthread_join(Threads[I], NULL);
}
