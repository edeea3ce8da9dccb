cmake_minimum_required(VERSION 3.20)
project(Tally VERSION 0.1.0 LANGUAGES C CXX ASM
  DESCRIPTION "Counts every call of a program and says where its time goes")

option(TALLY_WERROR "Treat compiler warnings as errors" OFF)
option(BUILD_TESTING "Build the tests whose tools are installed" ON)

include(cmake/settings.cmake)

# The plugin and the commands run where programs are built, so another machine needs only this.
if(CMAKE_CROSSCOMPILING)
  add_subdirectory(rt)
  return()
endif()

include(cmake/llvm.cmake)

add_subdirectory(pass)
add_subdirectory(rt)
add_subdirectory(driver)

include(cmake/install.cmake)
include(cmake/deb.cmake)

if(BUILD_TESTING)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(lit)
endif()

include(cmake/precompile.cmake)
