// Each of many locks keeps its own count, also while a thread's cache of accounts grows.
//
// RUN: %tally-cc -O1 %s -o %t && env TALLY_LOCKS=1 %t
// RUN: %rows locks --check 'sorted(row["acquired"] for row in rows) == list(range(1, 601))' > /dev/null

#include <pthread.h>

enum { Count = 600 };
pthread_mutex_t Locks[Count];

int main(void) {
  for (int First = 0; First < Count; ++First)
    for (int I = First; I < Count; ++I)
      pthread_mutex_lock(&Locks[I]), pthread_mutex_unlock(&Locks[I]);
}
