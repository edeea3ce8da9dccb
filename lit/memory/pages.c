// Each kind of resident page is told from the others, and together they are the RSS.
//
// RUN: %tally-cc -O2 %s -o %t -pthread && env TALLY_PRINT=memory %t %t.data 2> %t.printed
// RUN: %memory 'about(pages["heap"], 6 + 4)' 'about(pages["anonymous"], 20)' \
// RUN:   'about(pages["stacks"], 3)' 'about(pages["data"], 12)' 'about(pages["shared"], 8)' \
// RUN:   'about(pages["mapped_files"], 5)' 'pages["code"] > 0' '0 < pages["tally"] < MIB' \
// RUN:   'pages["unsorted"] == 0' 'peak_rss_bytes > rss_bytes + 20 * MIB' 'minor_faults > 1000' \
// RUN:   'about(allocator["in_use_bytes"], 6 + 4)' 'len(first["tool_threads"]) == 2' \
// RUN:   'all(row["parts"]["tree_nodes"] > 0 for row in first["tool_threads"])'
// RUN: %tally report --memory | FileCheck %s
// RUN: %tally report --memory --format csv | FileCheck %s --check-prefix=CSV
// RUN: FileCheck %s --check-prefix=PRINTED < %t.printed
//
// CHECK:     Memory of process
// CHECK:     Headroom:
// CHECK:     8.00 MiB {{.*}}% shared memory
// CHECK:     MiB RSS
// CHECK:     0 B 5.00 MiB pages.c{{.*}}.data
// CHECK:     thread 1 {{.*}} tree_nodes
//
// CSV:       pid,table,name,place,value
// CSV:       {{[0-9]+}},pages,shared,,8388608
// CSV:       {{^}},objects,Table,{{.*}},12582912
//
// PRINTED:   {{[0-9]}} thread 1: tree_nodes {{[0-9,]+}}; site_slots
// PRINTED:   tally: resident memory
// PRINTED:   8,388,608 {{.*}}% shared
// PRINTED:   100% RSS
// PRINTED:   in use, by the allocator's count
// PRINTED:   5,242,880 pages.c{{.*}}.data

#include "Inputs/touch.h"

#include <fcntl.h>
#include <pthread.h>
#include <stdlib.h>
#include <tally/tally.h>

char Table[12 * MIB];

static void allocate(size_t Size) {
  for (size_t Done = 0; Done < Size; Done += MIB / 16)
    touch(malloc(MIB / 16), MIB / 16);
}

static void *work(void *Started) {
  char Frame[3 * MIB];
  touch(Frame, sizeof(Frame));
  allocate(4 * MIB);
  pthread_barrier_wait(Started);
  pause();
  return NULL;
}

int main(int Count, char **Arguments) {
  int File = open(Arguments[Count - 1], O_RDWR | O_CREAT, 0600);
  if (ftruncate(File, 5 * MIB) != 0)
    return 1;
  touch(Table, sizeof(Table));
  allocate(6 * MIB);
  mapAndTouch(20 * MIB, MAP_PRIVATE | MAP_ANONYMOUS, -1);
  mapAndTouch(8 * MIB, MAP_SHARED | MAP_ANONYMOUS, -1);
  mapAndTouch(5 * MIB, MAP_SHARED, File);

  static pthread_barrier_t Started;
  pthread_barrier_init(&Started, NULL, 2);
  pthread_t Worker;
  pthread_create(&Worker, NULL, work, &Started);
  pthread_barrier_wait(&Started);
  munmap(mapAndTouch(30 * MIB, MAP_PRIVATE | MAP_ANONYMOUS, -1), 30 * MIB);
  tally_sample_memory();
}
