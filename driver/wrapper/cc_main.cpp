// The entry point of tally-cc.

#include "driver/wrapper/run.h"

int main(int Argc, char **Argv) {
  return tally::wrapper::run(tally::wrapper::Language::C, {Argv + 1, Argv + Argc});
}
