// For programs whose profile is large enough to move to shared memory, and that wait until it has.

#ifndef TALLY_LIT_LARGE_PROFILE_H
#define TALLY_LIT_LARGE_PROFILE_H

#include "../../Inputs/subject.h"

#include <fcntl.h>
#include <stdio.h>
#include <string.h>

static _Thread_local long Calls;

KEPT void leaf(void) { ++Calls; }
#define LEVEL(Name, Below)                                                                         \
  KEPT void Name##A(void) { Below##A(), Below##B(), WORK(); }                                      \
  KEPT void Name##B(void) { Below##A(), Below##B(), WORK(), WORK(); }
#define bottomA leaf
#define bottomB leaf
LEVEL(a, bottom)
LEVEL(b, a)
LEVEL(c, b)
LEVEL(d, c)
LEVEL(e, d)
LEVEL(f, e)
LEVEL(g, f)
LEVEL(h, g)
LEVEL(i, h)
LEVEL(j, i)
LEVEL(k, j)

static int Proc;
static unsigned long Base;
/// The path of what is mapped at Base, as last seen.
static char Mapped[400];

static void lookAtProfile(void) {
  char Line[500];
  FILE *Maps = fdopen(openat(Proc, "self/maps", O_RDONLY), "r");
  for (unsigned long Start = 0; fgets(Line, sizeof(Line), Maps);) {
    sscanf(Line, "%lx", &Start);
    Base = Base == 0 && strstr(Line, ".tally\n") ? Start : Base;
    if (Start == Base)
      sscanf(strchr(Line, '/'), "%399s", Mapped);
  }
  fclose(Maps);
}

/// It comes before the profile is large, and before any change of root.
static void findProfile(void) {
  Proc = open("/proc", O_RDONLY | O_CLOEXEC);
  lookAtProfile();
}

static int hasMoved(void) {
  lookAtProfile();
  return !strstr(Mapped, ".tally");
}

/// Gives up after that many hundredths of a second.
static int awaitMove(int Tries) {
  while (!hasMoved() && Tries-- > 0)
    SLEEP_MS(10);
  return hasMoved();
}

enum { Briefly = 20, Patiently = 3000 };

#endif
