# The unit tests: every file in unit/ goes into one Catch2 program.

add_subdirectory(fuzz)

find_program(TALLY_NODE node)
if(TALLY_NODE AND TALLY_NODE_MODULES)
  add_test(NAME unit-page
    COMMAND "${TALLY_NODE}" "${CMAKE_CURRENT_SOURCE_DIR}/unit/wording.js" "${TALLY_NODE_MODULES}")
endif()

find_package(Catch2 QUIET)
if(NOT Catch2_FOUND)
  message(STATUS "Catch2 was not found: the unit tests are left out")
  return()
endif()

file(GLOB unit_tests CONFIGURE_DEPENDS unit/*.cpp)
# The runtime itself would start recording, so only the parts under test are linked.
add_executable(tally-unit-tests ${unit_tests}
  ../rt/store/settings.cpp ../rt/os/environment.cpp ../rt/os/system.cpp)
find_package(Threads REQUIRED)
target_link_libraries(tally-unit-tests PRIVATE tally-wrapper tally-core Catch2::Catch2 Threads::Threads)
target_compile_definitions(tally-unit-tests PRIVATE
  TALLY_WORDING_CASES="${CMAKE_CURRENT_SOURCE_DIR}/unit/wording_cases.txt")
# Optimising Catch2's macros takes far longer than running the tests.
target_compile_options(tally-unit-tests PRIVATE -O0)
set_target_properties(tally-unit-tests PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")

add_test(NAME unit COMMAND tally-unit-tests)
set_tests_properties(unit PROPERTIES TIMEOUT 300)
