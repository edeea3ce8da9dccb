// Options that change how code is generated change no count.
//
// DEFINE: %{check} = -o %t && %t && %facts | FileCheck %s
// RUN: %tally-cxx %O %s -g -fcf-protection -fstack-protector-all -fno-integrated-as %{check}
// RUN: %tally-cxx %O %s -mcmodel=large -masm=intel -mretpoline \
// RUN:   %if !llvm-14 %{ -fzero-call-used-regs=all %} %{check}
// CHECK: kinds direct=1000 virtual=0 indirect=1000 native=0 special=4

#include "../Inputs/subject.h"

KEPT void leaf() {
  WORK();
  if (Sink == 1000)
    throw 1;
}
KEPT void forward() { leaf(); }

void (*volatile Pointer)() = forward;

int main() {
  try {
    for (;;)
      Pointer();
  } catch (int) {
    return 0;
  }
}
