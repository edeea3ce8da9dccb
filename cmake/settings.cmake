# The language, warnings and output folders that every target shares.

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Debug, Release, RelWithDebInfo or MinSizeRel" FORCE)
endif()

set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# The build folder has the shape of an installed tree, so the programs work in place.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")
set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")

# Where that tree is installed, under the prefix; install.cmake says why.
set(TALLY_HOME lib/tally)
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)

add_compile_options(-Wall -Wextra)
if(TALLY_WERROR)
  add_compile_options(-Werror)
  # Clang 19 finds a deprecated call within libstdc++ 12's own std::stable_sort.
  add_compile_options($<$<COMPILE_LANG_AND_ID:CXX,Clang>:-Wno-error=deprecated-declarations>)
endif()

# This is read from the environment and not cached, so that no later build stays slow by accident.
if(DEFINED ENV{TALLY_QUICK_BUILD} AND NOT CMAKE_CROSSCOMPILING)
  add_compile_options(-O0)
endif()

include_directories("${PROJECT_SOURCE_DIR}")
