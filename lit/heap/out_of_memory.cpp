// A failed allocation is told at once and kept in the file, and still reaches the program.
//
// RUN: ulimit -c 0 && %tally-cxx %O -fno-builtin %s -o %t
// RUN: env TALLY_HEAP=1 %t recover 2>&1 | FileCheck %s --check-prefixes=TOLD,RECOVERS
// RUN: %heap-facts | FileCheck %s --check-prefix=FACTS
// RUN: env TALLY_HEAP=1 not --crash %t throw 2>&1 | FileCheck %s --check-prefixes=TOLD,THROWS
// RUN: %tally report --memory | FileCheck %s --check-prefixes=FAILED,HOLDERS
// RUN: %if jemalloc %{ not --crash env TALLY_HEAP=1 LD_PRELOAD=libjemalloc.so.2 %t throw 2>&1 \
// RUN:   | FileCheck %s --check-prefixes=TOLD,THROWS %}
// RUN: not --crash sh -c 'ulimit -v 40000; TALLY_HEAP=1 exec %t fill'
// RUN: %tally report --memory | FileCheck %s --check-prefix=FILLED
// RUN: env TALLY_HEAP=1 not --crash %t kill
// RUN: %tally report --memory | FileCheck %s --check-prefix=HOLDERS
// RUN: not --crash %t throw 2>&1 | FileCheck %s --check-prefix=UNACCOUNTED
// RUN: %tally report --memory | FileCheck %s --check-prefix=UNCAUGHT
//
// TOLD: tally: out of memory in {{.*}} (pid {{[0-9]+}}): cannot allocate 1,125,899,906,842,624 bytes
// TOLD-NEXT: tally: call path: main > ask
// TOLD: tally: resident memory
// TOLD: live bytes
// TOLD-NEXT: 3,000,000 3,000,000 1 3,000,000 main > hold
// TOLD-NEXT: 200 main > store::Shelf<>::Shelf{{$}}
// TOLD-NEXT: 100 main > store::Shelf<>::Shelf > store::Shelf<>::Shelf::{lambda:{{[0-9]+}}}{{$}}
// TOLD-NOT: out of memory
// RECOVERS: null=1 enomem=1
// THROWS: terminate called after throwing an instance of 'std::bad_alloc'
// THROWS-NOT: out of memory
// FACTS-DAG: function hold count=1 bytes=3000000 live=3000000
// FACTS-DAG: heap {{.*}} failed=2
//
// FAILED: Out of memory: process {{[0-9]+}} had {{.*}} 1,125,899,906,842,624 bytes, in main > ask
// FILLED: had 1 failed allocation, the last of 100 bytes, in main > ask
// HOLDERS: at peak at end allocations asked for call path
// HOLDERS-NEXT: 2.86 MiB 2.86 MiB 1 2.86 MiB main > hold
//
// UNACCOUNTED: tally: out of memory in {{.*}}: uncaught std::bad_alloc
// UNACCOUNTED-NEXT: tally: call path: main > ask
// UNCAUGHT: had an uncaught std::bad_alloc in main > ask

#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>

constexpr size_t TooMuch = size_t{1} << 50;
void *volatile Held;

extern "C" [[gnu::noinline]] void hold() { Held = malloc(3000000); }

extern "C" [[gnu::noinline]] void ask(char How) {
  if (How == 'k')
    raise(SIGKILL);
  while (How == 'f')
    Held = new char[100];
  if (How == 't')
    Held = new char[TooMuch];
  bool IsNull = !realloc(Held, TooMuch);
  bool HasErrno = errno == ENOMEM;
  fprintf(stderr, "null=%d enomem=%d\n", IsNull && !malloc(TooMuch), HasErrno);
}

namespace store {
template <typename Item, size_t Size> struct Shelf {
  [[gnu::noinline]] Shelf() {
    Held = malloc(Size);
    [](const Item *) __attribute__((noinline)) { Held = malloc(Size / 2); }(nullptr);
  }
};
} // namespace store

int main(int, char **Arguments) {
  store::Shelf<store::Shelf<char, 1>, 200> Kept;
  hold();
  ask(Arguments[1][0]);
}
