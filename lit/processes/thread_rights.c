// No thread keeps a right that the program has given up by prctl, which acts on its caller alone.
//
// RUN: %tally-cc %O %s -o %t && %t | FileCheck %s
// RUN: %tally-cc %O -static %s -o %t && %t | FileCheck %s
// CHECK: 2 CapBnd:
// CHECK-NEXT: 2 NoNewPrivs: 1

#include <linux/capability.h>
#include <stdlib.h>
#include <sys/prctl.h>

int main(void) {
  prctl(PR_CAPBSET_DROP, CAP_SYS_ADMIN, 0, 0, 0);
  // NOLINTBEGIN(bugprone-command-processor)
  system("grep -h CapBnd /proc/$PPID/task/*/status | uniq -c");
  prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
  system("grep -h NoNewPrivs /proc/$PPID/task/*/status | uniq -c");
  // NOLINTEND(bugprone-command-processor)
}
