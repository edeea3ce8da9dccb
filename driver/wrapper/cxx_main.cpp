// The entry point of tally-c++.

#include "driver/wrapper/run.h"

int main(int Argc, char **Argv) {
  return tally::wrapper::run(tally::wrapper::Language::Cxx, {Argv + 1, Argv + Argc});
}
