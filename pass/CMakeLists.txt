# The LLVM plugin. It takes LLVM's symbols from the program that loads it.

# Functions' names and the filters that match them, which need no IR. The driver shares them.
file(GLOB_RECURSE shared_sources CONFIGURE_DEPENDS shared/*.cpp)
add_library(tally-names STATIC ${shared_sources})
target_link_libraries(tally-names PUBLIC tally-llvm)
set_target_properties(tally-names PROPERTIES POSITION_INDEPENDENT_CODE ON
  CXX_VISIBILITY_PRESET hidden ARCHIVE_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(tally-pass MODULE ${sources})
target_link_libraries(tally-pass PRIVATE tally-names)
target_compile_options(tally-pass PRIVATE -fno-exceptions)
set_target_properties(tally-pass PROPERTIES VISIBILITY_INLINES_HIDDEN ON)
