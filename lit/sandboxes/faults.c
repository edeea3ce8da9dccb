// In a sandbox a truncated profile still costs only itself, and a memory fault is recorded with no
// system call.
//
// RUN: %run-cc %O -DFAULT='*(volatile int *)0 = 0' %s && grep 'status 139' %t.expected
// RUN: %facts --check 'report["processes"][0]["signal"] == 11'
// RUN: %run-cc %O -DFAULT='*PastEnd = 0' %s && grep 'status 135' %t.expected
// RUN: %facts --check 'report["processes"][0]["signal"] == 7'
//
// RUN: %tally-cc %O %s -o %t && cd "$TALLY_OUTPUT"
// RUN: for command in 'truncate -s0' 'truncate -s4096' 'shred -n1'; do \
// RUN:   rm * && %t "$command *.tally" | grep done || exit 1; \
// RUN: done

#include "../Inputs/filters.h"
#include "../Inputs/many_paths.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>

KEPT void leaf(void) { WORK(); }

int main(int Count, char **Arguments) {
  volatile char *PastEnd = mmap(NULL, 1, PROT_WRITE, MAP_SHARED, fileno(tmpfile()), 0);
  prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
#ifdef FAULT
  struct sock_filter Rules[] = {ANSWER(SECCOMP_RET_KILL_PROCESS)};
  prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, PROGRAM_OF(Rules));
  FAULT;
#else
  struct sock_filter Rules[] = {LOAD_NUMBER, ON(ptrace, SECCOMP_RET_KILL_PROCESS),
                                ANSWER(SECCOMP_RET_ALLOW)};
  prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, PROGRAM_OF(Rules));
  system(Arguments[1]); // NOLINT(bugprone-command-processor)
  level12();
  puts("done");
#endif
}
