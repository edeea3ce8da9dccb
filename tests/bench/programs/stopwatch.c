// Runs a command, and writes how long it took to the file "seconds". Under a profiler that starts
// it, that leaves out the profiler's own start and end.

#include <stdio.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static double now(void) {
  struct timespec Time;
  clock_gettime(CLOCK_MONOTONIC, &Time);
  return (double)Time.tv_sec + ((double)Time.tv_nsec / 1e9);
}

int main(int Count, char **Arguments) {
  double Start = now();
  if (Count > 1 && fork() == 0) {
    execv(Arguments[1], Arguments + 1);
    _exit(127);
  }
  int Status = 1;
  wait(&Status);
  double Seconds = now() - Start;
  FILE *Result = fopen("seconds", "w");
  return !Result || fprintf(Result, "%f\n", Seconds) < 0 || fclose(Result) != 0 || Status != 0;
}
