// Past 4,096 files, new ones share a row, and the sums stay exact.
//
// RUN: %tally-cc %s -o %t && env TALLY_IO=1 %t
// RUN: %rows io --check 'len(rows) == 4097 and sum(one["bytes_written"] for one in rows) == 5000' \
// RUN:   --check 'row("[other files]")["calls"] == 5000 - 4096' > /dev/null

#define _GNU_SOURCE
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

int main(void) {
  for (int Number = 0; Number < 5000; ++Number) {
    char Name[16];
    snprintf(Name, sizeof(Name), "%d", Number);
    int File = memfd_create(Name, 0);
    if (write(File, "x", 1) != 1 || close(File) != 0)
      return 1;
  }
}
