// While the program's crash handler runs, Tally has no thread and no timer that could meet memory
// which the handler has taken for itself. They come back if the program gets over the crash.
//
// RUN: %tally-cc %O %s -o %t && { %t || echo "status $?"; } 2>/dev/null | FileCheck %s
// RUN: %facts --check 'report["processes"][0]["signal"] == 11'
// CHECK: handler: 1 threads, stack unused
// CHECK-NEXT: returned: 2 threads
// CHECK-NEXT: handler: 1 threads, stack unused
// CHECK-NEXT: jumped: 2 threads
// CHECK-NEXT: handler: 1 threads, stack unused
// CHECK-NEXT: status 139

#include <fcntl.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

static sigjmp_buf Back;
static int Crashes;

/// stat() would leave the watcher out.
static int countThreads(void) {
  struct stat Tasks;
  fstat(open("/proc/self/task", O_RDONLY), &Tasks);
  return (int)Tasks.st_nlink - 2;
}

static void onCrash(int Signal, siginfo_t *Info, void *Context) {
  // A sample would leave its frame at the top of the stack that Tally has lent the thread.
  static const char Zeroes[1024];
  stack_t Lent = ((ucontext_t *)Context)->uc_stack;
  char *Top = (char *)Lent.ss_sp + Lent.ss_size - sizeof(Zeroes);
  memset(Top, 0, sizeof(Zeroes));
  for (clock_t Began = clock(); clock() - Began < CLOCKS_PER_SEC / 40;) {
  }
  printf("handler: %d threads, stack %s\n", countThreads(),
         memcmp(Top, Zeroes, sizeof(Zeroes)) ? "used" : "unused");
  if (++Crashes == 2)
    siglongjmp(Back, 1);
  if (Crashes == 3)
    raise(Signal);
}

static void crash(int Signal) {
  sigaction(Signal,
            &(struct sigaction){.sa_sigaction = onCrash, .sa_flags = SA_RESETHAND | SA_SIGINFO},
            NULL);
  raise(Signal);
}

int main(void) {
  setbuf(stdout, NULL);
  setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
  crash(SIGFPE);
  printf("returned: %d threads\n", countThreads());
  if (sigsetjmp(Back, 1) == 0)
    crash(SIGILL);
  printf("jumped: %d threads\n", countThreads());
  crash(SIGSEGV);
}
