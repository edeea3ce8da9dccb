// A probed handler at 10 kHz, on either stack, leaves the interrupted code's counts exact.
//
// DEFINE: %{check} = %facts --check "calls('onAlarm') == calls('inHandler') == $handled" \
// DEFINE:   --check "calls('leaf') == 4096 * $rounds == 2 * calls('level4aLeft')" \
// DEFINE:   --check 'not report["partial"]' > /dev/null
// RUN: %tally-cc %O %s -o %t && export TALLY_MEMORY_LIMIT=512K
// RUN: %t > %t.out && read handled rounds < %t.out && %{check}
// RUN: %t alternate > %t.out && read handled rounds < %t.out && %{check}
// RUN: env TALLY_TIMING=exact %t > %t.out && read handled rounds < %t.out && %{check}

#include "../Inputs/many_paths.h"

#include <signal.h>
#include <stdio.h>
#include <sys/time.h>

static volatile int Handled;

KEPT void leaf(void) { WORK(); }
KEPT void inHandler(void) { Handled = Handled + 1; }
KEPT void onAlarm(int Signal) { inHandler(); }

int main(int Count, char **Arguments) {
  static char Stack[1 << 16];
  sigaltstack(&(stack_t){.ss_sp = Stack, .ss_size = sizeof(Stack)}, NULL);
  struct sigaction Action = {.sa_handler = onAlarm, .sa_flags = Count > 1 ? SA_ONSTACK : 0};
  sigaction(SIGALRM, &Action, NULL);
  setitimer(ITIMER_REAL, &(struct itimerval){{0, 100}, {0, 100}}, NULL);
  int Rounds = 0;
  for (; Handled < 1000; ++Rounds)
    level12();
  signal(SIGALRM, SIG_IGN);
  printf("%d %d\n", Handled, Rounds);
}
