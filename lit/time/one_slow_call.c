// A hot, short function stops being timed and says so, but its one slow call is still seen.
//
// RUN: %tally-cc %O %s -o %t && %t
// RUN: %facts --check 'total("mostlyQuick") >= 100e6 and self("mostlyQuick") >= 50e6' \
// RUN:   --check 'row("mostlyQuick")["longest_ns"] is None' | FileCheck %s -DMARK=1
// RUN: env TALLY_TIMING=exact %t
// RUN: %facts --check 'self("mostlyQuick") >= 100e6 and self("usleep") >= 50e6' \
// RUN:   --check 'row("mostlyQuick")["longest_ns"] >= 150e6' | FileCheck %s -DMARK=0
// CHECK: function mostlyQuick calls=1000000 child_calls=1 native=0 estimated=[[MARK]]

#include "../Inputs/subject.h"

#include <sys/syscall.h>
#include <time.h>

KEPT void mostlyQuick(long Number) {
  if (Number != 700000)
    return;
  // A pause with no call in it, which only a sample can see.
  const struct timespec Pause = {0, 100000000};
#ifdef __aarch64__
  __asm__ volatile("mov x0, %0\nmov x1, #0\nmov x8, %1\nsvc #0"
                   :
                   : "r"(&Pause), "i"(SYS_nanosleep)
                   : "x0", "x1", "x8", "memory");
#else
  long Result = SYS_nanosleep;
  __asm__ volatile("syscall" : "+a"(Result) : "D"(&Pause), "S"(0L) : "rcx", "r11", "memory");
#endif
  SLEEP_MS(50);
}

int main(void) {
  REPEAT(1000000) { mostlyQuick(Round); }
}
