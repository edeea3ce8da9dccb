# Finds the LLVM that the plugin is built for, and the Clang that goes with it.
#
# Defines TALLY_CLANG and TALLY_CLANGXX, and the target tally-llvm: LLVM's and Clang's headers and
# definitions, with no library, since a plugin takes its symbols from the program that loads it.

set(TALLY_LLVM_VERSION 19 CACHE STRING "Major version of the LLVM to use, unless LLVM_DIR names one")

# LLVM's package accepts only an exact minor version, so the folder chooses the major one.
find_package(LLVM CONFIG QUIET HINTS "/usr/lib/llvm-${TALLY_LLVM_VERSION}"
  "/usr/lib64/llvm${TALLY_LLVM_VERSION}" NO_DEFAULT_PATH)
if(NOT LLVM_FOUND)
  message(FATAL_ERROR "LLVM ${TALLY_LLVM_VERSION} was not found. "
    "Install llvm-${TALLY_LLVM_VERSION}-dev, or set LLVM_DIR to the folder of LLVMConfig.cmake.")
endif()

set(TALLY_CLANG "${LLVM_TOOLS_BINARY_DIR}/clang" CACHE INTERNAL "The Clang that the plugin is built for")
set(TALLY_CLANGXX "${LLVM_TOOLS_BINARY_DIR}/clang++")
if(NOT EXISTS "${TALLY_CLANG}" OR NOT EXISTS "${LLVM_INCLUDE_DIR}/clang/Driver/Options.h")
  message(FATAL_ERROR "Clang and its headers were not found in ${LLVM_INSTALL_PREFIX}. "
    "Install clang-${LLVM_VERSION_MAJOR} and libclang-${LLVM_VERSION_MAJOR}-dev.")
endif()
message(STATUS "Using LLVM and Clang ${LLVM_PACKAGE_VERSION} in ${LLVM_INSTALL_PREFIX}")

separate_arguments(llvm_definitions UNIX_COMMAND "${LLVM_DEFINITIONS}")
add_library(tally-llvm INTERFACE)
target_include_directories(tally-llvm SYSTEM INTERFACE ${LLVM_INCLUDE_DIRS})
target_compile_definitions(tally-llvm INTERFACE ${llvm_definitions})
if(NOT LLVM_ENABLE_RTTI)
  target_compile_options(tally-llvm INTERFACE -fno-rtti)
endif()
