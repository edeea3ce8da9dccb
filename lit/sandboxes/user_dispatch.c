// An emulator has the kernel raise SIGSYS for each system call that does not come from libc. Tally
// then makes none of its own.
//
// REQUIRES: x86_64
// RUN: %run-cc %O %s && %facts --check 'calls("work") == 1' > /dev/null

#define _GNU_SOURCE
#include "../Inputs/burn.h"

#include <dlfcn.h>
#include <link.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>

enum { SetUserDispatch = 59, On = 1 };

KEPT void work(void) { BURN(30); }

static int allow_only_libc(struct dl_phdr_info *Object, size_t Size, void *Unused) {
  const ElfW(Phdr) *Part = Object->dlpi_phdr;
  if (!strstr(Object->dlpi_name, "/libc.so"))
    return 0;
  while (Part->p_type != PT_LOAD || (Part->p_flags & PF_X) == 0)
    ++Part;
  // Older kernels refuse, and the test then shows nothing.
  prctl(SetUserDispatch, On, Object->dlpi_addr + Part->p_vaddr, Part->p_memsz, NULL);
  return 1;
}

int main(void) {
  dl_iterate_phdr(allow_only_libc, NULL);
  work();
  puts("done");
}
