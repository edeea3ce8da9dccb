// Usage: spin LIBRARY ADDRESS
// Spends a few samples' time on that one instruction, which it turns into a jump to itself.

#define _GNU_SOURCE
#include <dlfcn.h>
#include <link.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/time.h>
#include <unistd.h>

int main(int Count, char **Words) {
  struct link_map *Library = Count == 3 ? dlopen(Words[1], RTLD_LAZY) : NULL;
  if (!Library)
    return 1;
  char *Code = (char *)Library->l_addr + strtoul(Words[2], NULL, 16);
  char *Page = Code - (size_t)Code % 4096;
  if (mprotect(Page, Code + 2 - Page, PROT_READ | PROT_WRITE | PROT_EXEC) != 0)
    return 1;
  memcpy(Code, "\xeb\xfe", 2);
  signal(SIGVTALRM, _exit);
  setitimer(ITIMER_VIRTUAL, &(struct itimerval){.it_value = {.tv_usec = 30000}}, NULL);
  ((void (*)(void))Code)();
}
