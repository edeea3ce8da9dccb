// A debugger stops at a call's line, although a site's first call takes another way than the rest.
//
// REQUIRES: gdb
// RUN: %tally-cc %O -g %s -o %t
// RUN: gdb -nx -batch -ex 'break 21' -ex run -ex backtrace %t | FileCheck %s
// CHECK: Breakpoint 1{{.*}}, main ()
// CHECK: #0 main () at {{.*}}breakpoint.c:21

volatile int Sink;

__attribute__((noinline)) int work(int Value) {
  Sink = Value;
  return Value;
}

int main(void) {
  for (int I = 0; I < 1000 + (Sink / 9999); I++) {
    work(I);
  }
  work(1);
  work(2);
  return 0;
}
