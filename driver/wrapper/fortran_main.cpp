// The entry point of tally-fortran.

#include "driver/wrapper/run.h"

int main(int Argc, char **Argv) {
  return tally::wrapper::run(tally::wrapper::Language::Fortran, {Argv + 1, Argv + Argc});
}
