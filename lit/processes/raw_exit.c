// A program whose only thread ends by a raw system call ends, and with its own status.
//
// RUN: %tally-cc %O %s -o %t && { %t; test $? = 7; }

#include <sys/syscall.h>
#include <unistd.h>

int main(void) { syscall(SYS_exit, 7); }
