// The part of each random program that is built without probes.

#include "program.h"

#include <stdio.h>
#include <stdlib.h>

struct Prebuilt : Shape {
  double run(PARAMETERS) override {
    enter(NativeMethod, C, From, Depth, Half);
    return Answer;
  }
};

static Prebuilt ThePrebuilt;
Shape *const NativeShape = &ThePrebuilt;
unsigned long Counts[RoutineCount * KindCount][RoutineCount];

long chooseProgram(char **Arguments) { return strtol(Arguments[1], nullptr, 10); }

void printCounts() {
  for (unsigned From = 0; From < RoutineCount * KindCount; ++From)
    for (unsigned Callee = 0; Callee < RoutineCount; ++Callee)
      if (Counts[From][Callee] != 0)
        printf("%u %u %u %lu\n", From / KindCount, Callee, From % KindCount, Counts[From][Callee]);
}

double nativeLeaf(PARAMETERS) {
  enter(NativeLeaf, C, From, Depth, Half);
  return Answer;
}

double nativeThrow(PARAMETERS) {
  if (enter(NativeThrow, C, From, Depth, Half))
    throw 1;
  return Answer;
}

double nativeTwice(PARAMETERS, Function *Back) {
  enter(NativeTwice, C, From, Depth, Half);
  require(Back(ARGUMENTS(NativeTwice, Callback)) == Answer);
  require(Back(ARGUMENTS(NativeTwice, Callback)) == Answer);
  return Answer;
}

double nativeJump(PARAMETERS, Function *Back) {
  enter(NativeJump, C, From, Depth, Half);
  return Back(ARGUMENTS(NativeJump, Callback));
}
