// When code without probes gives up root, or only its group, no thread keeps it, even if main has
// ended by then.
//
// RUN: %tally-cc %O -pthread %s -o %t && %t | FileCheck %s
// RUN: %tally-cc %O -pthread -DGROUP %s -o %t && %t | FileCheck %s
// RUN: %tally-cc %O -pthread -static %s -o %t && %t | FileCheck %s
// RUN: %tally-cc %O -pthread -static -DGROUP %s -o %t && %t | FileCheck %s
// CHECK: no thread is privileged

#include <dirent.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { Nobody = 65534 };

#ifdef GROUP
#define DROP setgid
#define ROOT "Gid:\t0\t"
#else
#define DROP setuid
#define ROOT "Uid:\t0\t"
#endif

__attribute__((noinline, no_instrument_function)) static void dropRoot(void) {
  if (getuid() == 0 && DROP(Nobody) != 0)
    puts("root stays");
}

static int countLiveRootThreads(void) {
  int Count = 0;
  DIR *Tasks = opendir("/proc/self/task");
  for (struct dirent *Task = readdir(Tasks); Task; Task = readdir(Tasks)) {
    char Text[1024] = {0};
    snprintf(Text, sizeof(Text), "/proc/self/task/%s/status", Task->d_name);
    FILE *Status = Task->d_name[0] != '.' ? fopen(Text, "r") : NULL;
    if (Status && fread(Text, 1, sizeof(Text) - 1, Status) != 0)
      Count += strstr(Text, ROOT) && !strstr(Text, "State:\tZ");
    if (Status)
      fclose(Status);
  }
  closedir(Tasks);
  return Count;
}

static void *work(void *Main) {
  pthread_join(*(pthread_t *)Main, NULL);
  dropRoot();
  for (int Tries = 0; Tries < 1000 && countLiveRootThreads() != 0; ++Tries)
    usleep(5000);
  if (countLiveRootThreads() == 0)
    puts("no thread is privileged");
  exit(0);
}

int main(void) {
  static pthread_t Main;
  Main = pthread_self();
  pthread_t Worker;
  pthread_create(&Worker, NULL, work, &Main);
  pthread_exit(NULL);
}
