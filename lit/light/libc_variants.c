// The C library runs memcpy and memmove as one function, and without its debug symbols all of its
// variants lack a name. The line of the call says which was meant. pread64 has a second name.
//
// RUN: %tally-cc -O2 --tally-light -D_FILE_OFFSET_BITS=64 %s -o %t && %t
// RUN: %facts --check 'total_cpu("memmove") > 100e6 > 3 * total_cpu("memcpy")' \
// RUN:   --check 'not any(one["symbol"] == "pread" for one in report["functions"])' \
// RUN:   --check 'total_cpu("pread64") > 50e6' > /dev/null

#include "../Inputs/burn.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

static unsigned char Large[1 << 20], Small[8];
static volatile size_t LargeSize = sizeof(Large) - 1, SmallSize = sizeof(Small);

int main(void) {
  FOR_CPU_MS(250) {
    REPEAT(20) {
      memcpy(Small, Large, SmallSize);
      Sink = Small[0];
      memcpy(Small, Large + 8, SmallSize);
      Sink = Small[0];
      memmove(Large + 1, Large, LargeSize);
    }
  }
  int Zeroes = open("/dev/zero", O_RDONLY);
  FOR_CPU_MS(100) { Sink = (int)pread(Zeroes, Large, LargeSize, 0); }
}
