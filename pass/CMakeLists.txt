# The LLVM plugin. It takes LLVM's symbols from the program that loads it.

add_library(tally-pass MODULE
  call_sites.cpp descriptors.cpp library_calls.cpp plugin.cpp probe_code.cpp probe_pass.cpp
  regions.cpp selection.cpp tail_calls.cpp virtual_calls.cpp)
target_link_libraries(tally-pass PRIVATE tally-llvm)
target_compile_options(tally-pass PRIVATE -fno-exceptions)
set_target_properties(tally-pass PROPERTIES VISIBILITY_INLINES_HIDDEN ON)
