// While the watcher reads /proc, the lowest free descriptor stays the program's, and the watcher
// keeps none of the program's open.
//
// RUN: %tally-cc -O2 %s -o %t && %t
// RUN: %memory 'len(first["timeline"]) > 1'

#include <fcntl.h>
#include <time.h>
#include <unistd.h>

int main(void) {
  int Ends[2];
  if (pipe(Ends) != 0)
    return 1;
  int Lowest = dup(Ends[0]);
  while (clock() < CLOCKS_PER_SEC / 5) {
    close(Lowest);
    if (dup(Ends[0]) != Lowest)
      return 2;
  }
  close(Ends[1]);
  fcntl(Ends[0], F_SETFL, O_NONBLOCK);
  char Byte = 0;
  return read(Ends[0], &Byte, 1) != 0;
}
