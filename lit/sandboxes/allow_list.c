// A program that sandboxes itself meets no system call of Tally's, and its calls are all counted.
//
// RUN: %tally-cc %O %s -o %t && %tally-cc %O -static %s -o %t.static
// RUN: for program in %t %t.static; do for how in prctl seccomp strict; do \
// RUN:   env TALLY_PRINT=all $program $how | grep done && \
// RUN:   %facts --check 'not report["partial"]' | FileCheck %s || exit 1; \
// RUN: done; done
// RUN: for setting in TALLY_TIMING=off TALLY_TIMING=exact TALLY_CLOCK=monotonic TALLY_HEAP=1 \
// RUN:   TALLY_METRICS=cpu TALLY_TRACE=1; do \
// RUN:   env $setting %t seccomp | grep done && %facts | FileCheck %s || exit 1; \
// RUN: done
// CHECK: function leaf calls=256
// CHECK: function phase calls=1
// CHECK: process ended=exit
//
// RUN: %t seccomp large && %facts --check 'calls("leaf") == 4096 and not report["partial"]'
// RUN: %t strict && %tally report | FileCheck %s --check-prefix=NOTES
// NOTES: installed a seccomp filter
// NOTES: all times stop there

#include "../Inputs/filters.h"
#include "../Inputs/many_paths.h"

#include <string.h>
#include <tally/tally.h>

KEPT void leaf(void) { WORK(); }

int main(int Count, char **Arguments) {
  struct sock_filter Rules[] = {LOAD_NUMBER, ALLOW(write), ALLOW(exit_group),
                                ANSWER(SECCOMP_RET_KILL_PROCESS)};
  int IsStrict = strcmp(Arguments[1], "strict") == 0;
  prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
  // This attempt fails, and must leave Tally as it was.
  if (prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &(struct sock_fprog){0, Rules}) == 0)
    return 1;
  if (IsStrict               ? prctl(PR_SET_SECCOMP, SECCOMP_MODE_STRICT)
      : *Arguments[1] == 'p' ? prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, PROGRAM_OF(Rules))
                             : syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER,
                                       SECCOMP_FILTER_FLAG_TSYNC, PROGRAM_OF(Rules)))
    return 2;
  TALLY_BEGIN("phase");
  Count > 2 ? level12() : level8();
  TALLY_END("phase");
  write(STDOUT_FILENO, "done\n", 5);
  if (IsStrict)
    syscall(SYS_exit, 0);
}
