// The entry point of tally-clang-scan-deps.

#include "driver/wrapper/run.h"

int main(int Argc, char **Argv) { return tally::wrapper::runScanner({Argv + 1, Argv + Argc}); }
