// Samples are kept through a kill, an exec and a strict sandbox, and none comes afterwards.
//
// RUN: %tally-cc -O2 %s -o %t
// DEFINE: %{check} = %tally report --lines work | grep -F 'BURN(120)' > /dev/null && \
// DEFINE:   %facts --check 'cpu("work") >= 60e6'
// RUN: not --crash %t kill && %{check} | grep 'ended=killed' > /dev/null
// RUN: %t exec && %{check} | grep 'ended=exec' > /dev/null
// RUN: %t sandbox && %{check} > /dev/null

#include "../Inputs/burn.h"

#include <linux/seccomp.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

KEPT void work(void) { BURN(120); }

int main(int Count, char **Arguments) {
  (void)Count;
  work();
  if (strcmp(Arguments[1], "kill") == 0)
    raise(SIGKILL);
  if (strcmp(Arguments[1], "exec") == 0)
    execv("/bin/sh",
          (char *[]){"sh", "-c",
                     "trap 'exit 1' URG; i=0; while [ $i != 20000 ]; do i=$((i+1)); done", NULL});
  prctl(PR_SET_SECCOMP, SECCOMP_MODE_STRICT);
  for (volatile int Spin = 0; Spin < 30000000; Spin = Spin + 1) {
  }
  syscall(SYS_exit, 0);
}
