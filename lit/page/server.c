// The page of a server leads from its findings to the hot line and the lock, and shows latencies and
// I/O. The page of a comparison colours what changed.
//
// REQUIRES: browser
// RUN: cp %s %t.too_long_for_a_phone.c
// RUN: %tally-cc -O1 -g -pthread -I%S %t.too_long_for_a_phone.c -o %t
// RUN: env TALLY_OUTPUT="$TALLY_OUTPUT/old" %tally run --repeat 2 -- %t > /dev/null 2>&1
// RUN: env TALLY_LOCKS=1 TALLY_IO=1 TALLY_LATENCY=serve %t more
// RUN: %browse/server.py %tally "$TALLY_OUTPUT"

#include "../Inputs/burn.h"

#include <fcntl.h>
#include <pthread.h>
#include <unistd.h>

pthread_mutex_t Table = PTHREAD_MUTEX_INITIALIZER;

static inline void mix(void) {
  // clang-format off
  for (unsigned I = 0; I < 1000000; ++I) Sink = Sink + (I < 7); /* </script> */
  // clang-format on
}

KEPT void *lookUp(void *Unused) {
  pthread_mutex_lock(&Table);
  pthread_mutex_unlock(&Table);
  return Unused;
}

KEPT void rebuild(void) {
  pthread_t Other;
  pthread_mutex_lock(&Table);
  pthread_create(&Other, NULL, lookUp, NULL);
  FOR_CPU_MS(330) { mix(); }
  pthread_mutex_unlock(&Table);
  pthread_join(Other, NULL);
}

KEPT void reply(int File) { Sink = write(File, "12345", 5); }

KEPT void serve(int File, int IsSlow) {
  if (IsSlow)
    rebuild();
  reply(File);
  WORK();
}

int main(int Count, char **Arguments) {
  int File = open("/dev/null", O_WRONLY);
  REPEAT(Count > 1 ? 100 : 50) { serve(File, Count > 1 && Round == 7); }
  return !Arguments;
}
