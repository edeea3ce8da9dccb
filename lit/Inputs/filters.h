// Pieces of seccomp filters.

#ifndef TALLY_LIT_FILTERS_H
#define TALLY_LIT_FILTERS_H

#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

#define LOAD_NUMBER BPF_STMT(BPF_LD | BPF_W | BPF_ABS, 0)
#define ANSWER(Action) BPF_STMT(BPF_RET | BPF_K, (Action))
#define ON(Name, Action) BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_##Name, 0, 1), ANSWER(Action)
#define ALLOW(Name) ON(Name, SECCOMP_RET_ALLOW)
#define PROGRAM_OF(Rules) (&(struct sock_fprog){sizeof(Rules) / sizeof(*(Rules)), (Rules)})

#endif
