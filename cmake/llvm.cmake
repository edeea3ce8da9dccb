# Finds the LLVM that the plugin is built for, and the Clang that goes with it.
#
# Defines TALLY_CLANG, TALLY_CLANGXX and, if it is installed, TALLY_FLANG; TALLY_CLANG_OPTION_ARCHIVES,
# which hold Clang's table of options; and the target tally-llvm: LLVM's and Clang's headers and
# definitions, with no library, since a plugin takes its symbols from the program that loads it.

set(oldest_llvm 14)
set(newest_llvm 22) # that is known to work
set(TALLY_LLVM_VERSION "" CACHE STRING "Major version of the LLVM to use; empty for the best there is")

if(TALLY_LLVM_VERSION AND NOT TALLY_LLVM_VERSION GREATER_EQUAL oldest_llvm)
  message(FATAL_ERROR
    "TALLY_LLVM_VERSION is '${TALLY_LLVM_VERSION}'. Set it to ${oldest_llvm} or a later version.")
endif()

# The folders that may hold an LLVM, best first: an active conda environment, the system's LLVM 19,
# its others from the newest known one down, its later ones, and that of the Clang on the PATH.
set(prefixes $ENV{CONDA_PREFIX})
set(versions 19)
foreach(version RANGE ${newest_llvm} ${oldest_llvm} -1)
  list(APPEND versions ${version})
endforeach()
foreach(version RANGE ${newest_llvm} 40)
  list(APPEND versions ${version})
endforeach()
foreach(version IN LISTS versions)
  list(APPEND prefixes "/usr/lib/llvm-${version}" "/usr/lib64/llvm${version}")
endforeach()
find_program(TALLY_CLANG_ON_PATH clang)
if(TALLY_CLANG_ON_PATH)
  file(REAL_PATH "${TALLY_CLANG_ON_PATH}" clang)
  get_filename_component(prefix "${clang}/../.." ABSOLUTE)
  list(APPEND prefixes "${prefix}")
endif()

# LLVM's package accepts only an exact minor version, so the folder chooses the major one.
set(found "")
foreach(prefix IN LISTS prefixes)
  set(header "${prefix}/include/llvm/Config/llvm-config.h")
  if(NOT found AND EXISTS "${prefix}/bin/clang" AND EXISTS "${header}"
      AND EXISTS "${prefix}/include/clang/Driver/Types.h")
    file(STRINGS "${header}" wanted REGEX "define LLVM_VERSION_MAJOR ${TALLY_LLVM_VERSION}")
    if(wanted OR NOT TALLY_LLVM_VERSION)
      set(found "${prefix}")
    endif()
  endif()
endforeach()
if(found OR LLVM_DIR)
  find_package(LLVM CONFIG QUIET HINTS "${found}" NO_DEFAULT_PATH)
else()
  find_package(LLVM CONFIG QUIET)
endif()

set(best 19)
set(wanted "${oldest_llvm} or later")
if(TALLY_LLVM_VERSION)
  set(best ${TALLY_LLVM_VERSION})
  set(wanted ${TALLY_LLVM_VERSION})
endif()
set(remedy "Install clang-${best}, llvm-${best}-dev and libclang-${best}-dev, or the environment of \
environment.yml, or set LLVM_DIR to the folder of LLVMConfig.cmake. A build folder keeps the LLVM \
that it found, so use a new one.")
if(NOT LLVM_FOUND)
  message(FATAL_ERROR "LLVM ${wanted} was not found. ${remedy}")
elseif(LLVM_VERSION_MAJOR LESS oldest_llvm
    OR (TALLY_LLVM_VERSION AND NOT LLVM_VERSION_MAJOR EQUAL TALLY_LLVM_VERSION))
  message(FATAL_ERROR
    "${LLVM_DIR} holds LLVM ${LLVM_VERSION_MAJOR}, but LLVM ${wanted} is needed. ${remedy}")
elseif(LLVM_VERSION_MAJOR GREATER newest_llvm)
  message(WARNING "LLVM ${LLVM_VERSION_MAJOR} is newer than ${newest_llvm}, the last that Tally was "
    "tested with. If the build succeeds, run the tests before you trust its counts.")
endif()

set(TALLY_CLANG "${LLVM_TOOLS_BINARY_DIR}/clang" CACHE INTERNAL "The Clang that the plugin is built for")
set(TALLY_CLANGXX "${LLVM_TOOLS_BINARY_DIR}/clang++")
if(NOT EXISTS "${TALLY_CLANG}" OR NOT EXISTS "${LLVM_INCLUDE_DIR}/clang/Driver/Types.h")
  message(FATAL_ERROR "Clang and its headers were not found in ${LLVM_INSTALL_PREFIX}. "
    "Install clang-${LLVM_VERSION_MAJOR} and libclang-${LLVM_VERSION_MAJOR}-dev.")
endif()
# Flang has had two names, and before version 19 it lacks options that the wrapper needs.
set(TALLY_FLANG "")
foreach(name flang-new flang)
  if(NOT TALLY_FLANG AND EXISTS "${LLVM_TOOLS_BINARY_DIR}/${name}" AND LLVM_VERSION_MAJOR GREATER 18)
    set(TALLY_FLANG "${LLVM_TOOLS_BINARY_DIR}/${name}")
  endif()
endforeach()
message(STATUS "Using LLVM and Clang ${LLVM_PACKAGE_VERSION} in ${LLVM_INSTALL_PREFIX}")

separate_arguments(llvm_definitions UNIX_COMMAND "${LLVM_DEFINITIONS}")
add_library(tally-llvm INTERFACE)
target_include_directories(tally-llvm SYSTEM INTERFACE ${LLVM_INCLUDE_DIRS})
target_compile_definitions(tally-llvm INTERFACE ${llvm_definitions})
if(NOT LLVM_ENABLE_RTTI)
  target_compile_options(tally-llvm INTERFACE -fno-rtti)
endif()

set(archives clangDriver clangOptions LLVMOption LLVMTargetParser LLVMSupport LLVMDemangle)
if(LLVM_VERSION_MAJOR LESS 22)
  list(REMOVE_ITEM archives clangOptions)
endif()
if(LLVM_VERSION_MAJOR LESS 16)
  list(REMOVE_ITEM archives LLVMTargetParser)
  target_compile_options(tally-llvm INTERFACE
    "SHELL:-include \"${PROJECT_SOURCE_DIR}/driver/llvm_versions.h\"")
  # Some methods of StringRef were renamed, which no header can make up for.
  target_compile_definitions(tally-llvm INTERFACE starts_with=startswith ends_with=endswith
    ends_with_insensitive=endswith_insensitive)
endif()
list(TRANSFORM archives REPLACE ".+" "${LLVM_LIBRARY_DIR}/lib\\0.a"
  OUTPUT_VARIABLE TALLY_CLANG_OPTION_ARCHIVES)
