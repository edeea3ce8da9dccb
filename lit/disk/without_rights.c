// A server that gives up root or changes its root still has its profile in shared memory, whether it
// had moved before or not, and so do its workers. Each removes its copy as it ends, and a kill loses
// nothing. Other processes of the new user cannot reach the copies.
//
// REQUIRES: live-copies, root
// RUN: %tally-cc -O1 %s -o %t && mkdir %t.jail && export TALLY_ON_DISK=0
// DEFINE: %{copies} = $(grep '^/dev/shm/' %t.out)
// DEFINE: %{check} = %facts --check "calls('leaf') == 3 * 2048" --check "not report['partial']"
// DEFINE: %{gone} = test $(echo %{copies} | wc -w) = 2 && for copy in %{copies}; do test ! -e $copy || exit 1; done
// RUN: %t > %t.out && %{gone} && %{check} | grep -c ended=exit | grep -x 2
// RUN: env LATE=1 %t %t.jail > %t.out && %{gone} && %{check} | grep -c ended=exit | grep -x 2
// RUN: not --crash env KILL=1 %t %t.jail > %t.out
// RUN: for copy in %{copies}; do not setpriv --reuid=2 cat $copy || exit 1; done
// RUN: %{check} | grep -c ended=killed | grep -x 2 && %{gone}
//
// The next server saves them as it starts. The worker's file keeps the hole where the server's
// records were.
// RUN: rm -r $TALLY_OUTPUT && not --crash env KILL=1 %t > %t.out && env TALLY_OUTPUT=%t.other %t
// RUN: %{gone} && %{check} > /dev/null
// RUN: for folder in $TALLY_OUTPUT %t.other; do \
// RUN:   stat -c '%b %B' $folder/unprivileged/profiles/* | (read blocks unit; \
// RUN:   test $((blocks * unit)) -lt $(($(stat -c '%b * %B' $folder/*.tally) * 3 / 4))) || exit 1; done

#include "Inputs/large_profile.h"

#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>

static void finish(void) {
  puts(Mapped);
  fflush(stdout);
  if (getenv("KILL"))
    raise(SIGKILL);
  exit(0);
}

int main(int Count, char **Arguments) {
  enum { SystemUser = 2 };
  findProfile();
  kA();
  if (getenv("LATE") && !awaitMove(Patiently))
    return 1;
  if ((Count > 1 && chroot(Arguments[1]) != 0) || setgid(SystemUser) || setuid(SystemUser) ||
      !awaitMove(Patiently))
    return 2;
  kB();
  if (fork() == 0) {
    kA();
    awaitMove(Patiently);
    finish();
  }
  wait(NULL);
  finish();
}
