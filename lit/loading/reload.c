// One call site reaches plugins that come and go at one address, found through $ORIGIN.
//
// RUN: mkdir -p %t.d/plugins && cd %t.d
// RUN: %tally-cc %O -shared -fPIC -DNAME=first %S/Inputs/plugin.c -o plugins/0.so
// RUN: %tally-cc %O -shared -fPIC -DNAME=other %S/Inputs/plugin.c -o plugins/1.so
// RUN: %tally-cc %O %s -Wl,-rpath,'$ORIGIN/plugins' -o host && ./host
// RUN: %facts | FileCheck %s
// CHECK: function first calls=3000
// CHECK: function other calls=2000
// CHECK: function run calls=5000
// CHECK: path main > run > first calls=3000
// CHECK: path main > run > other calls=2000
// CHECK: site main -> run indirect calls=5000

#include "../Inputs/subject.h"

#include <dlfcn.h>

int main(void) {
  for (int Turn = 0; Turn < 5; ++Turn) {
    void *Plugin = dlopen(Turn % 2 ? "1.so" : "0.so", RTLD_LAZY);
    void (*Run)(int) = (void (*)(int))dlsym(Plugin, "run");
#pragma nounroll
    REPEAT(1000) Run(1);
    dlclose(Plugin);
    Turn += Sink;
  }
}
