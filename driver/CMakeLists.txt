# The tally command, and the library that holds all of it but its command line.

add_subdirectory(wrapper)

find_package(CLI11 REQUIRED)
find_library(TALLY_LIBELF elf REQUIRED)

add_library(tally-core STATIC
  analysis/notes.cpp analysis/query.cpp analysis/sums.cpp
  commands/options.cpp commands/report.cpp commands/run.cpp
  model/demangle.cpp model/names.cpp model/profile.cpp
  reader/elf_symbols.cpp reader/heap_reader.cpp
  reader/profile_file.cpp reader/reader.cpp reader/regular_file.cpp
  reader/runs.cpp reader/thread_reader.cpp
  reader/memory_reader.cpp reader/static_data.cpp views/memory_data.cpp views/text_memory.cpp
  support/problem.cpp support/text.cpp
  views/csv.cpp views/heap.cpp
  views/json.cpp views/lookalikes.cpp
  views/page.cpp views/report.cpp views/table.cpp views/text.cpp
  views/text_calls.cpp views/text_heap.cpp views/text_processes.cpp views/text_times.cpp)
set_target_properties(tally-core PROPERTIES
  ARCHIVE_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
# The static components start far sooner than the shared LLVM.
target_link_libraries(tally-core PUBLIC tally-llvm LLVMSupport LLVMDemangle "${TALLY_LIBELF}")

add_executable(tally commands/main.cpp)
target_link_libraries(tally PRIVATE tally-core CLI11::CLI11)
target_compile_definitions(tally PRIVATE TALLY_VERSION="${PROJECT_VERSION}")
# Optimising CLI11 takes long and gains nothing.
target_compile_options(tally PRIVATE -O0)
target_link_options(tally PRIVATE LINKER:--as-needed,--gc-sections)
