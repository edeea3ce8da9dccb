// Events that cannot be had share one warning that names the cause, and the other metrics work.
//
// RUN: %tally-cc -O2 %s -o %t && %clang -DREFUSER %s -o %t.refuse
// RUN: export TALLY_METRICS=cycles,page-faults,cpu-migrations
// RUN: %t.refuse 2 %t 2>&1 | FileCheck %s -DCAUSE='this machine has no such counter'
// RUN: %t.refuse 1 %t 2>&1 | FileCheck %s -DCAUSE='the kernel or a sandbox forbids'
// RUN: %t.refuse 13 %t 2>&1 | FileCheck %s -DCAUSE='kernel.perf_event_paranoid forbids it'
// RUN: %facts --check 'list(row("touch")["metrics"]) == ["page-faults"]' \
// RUN:   --check 'row("touch")["metrics"]["page-faults"]["self"] >= 100'
//
// CHECK: warning: cannot count cycles, cpu-migrations: [[CAUSE]]
// CHECK-NOT: warning

#ifdef REFUSER

#include <linux/filter.h>
#include <linux/seccomp.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

/// Runs a program for which perf_event_open fails with the given error number.
int main(int Count, char **Arguments) {
  struct sock_filter Steps[] = {
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS, 0),
      BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_perf_event_open, 0, 1),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | strtol(Arguments[1], 0, 10)),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)};
  struct sock_fprog Filter = {sizeof(Steps) / sizeof(Steps[0]), Steps};
  prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
  prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &Filter);
  return execv(Arguments[2], Arguments + 2);
}

#else

#include "Inputs/consume.h"

int main(void) { touch(100); }

#endif
