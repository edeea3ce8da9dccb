// What calls.cpp calls.

#ifndef TALLY_TESTS_BENCH_PROGRAMS_CALLEES_H
#define TALLY_TESTS_BENCH_PROGRAMS_CALLEES_H

void doNothing();
/// Has no probes.
void callBack(void (*Callback)(), long Times);

struct Target {
  virtual ~Target() = default;
  virtual void act() const = 0;
};

constexpr long TargetCount = 8;
/// Each is of a class of its own.
extern const Target *const Targets[TargetCount];

#endif
