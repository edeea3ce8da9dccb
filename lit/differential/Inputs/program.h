// What the random programs share: their own count of calls, and the native code that they call.
//
// Nothing here is a call at any level, and no standard header is read, to keep compiles short.

#ifndef TALLY_LIT_DIFFERENTIAL_PROGRAM_H
#define TALLY_LIT_DIFFERENTIAL_PROGRAM_H

#define INLINED inline __attribute__((always_inline))
#define KEPT __attribute__((noinline))

// generate.py lists both in this order, and numbers a program's own functions from FirstOwn.
enum Kind { Direct, Virtual, Indirect, Native, Special, Callback, KindCount };
enum Routine {
  Unprobed,
  Main,
  ChooseProgram,
  PrintCounts,
  NativeLeaf,
  NativeTwice,
  NativeJump,
  NativeThrow,
  NativeMethod,
  GetPid,
  SetJump,
  LongJump,
  CreateThread,
  JoinThread,
  New,
  Delete,
  Copy,
  Sine,
  AllocateException,
  Throw,
  BeginCatch,
  EndCatch,
  Resume,
  FirstOwn,
  RoutineCount = 64
};

/// One thread's state.
struct Context {
  unsigned long Random;
  int Fuel;     // how many more functions may make calls in this round
  void *Target; // of a longjmp
};

// From is the caller and the kind of call. Half is Depth / 2, to show that registers survive.
#define PARAMETERS Context *C, unsigned From, int Depth, double Half
#define ARGUMENTS(Caller, How) C, (Caller) * KindCount + (How), Depth - 1, Half - 0.5

using Function = double(PARAMETERS);
constexpr double Answer = 42.5; // what each of them returns

struct Shape {
  virtual double run(PARAMETERS) = 0;
};

extern "C" {
extern unsigned long Counts[RoutineCount * KindCount][RoutineCount];
extern Shape *const NativeShape;

long chooseProgram(char **Arguments);
void printCounts();
double nativeLeaf(PARAMETERS);
double nativeThrow(PARAMETERS);
double nativeTwice(PARAMETERS, Function *Back);
double nativeJump(PARAMETERS, Function *Back);
}

/// A value that the optimiser cannot know.
template <typename Type> INLINED Type hide(Type Value) {
  asm volatile("" : "+r"(Value));
  return Value;
}

INLINED void count(unsigned From, unsigned Callee) {
  __atomic_fetch_add(&Counts[From][Callee], 1, __ATOMIC_RELAXED);
}

INLINED void count(unsigned Caller, Kind How, unsigned Callee) {
  count(Caller * KindCount + How, Callee);
}

INLINED void require(bool Holds) {
  if (!hide(Holds))
    __builtin_trap();
}

/// Counts a call, and says whether the callee may make calls of its own.
INLINED bool enter(unsigned Callee, PARAMETERS) {
  count(From, Callee);
  require(Half + Half == Depth);
  return Depth > 0 && --C->Fuel > 0;
}

INLINED bool chance(Context *C, unsigned Percent) {
  C->Random = C->Random * 6364136223846793005UL + 1442695040888963407UL;
  return (C->Random >> 33) % 100 < Percent;
}

#endif
