// Long waits end with no EINTR.
//
// RUN: %run-cc %O %s && grep 'status 0' %t.expected
// RUN: %facts --check 'total("poll") >= 99e6 and total("nanosleep") >= 99e6' > /dev/null

#include "../Inputs/subject.h"

#include <poll.h>
#include <time.h>

int main(void) {
  return poll(NULL, 0, 100) != 0 || nanosleep(&(struct timespec){0, 100000000}, NULL) != 0;
}
