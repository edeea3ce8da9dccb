// Options that change how code is generated change no count.
//
// DEFINE: %{check} = -o %t && %t && %facts | FileCheck %s
// RUN: %tally-cxx %O %s -g -fstack-protector-all -fno-integrated-as \
// RUN:   %if aarch64 %{ -mbranch-protection=standard %} %else %{ -fcf-protection %} %{check}
// RUN: %tally-cxx %O %s -mcmodel=large \
// RUN:   %if aarch64 %{ -fno-pic -no-pie -march=armv8.1-a %} %else %{ -masm=intel -mretpoline %} \
// RUN:   %if !llvm-14 %{ -fzero-call-used-regs=all %} %{check}
// RUN: %if x86_64 %{ %tally-cxx %O %s -masm=intel -fno-integrated-as %{check} %}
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
