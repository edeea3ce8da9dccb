// `tally prune` removes the oldest profiles with their snapshots. It spares a running process, merged
// files, links and files that are not Tally's, and does nothing without a bound.
//
// RUN: %tally-cc %s -o %t && mkdir %t.d && cd %t.d && export TALLY_OUTPUT=out
// RUN: for days in 9 5 1; do touch -d "$days days ago" out/*.$(%t).*; done
// RUN: %tally merge --all -o out/merged.tally && echo precious > out/notes.tally
// RUN: ln -s $(basename $(ls -t out/*.*.tally | head -1)) out/link.tally
// RUN: touch -d '20 days ago' out/{merged,notes}.tally
// RUN: ls out | count 9
//
// RUN: not %tally prune 2>&1 | grep 'give --max-size, --max-age or both'
// RUN: not %tally prune --max-size 100 2>&1 | grep 'give a size with its unit'
// RUN: %tally prune --dry-run --max-age 3d | FileCheck %s --check-prefix=DRY && ls out | count 9
// RUN: %tally prune --max-age ' 7D' | grep 'Removed 1 profile ' && ls out | count 7
// RUN: %tally prune --max-size 1G out | grep 'Removed 0 profiles'
// RUN: %tally prune --max-size $(cat $(ls -t out/*.*.tally | head -1) | wc -c | awk '{print $1 * 1.9}')B \
// RUN:   | grep 'Removed 1 profile '
// RUN: %t %tally prune --max-size 0 2>&1 | FileCheck %s --check-prefix=LIVE
// RUN: ls out/{merged,notes}.tally && test -L out/link.tally && ls out | count 5
//
// DRY-COUNT-4: out/
// DRY-NEXT: Would remove 2 profiles
// LIVE: Removed 1 profile
// LIVE: spared the files of 1 process that may still be running

#include <spawn.h>
#include <stdio.h>
#include <sys/wait.h>
#include <tally/tally.h>
#include <unistd.h>

extern char **environ;

int main(int Count, char **Arguments) {
  tally_snapshot("start");
  pid_t Child;
  if (Count > 1 && posix_spawn(&Child, Arguments[1], NULL, NULL, Arguments + 1, environ) == 0)
    wait(NULL);
  printf("%d\n", getpid());
}
