// A rank that calls step() 10 times its rank plus one, and then does what its argument says.

#include "../../Inputs/subject.h"

#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>

int MPI_Barrier(int Ms); // NOLINT(readability-identifier-naming): MPI's name.

KEPT void step(void) { WORK(); }
KEPT void onlyOdd(void) { WORK(); }

int main(int Count, char **Arguments) {
  const char *Named = getenv("PMI_RANK");
  long Rank = Named ? strtol(Named, NULL, 10) : 0;
  const char *Task = Count > 1 ? Arguments[1] : "";
  REPEAT(10 * (Rank % 100000 + 1)) step();
  if (Rank % 2 == 1)
    onlyOdd();
  if (strcmp(Task, "children") == 0) {
    if (fork() == 0)
      exit(0);
    if (fork() == 0)
      execl(Arguments[0], Arguments[0], NULL);
    while (wait(NULL) > 0) {
    }
  }
#ifdef WAITS
  if (Rank == 2)
    SLEEP_MS(1500);
  MPI_Barrier(Rank == 2 ? 0 : 1500);
#endif
  return 0;
}
