// The tests name the lines of this file.

#include <cstdio>

namespace deep {
inline void inner() { puts("inner"); }
inline void middle() {
  for (volatile int I = 0; I < 2; I = I + 1)
    inner();
}
} // namespace deep

__attribute__((noinline)) static void hidden() {
  deep::middle();
  putchar('\n');
}

extern "C" int exported() {
  hidden();
  return getchar();
}
