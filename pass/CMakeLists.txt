# The LLVM plugin. It takes LLVM's symbols from the program that loads it.

# Functions' names and the filters that match them, which need no IR. The driver shares them.
add_library(tally-names STATIC
  shared/filter/filter.cpp shared/filter/filter_file.cpp shared/filter/patterns.cpp
  shared/filter/read_file.cpp shared/names/demangle.cpp shared/names/name_parts.cpp)
target_link_libraries(tally-names PUBLIC tally-llvm)
set_target_properties(tally-names PROPERTIES POSITION_INDEPENDENT_CODE ON
  CXX_VISIBILITY_PRESET hidden ARCHIVE_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")

add_library(tally-pass MODULE assembly_aarch64.cpp assembly_x86_64.cpp fortran.cpp host_check.cpp
  call_sites.cpp descriptors.cpp explanations.cpp filtering.cpp library_calls.cpp options.cpp
  plugin.cpp probe_code.cpp probe_pass.cpp regions.cpp selection.cpp source_calls.cpp
  intel_syntax.cpp source_files.cpp tail_calls.cpp virtual_calls.cpp)
target_link_libraries(tally-pass PRIVATE tally-names)
target_compile_options(tally-pass PRIVATE -fno-exceptions)
set_target_properties(tally-pass PROPERTIES VISIBILITY_INLINES_HIDDEN ON)
