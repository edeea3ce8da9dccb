// A logged line reads as printf would have written it, and no format or string does harm.
//
// RUN: %tally-cc -O1 -std=gnu99 -Wno-format %s -o %t -pthread && %t > %t.printf 2> %t.printed
// RUN: %tally report --events --format json | %python %S/Inputs/events.py --texts > %t.texts
// RUN: head -n $(wc -l < %t.printf) %t.texts | diff %t.printf -
// RUN: %tally report --events --exclude skip | FileCheck %s --check-prefixes=CHECK,REPORT
// RUN: grep -av skip %t.printed | FileCheck %s --check-prefixes=CHECK,PRINTED
// RUN: %tally report --events --format csv --filter QUOTED | FileCheck %s --check-prefix=CSV
//
// CHECK: {{ }}null (null) (unreadable) (unreadable){{$}}
// CHECK-NEXT: {{ }}(null){{$}}
// CHECK-NEXT: {{ }}count  7{{$}}
// CHECK-NEXT: {{ }}bad 1 %y %s %n{{$}}
// CHECK-NEXT: {{ }}end %{{$}}
// CHECK-NEXT: {{ }}gap 1 ?{{$}}
// CHECK-NEXT: {{ }}wide |{{ +}}5|{{$}}
// CHECK-NEXT: {{ }}huge {{x{255}[.]{3} 9$}}
// CHECK-NEXT: {{ }}many {{(x{255}[.]{3} ){3}x+[.]{3} [.]{3} 9$}}
// CHECK-NEXT: {{ }}whole {{(é){127}[.]{3}$}}
// CHECK-NEXT: {{ }}edge abc abc(unreadable){{$}}
// REPORT-NEXT: {{ }}control \x1b[2J\x0a\xff{{$}}
// PRINTED-NEXT: {{ }}control ?[2J?
// CHECK-NEXT: {{ }}=quoted, "x"{{$}}
// CHECK-NEXT: {{ }}first 1{{$}}
// CHECK-NEXT: {{ }}other text{{$}}
// CHECK-NEXT: {{ }}made up 19999 5 five{{$}}
// CHECK-NEXT: {{ }}kept 1 1{{$}}
// CSV: time_ns,pid,tid,depth,kind,text,duration_ns
// CSV-NEXT: ,0,log,"'=quoted, ""x""",

#include <errno.h>
#include <limits.h>
#include <locale.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <tally/tally.h>

#define BOTH(...) (errno = ENOENT, TALLY_LOG(__VA_ARGS__), printf(__VA_ARGS__), puts(""))

static void logLikePrintf(void) {
  BOTH("plain 100%%");
  BOTH("%d %i %u %x %#X %#o", -1, INT_MIN, -1, 255, 255, 8);
  BOTH("%hhd %hu %ld %llu %zu %jd %td", 200, -1, LONG_MIN, ULLONG_MAX, sizeof 1, -2L, -3L);
  BOTH("|%5d|%-5d|%05d|%+d|% d|%.3d|%*d|%*d|%.*d|", 1, 2, 3, 4, 5, 6, 4, 7, -4, 8, -1, 9);
  BOTH("%f %d %.2e %g %10.3G %a %Lf %f", 1.5, 2, 1e300, 1e-5, 1e10, 0.1, 2.25L, __builtin_inf());
  BOTH("%g %g %g %g %g %g %g %g %g %g", 1., 2., 3., 4., 5., 6., 7., 8., 9., 10.);
  BOTH("|%s|%8s|%-8s|%.2s|%.*s|%s|%c|%3c|", "a", "bc", "de", "fgh", 1, "ij", "", 'k', 'l');
  BOTH("%p %p %m", (void *)0x1234, (void *)0);
  BOTH("%2$s %1$d %2$s %3$*4$d %5$.*4$s", 1, "two", 3, 4, "abcdefg");
  BOTH("%ls %lc %.3ls", L"wé€😀", L'é', L"aéé");
}

static void logStrings(void) {
  static char Huge[1 << 20];
  memset(Huge, 'x', sizeof(Huge) - 1);
  TALLY_LOG("huge %s %d", Huge, 9);
  TALLY_LOG("many %s %s %s %s %s %d", Huge, Huge, Huge, Huge, Huge, 9);
  for (int I = 0; I < 400; I += 2)
    Huge[I] = "é"[0], Huge[I + 1] = "é"[1];
  TALLY_LOG("whole %s", Huge);
  char *Pages = mmap(NULL, 8192, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  mprotect(Pages + 4096, 4096, PROT_NONE);
  memcpy(Pages + 4093, "abcd", 3);
  TALLY_LOG("edge %.3s %s", Pages + 4093, Pages + 4093);
  TALLY_LOG("control %s\n", "\033[2J\n\377");
  TALLY_LOG("=quoted, \"x\"");
}

static char Format[64];

/// On a thread of its own, to leave the main one's ring alone.
static void *useUpFormats(void *Unused) {
  for (int I = 0; I < 20000; ++I) {
    snprintf(Format, sizeof(Format), "made up %d %%d %%s", I);
    if (I < 19999)
      memcpy(Format, "skip", 4);
    TALLY_LOG(Format, 5, "five");
  }
  return Unused;
}

int main(void) {
  setlocale(LC_ALL, "C.UTF-8");
  logLikePrintf();
  int Untouched = 1;
  TALLY_LOG("null %s %s %s", NULL, 42L, -1L);
  TALLY_LOG(NULL);
  TALLY_LOG("count %n %d", &Untouched, 7);
  TALLY_LOG("bad %d %y %s %n", 1);
  TALLY_LOG("end %");
  TALLY_LOG("gap %1$d %3$s", 1);
  TALLY_LOG("wide |%99999999999d|", 5);
  logStrings();
  TALLY_LOG(strcpy(Format, "first %d"), 1);
  TALLY_LOG(strcpy(Format, "other %s"), "text");
  pthread_t Thread;
  pthread_create(&Thread, NULL, useUpFormats, NULL);
  pthread_join(Thread, NULL);
  errno = EDOM;
  TALLY_LOG("%s", "skip");
  TALLY_LOG("kept %d %d", Untouched, errno == EDOM);
  tally_print_events(10000);
}
