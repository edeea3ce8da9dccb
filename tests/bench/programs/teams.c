// Short parallel regions. Takes how many, and the steps of work that each thread does in one.
// Prints the nanoseconds for each region, the best of several rounds.

#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

enum { Rounds = 5 };

int main(int Count, char **Arguments) {
  long Regions = Count > 2 ? strtol(Arguments[1], NULL, 10) : 1;
  long Steps = Count > 2 ? strtol(Arguments[2], NULL, 10) : 0;
  double Best = 1e18;
  for (int Round = 0; Round < Rounds; ++Round) {
    double Start = omp_get_wtime();
    for (long Region = 0; Region < Regions; ++Region) {
#pragma omp parallel for schedule(static) num_threads(2)
      for (int Part = 0; Part < 2; ++Part)
        for (long Step = 0, Mixed = Part; Step < Steps; ++Step) {
          Mixed = (Mixed * 3) & 0xffffff;
          __asm__ volatile("" : "+r"(Mixed));
        }
    }
    double Ns = (omp_get_wtime() - Start) * 1e9 / (double)Regions;
    Best = Ns < Best ? Ns : Best;
  }
  printf("%.1f\n", Best);
}
