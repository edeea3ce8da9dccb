// Under a limit on tasks, the program gets as many processes as it does without Tally.
//
// REQUIRES: root
// RUN: %tally-cc -O2 -static %s -o %t.static && %tally-cc -O2 %s -o %t
// RUN: %t 39 && %t.static 32

#include "../Inputs/subject.h"

#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>

int main(int Count, char **Arguments) {
  // The limit counts a user's tasks, so this takes a user that has none.
  if (setrlimit(RLIMIT_NPROC, &(struct rlimit){40, 40}) != 0 || setuid(100000 + getpid()) != 0)
    return 1;
  int Release[2];
  int Ready[2];
  char Byte = 0;
  pipe(Release), pipe(Ready);
  REPEAT(strtol(Arguments[1], NULL, 10)) {
    pid_t Child = fork();
    if (Child < 0)
      return 2;
    if (Child == 0)
      close(Release[1]), write(Ready[1], &Byte, 1), read(Release[0], &Byte, 1), _exit(0);
    read(Ready[0], &Byte, 1);
  }
  close(Release[1]);
  while (wait(NULL) > 0) {
  }
}
