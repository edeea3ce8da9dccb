// The entry point of the unit tests.

// Catch2 2 is one header, which compiles its implementation where this is defined.
#define CATCH_CONFIG_RUNNER
#include "tests/unit/catch.h"

int main(int Argc, char **Argv) { return Catch::Session().run(Argc, Argv); }
