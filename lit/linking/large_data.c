// Three gigabytes of static data may come between the sections, under any linker.
//
// REQUIRES: x86_64
// DEFINE: %{check} = %t && %facts --check 'calls("touch") == 3' --check 'calls("main") == 1'
// RUN: %tally-cc -O2 -mcmodel=large -fuse-ld=bfd %s -o %t && %{check}
// RUN: %tally-cc -O2 -mcmodel=medium -fuse-ld=bfd %s -o %t && %{check}
// RUN: %if gold && !llvm-18 %{ %tally-cc -O2 -mcmodel=large -fuse-ld=gold %s -o %t && %{check} %}
// RUN: %if lld %{ %tally-cc -O2 -mcmodel=large -fuse-ld=lld %s -o %t && %{check} %}
//
// Before version 18, Clang's own code cannot be linked so, and 18's crashes under gold.
// UNSUPPORTED: llvm-14, llvm-15, llvm-16, llvm-17

static volatile char Huge[3000000000];

__attribute__((noinline)) void touch(long At) { Huge[At] = 1; }

int main(void) {
  for (long At = 0; At < 3000000000; At += 1400000000)
    touch(At);
}
