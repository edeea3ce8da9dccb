// A daemon that gives up root, or its way to the folder, keeps the calls of the workers that it
// forks or runs later. If it closes the descriptor for that, the report says so.
//
// REQUIRES: root
// RUN: %tally-cc %O %s -o %t && %tally-cc %O -static %s -o %t.static && mkdir %t.jail
// RUN: for command in %t %t.static "%t %t.jail" "RAW=1 %t" "FILES=1 %t" "CLOSES_FROM=1 %t" \
// RUN:   "CLOSES_RANGE=1 %t"; do rm -rf "$TALLY_OUTPUT"; \
// RUN:   env $command 2>&1 | count 0 && %facts --check 'not report["partial"]' | FileCheck %s && \
// RUN:   test $(find "$TALLY_OUTPUT" -type f -perm 600 -size -100k | wc -l) = 6 || exit 1; \
// RUN: done
// CHECK: function work calls=5
// CHECK-COUNT-6: process ended=exit
//
// RUN: env EXECS=1 %t.static 2>&1 | count 0
// RUN: %facts --check 'not report["partial"]' --check 'calls("work") == 5'
// RUN: %tally merge --all --remove -o %t.tally && test ! -e "$TALLY_OUTPUT"
//
// RUN: env CLOSES_EACH=1 %t 2>&1 | grep -c warning | grep -x 1
// RUN: %facts --check 'report["partial"]' && %tally report | grep 'forked children could not'
// RUN: env CLOSES_RANGE=1 EXECS=1 %t.static && %facts --check 'report["partial"]'

#include "../Inputs/subject.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/fsuid.h>
#include <sys/syscall.h>
#include <sys/wait.h>

enum { Nobody = 65534, CloseRange = 436 };

KEPT void work(void) { WORK(); }

static int dropRoot(void) {
  if (getenv("RAW"))
    return syscall(SYS_setregid, Nobody, Nobody) || syscall(SYS_setreuid, Nobody, Nobody);
  if (getenv("FILES"))
    return setfsgid(Nobody) || setfsuid(Nobody);
  return setgid(Nobody) || setuid(Nobody);
}

int main(int Count, char **Arguments) {
  if (getuid() == Nobody)
    return work(), 0;
  int Low = open("/", O_RDONLY);
  if ((Count > 1 && chroot(Arguments[1]) != 0) || dropRoot() != 0)
    return 1;
  if (getenv("CLOSES_FROM"))
    closefrom(3);
  if (getenv("CLOSES_RANGE") && syscall(CloseRange, 3, ~0U, 0) != 0)
    closefrom(3);
  if ((getenv("CLOSES_FROM") || getenv("CLOSES_RANGE")) && close(Low) == 0)
    write(STDOUT_FILENO, "still open\n", 11);
  REPEAT(getenv("CLOSES_EACH") ? 1024 : 0) close(3 + Round);
  REPEAT(5) {
    if (fork() == 0) {
      if (getenv("EXECS"))
        execl("/proc/self/exe", "worker", NULL);
      work(), _exit(0);
    }
    wait(NULL);
  }
}
