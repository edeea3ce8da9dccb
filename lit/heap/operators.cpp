// Each operator new counts once, over glibc and over jemalloc, which has operators of its own.
//
// RUN: export TALLY_HEAP=1
// RUN: %run-cxx %O -fsized-deallocation %s && %heap-facts | FileCheck %s
// RUN: %if jemalloc %{ %run-cxx %O -fsized-deallocation %s -ljemalloc && %heap-facts | FileCheck %s %}
// RUN: %if jemalloc %{ env LD_PRELOAD=libjemalloc.so.2 %t && %heap-facts | FileCheck %s %}
//
// CHECK-DAG: function objects count=9 bytes=1080 live=40 {{.*}} sizes=64:5,128:2,256:1,512:1

#include <new>

struct Small {
  char Bytes[40];
};
struct alignas(64) Wide {
  char Bytes[64];
};

template <typename Type> [[gnu::always_inline]] inline Type *seen(Type *Block) {
  asm volatile("" : "+r"(Block));
  return Block;
}

extern "C" [[gnu::noinline]] void objects() {
  delete seen(new Small);
  delete[] seen(new Small[2]);
  delete seen(new (std::nothrow) Small);
  delete[] seen(new (std::nothrow) Small[6]);
  delete seen(new Wide);
  delete[] seen(new Wide[2]);
  delete seen(new (std::nothrow) Wide);
  delete[] seen(new (std::nothrow) Wide[6]);
  seen(new Small);
}

int main() { objects(); }
