// No walk faults or hangs: not from a random context, not over damaged tables, and not while
// another thread unloads the library or unmaps the stack that it reads.
//
// RUN: %clang -O2 -shared -fPIC -DROOM=300 %S/Inputs/plugin.c -o %t.so
// RUN: %clangxx %s %unwinder -o %t && %t %t.so

#include "Inputs/walks.h"

#include "rt/samples/unwind/expressions.h"

#include <atomic>
#include <cstring>
#include <dlfcn.h>
#include <random>
#include <sys/mman.h>
#include <thread>
#include <vector>

#ifdef __x86_64__
constexpr int Rounds = 10'000;
#else
constexpr int Rounds = 300;
#endif

std::mt19937_64 Random(1);
constexpr size_t StackWords = 8192;
uint64_t *Stack;
std::atomic<uintptr_t> InPlugin;

uintptr_t randomWord() {
  static const CodeObject *Libc = findCodeObject(addressOf(dlsym(RTLD_NEXT, "qsort")));
  switch (Random() % 8) {
  case 0:
    return Random() >> Random() % 64;
  case 1:
  case 2:
    return addressOf(Stack + Random() % StackWords);
  case 3:
    return InPlugin + Random() % 32;
  default:
    return Libc->Range.Begin + Random() % (Libc->Range.End - Libc->Range.Begin);
  }
}

int walkFromRandomContext() {
  ucontext_t Context;
  auto Register = [&](unsigned Number) -> uint64_t & {
    return *(uint64_t *)((char *)&Context + cpu::placeInContext(Number));
  };
  for (unsigned Number = 0; Number < cpu::RegisterCount; ++Number)
    Register(Number) = randomWord();
  if (Random() % 4 != 0)
    Register(cpu::StackPointer) = addressOf(Stack + Random() % StackWords);
  return Walk(Unwinder(Context)).Count;
}

/// Decodes a copy of this program's tables in which some bytes are random.
void damagedTables() {
  CodeObject Copy = *findCodeObject(addressOf(randomWord));
  const auto *Original = (const char *)Copy.FrameIndex.Begin;
  std::vector<char> Tables(1 << 16);
  Tables.resize(readMemory(Copy.FrameIndex.Begin, Tables.data(), Tables.size()));
  const std::vector<char> Sound = Tables;
  uintptr_t Shift = Tables.data() - Original;
  for (AddressRange *Range : {&Copy.Range, &Copy.FrameIndex})
    *Range = {Range->Begin + Shift, Range->End + Shift};
  int Decoded = 0;
  for (int Round = 0; Round < Rounds; ++Round) {
    memcpy(Tables.data(), Sound.data(), Sound.size());
    for (size_t At = Random() % 64; At < Tables.size(); At += Random() % 128)
      Tables[At] = (char)(Random() % 2 ? Random() : Random() % 24);
    MemoryReader Memory;
    FrameRules Rules;
    decodeFrameRules(Memory, &Copy, addressOf(randomWord) + Shift + Random() % 4096, Rules);
    Decoded += Rules.Shape.Kind == FrameShape::Described;
  }
  EXPECT(Decoded > 0 && Decoded < Rounds);
}

bool evaluateBytes(std::vector<uint8_t> Code, uint64_t &Value) {
  Code.insert(Code.begin(), (uint8_t)Code.size());
  MemoryReader Memory;
  cpu::Registers Frame;
  Frame.set(3, 100);
  return evaluate(Memory, addressOf(Code.data()), Frame, Value);
}

void expressions() {
  uint64_t Value = 0;
  EXPECT(evaluateBytes({0x73, 0x7c, 0x33, 0x1b, 0x32, 0x1c}, Value) && Value == (100 - 4) / 3 - 2);
  EXPECT(!evaluateBytes({0x74, 0}, Value));          // an unknown register
  EXPECT(!evaluateBytes({0x31, 0x30, 0x1b}, Value)); // 1 / 0
  EXPECT(!evaluateBytes({0x30, 0x06}, Value));       // *0
  EXPECT(!evaluateBytes({0x2f, 0xfd, 0xff}, Value)); // a jump to itself
  for (int Round = 0; Round < Rounds; ++Round) {
    std::vector<uint8_t> Code = {0x31, 0x09, 0xff, 0x30};
    for (int I = 0; I < 8; ++I)
      Code.push_back(Random() % 0x34);
    evaluateBytes(Code, Value);
  }
}

int main(int, char **Arguments) {
  startCodeMap();
  damagedTables();
  expressions();

  auto MapStack = [](void *At, int Access) {
    return (uint64_t *)mmap(At, StackWords * 8, Access,
                            MAP_PRIVATE | MAP_ANONYMOUS | (At ? MAP_FIXED : 0), -1, 0);
  };
  Stack = MapStack(nullptr, PROT_READ | PROT_WRITE);
  auto Churn = [&] {
    void *Library = dlopen(Arguments[1], RTLD_NOW);
    InPlugin = addressOf(dlsym(Library, "enter"));
    mprotect(Stack, StackWords * 8, PROT_NONE);
    mprotect(Stack, StackWords * 8, PROT_READ | PROT_WRITE);
    dlclose(Library);
  };
  Churn();
  for (size_t I = 0; I < StackWords; ++I)
    Stack[I] = randomWord();
  std::atomic<bool> IsDone = false;
  std::thread Other([&] {
    while (!IsDone)
      Churn();
  });
  long Frames = 0;
  for (int Round = 0; Round < Rounds; ++Round)
    Frames += walkFromRandomContext();
  IsDone = true;
  Other.join();
  EXPECT(Frames > Rounds);

  walkFromHere();
  EXPECT(LastWalk.IsWhole);
}
