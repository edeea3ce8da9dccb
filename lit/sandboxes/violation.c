// A program that its own filter kills dies of SIGSYS, even if Tally has not seen the filter.
//
// RUN: %run-cc %O %s && grep 'status 159' %t.expected
// RUN: %if x86_64 %{ %run-cc %O -DUNSEEN %s && %facts --check 'report["processes"][0]["signal"] == 31' %}

#include "../Inputs/filters.h"

#include <unistd.h>

int main(void) {
  struct sock_filter Rules[] = {LOAD_NUMBER, ON(getppid, SECCOMP_RET_KILL_THREAD),
                                ANSWER(SECCOMP_RET_ALLOW)};
  prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
#ifdef UNSEEN
  long Number = SYS_seccomp;
  __asm__ volatile("syscall"
                   : "+a"(Number)
                   : "D"(SECCOMP_SET_MODE_FILTER), "S"(0), "d"(PROGRAM_OF(Rules))
                   : "rcx", "r11", "memory");
#else
  prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, PROGRAM_OF(Rules));
#endif
  getppid();
}
