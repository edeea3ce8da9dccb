// libseccomp's filters are noticed. Threads that start in the sandbox are counted, and the report
// says that the calls of a child that is forked there are missing.
//
// REQUIRES: libseccomp
// RUN: %run-cc %O -pthread %s -lseccomp && grep 'status 0' %t.expected
// RUN: %facts --check 'report["partial"]' | FileCheck %s
// RUN: %tally report | grep 'forked children could not'
// CHECK-NOT: inChild
// CHECK: function step calls=300000
// CHECK: threads count=4

#include "../Inputs/subject.h"

#include <pthread.h>
#include <seccomp.h>
#include <sys/wait.h>

KEPT void step(void) { WORK(); }
KEPT void inChild(void) { WORK(); }

static void *work(void *Unused) {
  REPEAT(100000) step();
  return Unused;
}

int main(void) {
  scmp_filter_ctx Filter = seccomp_init(SCMP_ACT_ALLOW);
  int Forbidden[] = {SCMP_SYS(openat), SCMP_SYS(gettid),      SCMP_SYS(getpid),
                     SCMP_SYS(prctl),  SCMP_SYS(sigaltstack), SCMP_SYS(mremap)};
  REPEAT(6) seccomp_rule_add(Filter, SCMP_ACT_KILL_PROCESS, Forbidden[Round], 0);
  if (seccomp_load(Filter) != 0)
    return 1;
  pthread_t Threads[3];
  REPEAT(3) pthread_create(&Threads[Round], NULL, work, NULL);
  REPEAT(3) pthread_join(Threads[Round], NULL);
  if (fork() == 0)
    return inChild(), 0;
  int Status = 1;
  wait(&Status);
  return Status;
}
