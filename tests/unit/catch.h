// Includes Catch2, whichever of versions 2 and 3 is installed.

#ifndef TALLY_TESTS_UNIT_CATCH_H
#define TALLY_TESTS_UNIT_CATCH_H

#if __has_include(<catch2/catch_all.hpp>)
#include <catch2/catch_all.hpp>
using Catch::Approx;
#else
#include <catch2/catch.hpp>
#endif

#endif
