# The tally command, and the library that holds all of it but its command line.

add_subdirectory(wrapper)

find_package(CLI11 REQUIRED)
find_package(ZLIB REQUIRED)
set(CURSES_NEED_NCURSES ON)
set(CURSES_NEED_WIDE ON)
find_package(Curses REQUIRED)
find_library(TALLY_LIBELF elf REQUIRED)
find_library(TALLY_LIBZSTD zstd REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" *.cpp)
list(FILTER sources EXCLUDE REGEX "^(wrapper/|manual/|commands/main)")
add_library(tally-core STATIC ${sources})
set_target_properties(tally-core PROPERTIES
  ARCHIVE_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
# The static components start far sooner than the shared LLVM.
target_link_libraries(tally-core PUBLIC tally-names LLVMSupport LLVMDemangle "${TALLY_LIBELF}"
  "${TALLY_LIBZSTD}" ZLIB::ZLIB ${CURSES_LIBRARIES})
target_link_libraries(tally-core PUBLIC LLVMDebugInfoDWARF LLVMObject)
target_include_directories(tally-core SYSTEM PRIVATE ${CURSES_INCLUDE_DIRS})
target_link_libraries(tally-core PUBLIC tally-wrapper)
add_subdirectory(page)
add_subdirectory(manual)

add_executable(tally commands/main.cpp)
target_link_libraries(tally PRIVATE tally-core CLI11::CLI11)
target_compile_definitions(tally PRIVATE TALLY_VERSION="${PROJECT_VERSION}")
# Optimising CLI11 takes long and gains nothing.
target_compile_options(tally PRIVATE -O0)
target_link_options(tally PRIVATE LINKER:--as-needed,--gc-sections)
