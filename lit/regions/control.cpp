// Groups, values, notes, pauses, threads' names and the figures that a program reads.
//
// RUN: %tally-cxx -O2 -pthread %s -o %t && %t 2> %t.own && FileCheck %s --check-prefix=OWN < %t.own
// RUN: %facts --timers-off --check 'row("store")["groups"] == ["disk", "io"] == row("saving")["groups"]' \
// RUN:   --check 'row("usleep")["groups"] == ["libc"] and row("main")["groups"][0].startswith("control")' \
// RUN:   --check '[g["total_ns"] for g in report["groups"] if g["name"] == "io"] == [total("saving")]' \
// RUN:   --check 'total("main > whilePaused") == 0 and report["processes"][0]["paused_ns"] >= 5e6' \
// RUN:   --check 'total("main > whileOff > hidden") == 0 and self("whileOff") >= 5e6' \
// RUN:   --check 'total("main > hidden") >= 5e6' | FileCheck %s
// RUN: %tally report --values --format csv | FileCheck %s --check-prefix=VALUES
// RUN: env COLUMNS=160 %tally report --values | FileCheck %s --check-prefix=TEXT
// RUN: %tally report --groups --group IO | FileCheck %s --check-prefix=GROUPS --implicit-check-not=libc
// RUN: %tally report --group disk | FileCheck %s --check-prefix=MEMBERS --implicit-check-not=usleep
// RUN: not %tally report --group dsk 2>&1 | grep "did you mean 'disk'"
// RUN: %tally report --about | grep 'note.mesh .*fine'
// RUN: %tally report --about | grep -c keyframes=3 | grep -x 2
// RUN: not grep -a hunter2 "$TALLY_OUTPUT"/*
// RUN: %tally report --format csv | FileCheck %s --check-prefix=CSV
//
// With TALLY_DISABLE it needs no library, and draws no warning.
// RUN: g++ -DTALLY_DISABLE -pedantic -Wall -Wextra -Wno-comment -Werror -I%includedir -c %s -o %t.o
// RUN: llvm-nm %t.o | not grep tally_
//
// CSV: {{^}}symbol,name,file,line,native,library,region,calls,
// CSV-DAG: {{^}}usleep,usleep,,0,true,libc.so.6,false,
// CSV-DAG: {{^}}hidden,hidden,{{.*}},false,,true,2,
//
// CHECK-DAG: path main > whilePaused > usleep calls=1
// CHECK-DAG: function hidden calls=2
// CHECK-DAG: thread a name of more than sixteen bytes sample calls=1
//
// VALUES:      name,path,count,not_finite,min,max,mean,deviation
// VALUES-NEXT: length,main > sample,4,1,999999999997,1000000000003,1000000000000,3
// VALUES-NEXT: length,{{.*}}sample,1,0,-2,-2,-2,0
// TEXT: 5 -2 1,000,000,000,003 800,000,000,000 400,000,000,001 length (all paths)
// TEXT: 4 999,999,999,997 1,000,000,000,003 1,000,000,000,000 3 length main > sample [and 1 not finite]
// GROUPS: 4 2 io{{$}}
// MEMBERS: saving [region]
// OWN: tally: timers of {{.*}}: a name of more than sixteen bytes
// OWN: 1 {{.*}} saving [region]
// OWN: tally: values
// OWN: 4 {{.*}} 3 length in sample
// OWN: tally: timing was paused for

#include <cassert>
#include <chrono>
#include <cmath>
#include <initializer_list>
#include <pthread.h>
#include <tally/tally.h>
#include <unistd.h>

static volatile int Sink;

namespace mesh {
template <int Factor> [[gnu::noinline]] void refine(int Level) { Sink = Factor * Level; }
} // namespace mesh

extern "C" {
TALLY_GROUP("io, disk") __attribute__((noinline)) void store() { usleep(100); }
[[gnu::noinline]] void sample(double Length) { TALLY_VALUE("length", Length); }
[[gnu::noinline]] void whilePaused() { usleep(5000); }
[[gnu::noinline]] void whileOff() {
  TALLY_REGION("hidden", "detail");
  auto End = std::chrono::steady_clock::now() + std::chrono::milliseconds(6);
  while (std::chrono::steady_clock::now() < End)
    for (int I = 0; I < 100000; ++I)
      Sink = I;
}
}

static void *runThread(void *) {
  tally_name_thread("a name of more than sixteen bytes");
  sample(-2);
  return nullptr;
}

static uint64_t callsOf(const char *Name) {
  tally_figures Figures;
  tally_read(Name, &Figures);
  return Figures.calls;
}

int main() {
  tally_note("mesh", "coarse");
  tally_note("mesh", "fine");
  for (const char *Key : {"passes", "AUTHOR"})
    tally_note(Key, "keyframes=3");
  for (const char *Key : {"db_pass", "passwordHash", "APIKEY", "secrets", "Authorization"})
    tally_note(Key, "hunter2");
  {
    TALLY_REGION("saving", "io,disk");
    for (int I = 0; I < 3; ++I)
      store();
  }
  for (double Distance : {-3.0, 3.0, 3.0, -3.0, double{NAN}})
    sample(1e12 + Distance);
  pthread_t Thread;
  pthread_create(&Thread, nullptr, runThread, nullptr);
  pthread_join(Thread, nullptr);

  tally_pause();
  whilePaused();
  tally_resume();
  tally_time_group("detail", 0);
  tally_time_group("libstdc++", 0);
  whileOff();
  tally_time_group("detail", 1);

  TALLY_REGION("hidden", "detail");
  usleep(5000);
  mesh::refine<2>(Sink);
  mesh::refine<3>(Sink);
  tally_print();
  tally_figures Open = {};
  assert(tally_read("hidden", &Open) && Open.calls == 2 && Open.total_ns >= 4'900'000);
  assert(callsOf("refine") == 2 && callsOf("mesh::refine<3>(int)") == 1);
  assert(!tally_read("fine", &Open) && Open.calls == 0);
}
