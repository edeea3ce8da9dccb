// One rank of a large job: 1,011 call paths, each with a function of its own.

#include <mpi.h>
#include <stdlib.h>

void communicate(void); // in pretend_mpi.c

static volatile unsigned Sink;

#define FUNCTION(Name, Body)                                                                       \
  __attribute__((noinline)) void Name(void) {                                                      \
    Body;                                                                                          \
    Sink = Sink + 1;                                                                               \
  }
#define CALL(Name) Name();

// A macro cannot be used within itself, so each level has its own.
#define TERMS(Do, N)                                                                               \
  Do(N##Term1) Do(N##Term2) Do(N##Term3) Do(N##Term4) Do(N##Term5) Do(N##Term6) Do(N##Term7)       \
      Do(N##Term8) Do(N##Term9)
#define STEPS(Do, N)                                                                               \
  Do(N##Step0) Do(N##Step1) Do(N##Step2) Do(N##Step3) Do(N##Step4) Do(N##Step5) Do(N##Step6)       \
      Do(N##Step7) Do(N##Step8) Do(N##Step9)
#define PHASES(Do)                                                                                 \
  Do(phase0) Do(phase1) Do(phase2) Do(phase3) Do(phase4) Do(phase5) Do(phase6) Do(phase7)          \
      Do(phase8) Do(phase9)

#define TERM(Name) FUNCTION(Name, )
#define STEP(Name) TERMS(TERM, Name) FUNCTION(Name, TERMS(CALL, Name))
#define PHASE(Name) STEPS(STEP, Name) FUNCTION(Name, STEPS(CALL, Name))

PHASES(PHASE)

int main(int Count, char **Arguments) {
  MPI_Init(&Count, &Arguments);
  for (long Rounds = Count > 1 ? strtol(Arguments[1], NULL, 10) : 1; Rounds > 0; --Rounds) {
    PHASES(CALL)
  }
  communicate();
  MPI_Finalize();
}
