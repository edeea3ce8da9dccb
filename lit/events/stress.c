// Threads log flat out while their signal handlers log too, at times more than a whole ring in the
// middle of an event. No reader sees a torn or repeated event, during the run or after a kill.
// For a long run, raise the numbers of runs and of reads.
//
// RUN: %tally-cc -O2 -pthread %s -o %t
// RUN: %python %S/Inputs/stress.py %tally %t --seed 1 --runs 4 --reads 3

#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <tally/tally.h>
#include <unistd.h>

enum { Writers = 6, LongestText = 200 };

static unsigned long Burst;
static char Letters[26][LongestText];
static __thread unsigned long Logged[2];

/// Each part follows from the number, so a mix of two events shows.
static void logOne(int Source) {
  unsigned long Number = Logged[Source]++;
  if (Number % 3 != 0)
    TALLY_LOG("%d %lu %lu", Source, Number, Number * 7);
  else
    TALLY_LOG("%d %lu %.*s %lu", Source, Number, (int)(Number % LongestText), Letters[Number % 26],
              Number * 7);
}

static void onSignal(int Signal) {
  for (unsigned long Left = Burst; Left != 0; --Left)
    logOne(1);
}

static void *logForEver(void *Started) {
  logOne(0);
  pthread_barrier_wait(Started);
  for (;;) {
    logOne(0);
    // Leaves the readers some time on a busy machine.
    if (Logged[0] % 20000 == 0)
      usleep(5000);
  }
}

int main(int Count, char **Arguments) {
  Burst = strtoul(Arguments[1], NULL, 10);
  for (int I = 0; I < 26; ++I)
    memset(Letters[I], 'a' + I, LongestText);
  signal(SIGUSR1, onSignal);
  pthread_barrier_t Started;
  pthread_barrier_init(&Started, NULL, Writers + 1);
  pthread_t Threads[Writers];
  for (int I = 0; I < Writers; ++I)
    pthread_create(&Threads[I], NULL, logForEver, &Started);
  pthread_barrier_wait(&Started);
  close(STDOUT_FILENO);
  for (pid_t Parent = getppid(); getppid() == Parent; usleep(200))
    pthread_kill(Threads[rand() % Writers], SIGUSR1);
  _exit(0);
}
