# The man pages and bash completion, written at build time from the tables that give --help.

add_executable(tally-manual completion.cpp main.cpp man_page.cpp)
target_link_libraries(tally-manual PRIVATE tally-core)
target_compile_definitions(tally-manual PRIVATE TALLY_VERSION="${PROJECT_VERSION}"
  TALLY_HAS_FORTRAN=$<IF:$<TARGET_EXISTS:tally-fortran>,true,false>)
target_compile_options(tally-manual PRIVATE -O0)
set_target_properties(tally-manual PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")

set(share "${PROJECT_BINARY_DIR}/share")
add_custom_command(TARGET tally-manual POST_BUILD VERBATIM
  COMMAND "${CMAKE_COMMAND}" -E rm -rf "${share}"
  COMMAND tally-manual "${share}")
install(DIRECTORY "${share}/" DESTINATION share)
