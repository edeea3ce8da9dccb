// Calls work() three times and prints its arguments, then ends as the first of them says.

#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static volatile int Sink;

__attribute__((noinline)) void work(void) { Sink = Sink + 1; }

__attribute__((noinline)) void linger(void) {
  // The test goes on when this line arrives.
  write(STDOUT_FILENO, "ready\n", 6);
  pause();
}

int main(int Count, char **Arguments) {
  const char *Mode = Count > 1 ? Arguments[1] : "";
  work();
  work();
  work();
  if (strcmp(Mode, "linger") == 0)
    linger();
  for (int Index = 1; Index < Count; ++Index)
    printf("<%s>\n", Arguments[Index]);
  fflush(stdout);
  if (strcmp(Mode, "crash") == 0)
    raise(SIGSEGV);
  if (strcmp(Mode, "fork") == 0) {
    if (fork() == 0)
      work();
    wait(NULL);
  }
  return strcmp(Mode, "fail") == 0 ? 7 : 0;
}
