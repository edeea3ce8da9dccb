// Where shared mappings are refused, as some file systems do, no file is left and the program
// runs on. This launcher makes the kernel refuse them for the command that it is given.
//
// RUN: %clang %s -o %t.refuse && %tally-cc %O %S/Inputs/subject.c -o %t
// RUN: bash %S/Inputs/warns_once.sh 'No such device' 'allows shared mappings' %t.refuse %t
// RUN: ls "$TALLY_OUTPUT" | count 0

#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <stddef.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

int main(int Count, char **Arguments) {
  struct sock_filter Rules[] = {
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
      BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_mmap, 0, 3),
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, args[3])),
      BPF_JUMP(BPF_JMP | BPF_JSET | BPF_K, MAP_SHARED, 0, 1),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | ENODEV),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
  };
  struct sock_fprog Filter = {sizeof(Rules) / sizeof(Rules[0]), Rules};
  prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
  prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &Filter);
  return execv(Arguments[1], Arguments + 1);
}
