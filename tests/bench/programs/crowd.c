// Starts as many threads as its argument says, which all live at once and call a little.

#include <pthread.h>
#include <stdlib.h>

static pthread_rwlock_t Gate = PTHREAD_RWLOCK_INITIALIZER;
static volatile long Sink;

__attribute__((noinline)) static void work(void) { Sink = 1; }

static void *run(void *Unused) {
  for (int Call = 0; Call < 100; ++Call)
    work();
  pthread_rwlock_rdlock(&Gate);
  pthread_rwlock_unlock(&Gate);
  return Unused;
}

int main(int Count, char **Arguments) {
  enum { Most = 100000 };
  static pthread_t Threads[Most];
  int Wanted = atoi(Arguments[Count - 1]);
  pthread_attr_t Small;
  pthread_attr_init(&Small);
  pthread_attr_setstacksize(&Small, 65536);
  pthread_rwlock_wrlock(&Gate);
  for (int Made = 0; Made < Wanted; ++Made)
    if (Made == Most || pthread_create(&Threads[Made], &Small, run, NULL) != 0)
      return 1;
  pthread_rwlock_unlock(&Gate);
  for (int Made = 0; Made < Wanted; ++Made)
    pthread_join(Threads[Made], NULL);
}
