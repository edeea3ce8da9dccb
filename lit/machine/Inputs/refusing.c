// Runs a program as on a kernel without madvise, and maybe a disk that has failed to write a file back.

#include "../../Inputs/filters.h"

#include <unistd.h>

int main(int Count, char **Arguments) {
  struct sock_filter Rules[] = {LOAD_NUMBER, ON(madvise, SECCOMP_RET_ERRNO | EINVAL),
#ifdef OVER_QUOTA
                                ON(sync_file_range, SECCOMP_RET_ERRNO | EDQUOT),
                                ON(fdatasync, SECCOMP_RET_ERRNO | EDQUOT),
#endif
                                ANSWER(SECCOMP_RET_ALLOW)};
  prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
  prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, PROGRAM_OF(Rules));
  return execv(Arguments[1], Arguments + 1);
}
