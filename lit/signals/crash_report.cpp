// A crash prints its signal, each thread's path and the last events, once, and the process dies of
// that signal: after a stack overflow on any thread, inside malloc, and when nobody reads.
//
// RUN: %tally-cxx -O1 -pthread %s -o %t && ulimit -c 0 && ulimit -s 1024
// RUN: dies() { status=0; %t $1 2> %t.err || status=$?; test $status = $((128 + $2)); }
// RUN: dies null 11 && FileCheck %s --check-prefixes=CHECK,NULL < %t.err
// RUN: dies overflow 11 && FileCheck %s --check-prefixes=CHECK,OVERFLOW < %t.err
// RUN: %facts | grep "process ended=signal"
// RUN: dies large 11 && grep "stack overflow" %t.err
// RUN: dies thread 11 && FileCheck %s --check-prefix=THREAD < %t.err
// RUN: dies small 11 && FileCheck %s --check-prefixes=CHECK,NULL < %t.err
// RUN: dies both 11 && grep "got SIG" %t.err | count 1
// RUN: dies free 6 && FileCheck %s --check-prefix=FREE < %t.err
// RUN: mkfifo %t.pipe && status=0 && { %t pipe 2<> %t.pipe || status=$?; } && test $status = 139
//
// NULL: (pid {{[0-9]+}}) got SIGSEGV (signal 11, Segmentation fault) at address 0x0{{$}}
// OVERFLOW: got SIGSEGV {{.*}}: stack overflow
// CHECK-NEXT: tally: thread 0 "{{.*}}" (tid {{[0-9]+}}) crashed in
// NULL-NEXT: {{^}}  main > app::fail(void*){{$}}
// OVERFLOW-NEXT: {{^}}  main > app::descend(void*)
// CHECK-NEXT: tally: thread 1 "idle" (tid {{[0-9]+}}) was in
// CHECK-NEXT: {{^}}  app::idle(void*)
// CHECK-NEXT: tally: the last 32 of 100 events
// CHECK-NEXT: row 68 of table
// CHECK: row 99 of table
// CHECK-NEXT: tally: the profile is {{.*}}.tally
//
// THREAD: stack overflow
// THREAD-NEXT: thread 3 {{.*}} crashed in
// THREAD-NEXT: app::descend(void*)
// THREAD: thread 0 {{.*}} was in
//
// The allocator's lock is held, so the names cannot be demangled.
// FREE: got SIGABRT
// FREE-NEXT: crashed in
// FREE-NEXT: main > {{.*}}freeTwice{{.*}} > free
// FREE: row 99 of table

#include "../Inputs/subject.h"

#include <csignal>
#include <cstdlib>
#include <fcntl.h>
#include <initializer_list>
#include <pthread.h>
#include <sys/mman.h>
#include <tally/tally.h>
#include <unistd.h>

#ifndef _SC_MINSIGSTKSZ // before glibc 2.34
#define _SC_MINSIGSTKSZ 249
#endif

namespace app {

pthread_barrier_t Both;

[[gnu::noinline]] void *idle(void *Unused) {
  pthread_setname_np(pthread_self(), "idle");
  pthread_barrier_wait(&Both);
  pause();
  return Unused;
}

int *volatile Null;

[[gnu::noinline]] void *fail(void *Barrier) {
  if (Barrier)
    pthread_barrier_wait(&Both);
  *Null = 1;
  return nullptr;
}

[[gnu::noinline]] void *descend(void *Unused) {
  volatile unsigned char Frame[200] = {};
  if (Sink == 0)
    descend(Unused);
  Sink = Frame[0];
  return Unused;
}

[[gnu::noinline]] void fillLargeFrame() {
  volatile unsigned char Frame[3 << 20];
  Frame[1 << 20] = 1;
  Sink = Frame[Sink];
}

[[gnu::noinline]] void *endAtOnce(void *Unused) { return getpid() == 0 ? &Both : Unused; }

[[gnu::noinline]] void freeTwice() {
  void *volatile Block = malloc(5000);
  void *volatile Next = malloc(5000);
  free(Block);
  free(Block); // NOLINT(clang-analyzer-unix.Malloc)
  free(Next);
}

} // namespace app

/// The program sees no signal stack but its own, which here has room for little else.
KEPT void useSmallSignalStack() {
  size_t Size = sysconf(_SC_MINSIGSTKSZ) + 8192;
  char *Guard = static_cast<char *>(
      mmap(nullptr, 4096 + Size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
  mprotect(Guard, 4096, PROT_NONE);
  stack_t New = {Guard + 4096, 0, Size};
  stack_t Old;
  sigaltstack(&New, &Old);
  sigaltstack(nullptr, &New);
  if (Old.ss_flags != SS_DISABLE || New.ss_sp != Guard + 4096)
    exit(1);
}

KEPT void fillStandardError() {
  fcntl(STDERR_FILENO, F_SETFL, O_NONBLOCK);
  while (write(STDERR_FILENO, "12345678", 8) > 0)
    WORK();
  fcntl(STDERR_FILENO, F_SETFL, 0);
}

int main(int Count, char **Arguments) {
  char How = Arguments[1][0];
  pthread_t Thread;
  pthread_barrier_init(&app::Both, nullptr, 2);
  pthread_create(&Thread, nullptr, app::idle, nullptr);
  pthread_barrier_wait(&app::Both);
  REPEAT(100) TALLY_LOG("row %ld of %s", Round, "table");
  if (How == 'o')
    app::descend(nullptr);
  if (How == 'l')
    app::fillLargeFrame();
  // The second gets the signal stack that the first had.
  for (auto *Start : {app::endAtOnce, app::descend})
    if (How == 't' && pthread_create(&Thread, nullptr, Start, nullptr) == 0)
      pthread_join(Thread, nullptr);
  if (How == 's')
    useSmallSignalStack();
  if (How == 'b')
    pthread_create(&Thread, nullptr, app::fail, &app::Both);
  if (How == 'f')
    app::freeTwice();
  if (How == 'p')
    fillStandardError();
  app::fail(How == 'b' ? &app::Both : nullptr);
  WORK();
}
