// On a kernel without close_range, the watcher still samples memory, and keeps none of the
// program's descriptors open.
//
// REQUIRES: namespaces
// RUN: %clang -DLAUNCHER %s -o %t.old && %tally-cc %s -o %t
// RUN: %t.old %t
// RUN: %memory 'max(point["rss_bytes"] for point in first["timeline"]) > 30 * MIB'

#ifdef LAUNCHER
#include "../Inputs/filters.h"

#include <unistd.h>

#define SYS_close_range_of_5_9 436

int main(int Count, char **Arguments) {
  struct sock_filter Rules[] = {LOAD_NUMBER, ON(close_range_of_5_9, SECCOMP_RET_ERRNO | ENOSYS),
                                ANSWER(SECCOMP_RET_ALLOW)};
  int Ends[2];
  if (pipe(Ends) != 0 || dup2(Ends[0], 100) < 0 || dup2(Ends[1], 101) < 0 || close(Ends[1]) != 0)
    return 1;
  prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
  prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, PROGRAM_OF(Rules));
  return execv(Arguments[1], Arguments + 1);
}
#else
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

int main(void) {
  const size_t Size = 40 << 20;
  char *Block = mmap(NULL, Size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  memset(Block, 1, Size);
  usleep(700000);
  munmap(Block, Size);
  // The pipe ends only if nobody else has its other end.
  alarm(60);
  close(101);
  char Byte;
  return (int)read(100, &Byte, 1);
}
#endif
