// A million calls that a signal could end early: none fails, and none moves less than it was asked.
//
// RUN: %tally-cc -O2 %s -o %t && %t
// RUN: %facts --check 'calls("ppoll") == 1000000 and total_cpu("ppoll") > 0' > /dev/null

#define _GNU_SOURCE
#include "../Inputs/burn.h"

#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sys/epoll.h>
#include <sys/prctl.h>
#include <unistd.h>

static char Room[1 << 20];

int main(void) {
  // An event loop blocks all signals, and lets them in only while it waits.
  sigset_t All, None;
  sigfillset(&All);
  sigemptyset(&None);
  sigprocmask(SIG_SETMASK, &All, NULL);
  prctl(PR_SET_TIMERSLACK, 1);
  int Poller = epoll_create1(0), Zeroes = open("/dev/zero", O_RDONLY);
  struct epoll_event Event;
  for (int I = 0; I < 1000000; ++I) {
    if (ppoll(NULL, 0, &(struct timespec){0, I % 5000 == 0 ? 20000 : 0}, &None) != 0)
      return 1;
    if (I % 1000 == 0 && read(Zeroes, Room, sizeof(Room)) != sizeof(Room))
      return 2;
    if (I % 20000 == 0 && (epoll_pwait(Poller, &Event, 1, 1, &None) != 0 || usleep(10) != 0))
      return 3;
  }
}
