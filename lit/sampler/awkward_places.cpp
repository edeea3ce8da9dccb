// Samples land in malloc, in the loader and in the middle of a throw, on several threads at once.
//
// RUN: %clang -O2 -shared -fPIC -x c - -o %t.so <<< 'int answer(void) { return 42; }'
// RUN: %run-cxx -O2 '-DPLUGIN="%t.so"' %s && grep 'status 0' %t.expected
// DEFINE: %{check} = %facts --check 'all(total_cpu(f) >= 100e6 for f in ["allocate", "reload", "raise_up"])'
// RUN: %{check} > /dev/null
// RUN: %tally run --heap -- %t.plain 2> /dev/null && %{check} > /dev/null

#ifndef PLUGIN
#define PLUGIN ""
#endif

#include "../Inputs/burn.h"

#include <cstdlib>
#include <dlfcn.h>
#include <stdexcept>
#include <thread>

KEPT void allocate() {
  void *volatile Blocks[64] = {};
  FOR_CPU_MS(150)
  for (int I = 0; I < 6400; ++I) {
    std::free(Blocks[I % 64]);
    Blocks[I % 64] = std::malloc(I * 37 % 5000);
  }
}

KEPT void reload() {
  FOR_CPU_MS(150) {
    void *Plugin = dlopen(PLUGIN, RTLD_NOW);
    if (reinterpret_cast<int (*)()>(dlsym(Plugin, "answer"))() != 42)
      std::abort();
    dlclose(Plugin);
  }
}

KEPT void fail(int Depth) {
  std::string Local(100, 'x');
  Depth == 0 ? throw std::runtime_error(Local) : fail(Depth - 1);
}

KEPT void raise_up() {
  FOR_CPU_MS(150) try { fail(10); } catch (const std::exception &) {
  }
}

int main() {
  std::thread First(allocate), Second(reload);
  raise_up();
  First.join();
  Second.join();
}
