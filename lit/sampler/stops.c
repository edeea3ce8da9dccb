// A stop is recorded, and is charged to no function: neither to a hot one nor to a timed one.
//
// RUN: %tally-cc -O2 %s -o %t
// DEFINE: %{check} = %facts --check 'report["processes"][0]["stopped_ns"] >= 300e6' \
// DEFINE:   --check 'self("[stalled]") >= 300e6'
// RUN: %t 100 && %{check} --check 'row("step")["estimated"]' > /dev/null
// RUN: %t 100000 && %{check} > /dev/null

#include "../Inputs/burn.h"

#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

KEPT void step(int Spins) {
  for (volatile int Spin = 0; Spin < Spins; Spin = Spin + 1) {
  }
}

KEPT void work(int Spins) {
  FOR_CPU_MS(60)
  for (int Done = 0; Done < 200000; Done += Spins)
    step(Spins);
}

int main(int Count, char **Arguments) {
  (void)Count;
  int Spins = atoi(Arguments[1]), Ends[2];
  char Byte = 0;
  pid_t Parent = getpid();
  pipe(Ends);
  if (fork() == 0) {
    read(Ends[0], &Byte, 1);
    usleep(10000);
    kill(Parent, SIGSTOP);
    usleep(400000);
    kill(Parent, SIGCONT);
    execl("/bin/true", "true", NULL);
  }
  work(Spins);
  write(Ends[1], &Byte, 1);
  work(Spins);
  work(Spins);
}
