// A program may count its threads, signal each and wait for the answers, or change user on several
// at once. The watcher gets in the way of none of that.
//
// RUN: %tally-cc -O2 -pthread %s -o %t && timeout -s KILL 120 %t | FileCheck %s
// RUN: %facts --check 'calls("change_user") == 4' > /dev/null
// CHECK:      threads: 1 1
// CHECK-NEXT: all have answered

#define _GNU_SOURCE
#include <dirent.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

static volatile sig_atomic_t Answers;
static void answer(int Signal) { Answers += Signal == SIGUSR1; }

static void *change_user(void *Unused) {
  for (int Time = 0; Time < 1000; ++Time)
    if (seteuid(geteuid()) != 0)
      abort();
  return Unused;
}

int main(void) {
  struct stat ByPath, ByFolder;
  stat("/proc/self/task", &ByPath);
  fstatat(open("/proc", O_RDONLY), "self/task/", &ByFolder, 0);
  printf("threads: %d %d\n", (int)ByPath.st_nlink - 2, (int)ByFolder.st_nlink - 2);

  pid_t Child = fork();
  if (Child == 0) {
    signal(SIGUSR1, answer);
    int Sent = 0;
    DIR *Tasks = opendir("/proc/self/task");
    for (struct dirent *Task; (Task = readdir(Tasks));)
      Sent += atoi(Task->d_name) != 0 && syscall(SYS_tkill, atoi(Task->d_name), SIGUSR1) == 0;
    _exit(Sent - Answers);
  }

  pthread_t Threads[4];
  for (int At = 0; At < 4; ++At)
    pthread_create(&Threads[At], NULL, change_user, NULL);
  for (int At = 0; At < 4; ++At)
    pthread_join(Threads[At], NULL);
  int Status = 1;
  if (wait(&Status) == Child && Status == 0)
    puts("all have answered");
}
