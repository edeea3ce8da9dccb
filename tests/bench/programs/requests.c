// Prints the nanoseconds that each of a server's steps takes, in its quickest round.

#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

enum { Rounds = 20, Uses = 20000, ManyLocks = 4096 };

static volatile unsigned long Sink;
static pthread_mutex_t Locks[ManyLocks];
static pthread_rwlock_t Shared = PTHREAD_RWLOCK_INITIALIZER;

__attribute__((noinline)) void watched(void) { __asm__ volatile(""); }
__attribute__((noinline)) void inner(void) { __asm__ volatile(""); }
__attribute__((noinline)) void outer(void) {
  inner();
  __asm__ volatile("");
}

__attribute__((noinline)) void dispatch(void) {
  watched();
  __asm__ volatile("");
}

static double now(void) {
  struct timespec Time;
  clock_gettime(CLOCK_MONOTONIC, &Time);
  return ((double)Time.tv_sec * 1e9) + (double)Time.tv_nsec;
}

#define MEASURE(Label, Use)                                                                        \
  do {                                                                                             \
    double Best = 1e9;                                                                             \
    for (int Round = 0; Round < Rounds; ++Round) {                                                 \
      double Began = now();                                                                        \
      for (int I = 0; I < Uses; ++I) {                                                             \
        Use;                                                                                       \
      }                                                                                            \
      double Each = (now() - Began) / Uses;                                                        \
      Best = Each < Best ? Each : Best;                                                            \
    }                                                                                              \
    printf("%s %f\n", Label, Best);                                                                \
  } while (0)

static void *idle(void *Nothing) { return Nothing; }

int main(void) {
  // libc's locks take a short cut until there is a second thread.
  pthread_t Other;
  pthread_create(&Other, NULL, idle, NULL);
  pthread_join(Other, NULL);
  int Null = open("/dev/null", O_WRONLY);
  MEASURE("clock", Sink = __builtin_ia32_rdtsc());
  MEASURE("call", watched());
  MEASURE("parent", outer());
  MEASURE("below", dispatch());
  MEASURE("mutex", pthread_mutex_lock(Locks); pthread_mutex_unlock(Locks));
  MEASURE("mutexes", pthread_mutex_lock(&Locks[I % ManyLocks]);
          pthread_mutex_unlock(&Locks[I % ManyLocks]));
  MEASURE("scattered", pthread_mutex_lock(&Locks[I * 1237 % ManyLocks]);
          pthread_mutex_unlock(&Locks[I * 1237 % ManyLocks]));
  MEASURE("rwlock", pthread_rwlock_rdlock(&Shared); pthread_rwlock_unlock(&Shared));
  MEASURE("write", Sink = (unsigned long)write(Null, "x", 1));
}
