# Finds the LLVM that the plugin is built for, and the Clang that goes with it.
#
# Defines TALLY_CLANG, TALLY_CLANGXX and, if it is installed, TALLY_FLANG; TALLY_CLANG_OPTION_ARCHIVES,
# which hold Clang's table of options; and the target tally-llvm: LLVM's and Clang's headers and
# definitions, with no library, since a plugin takes its symbols from the program that loads it.

set(supported_llvms 19 22 14) # in order of preference
set(TALLY_LLVM_VERSION "" CACHE STRING "Major version of the LLVM to use; empty for the best there is")

# Sets `found` to the folder that holds an LLVM and its Clang, with their headers.
function(find_llvm_prefix version)
  foreach(prefix "/usr/lib/llvm-${version}" "/usr/lib64/llvm${version}")
    if(EXISTS "${prefix}/bin/clang" AND EXISTS "${prefix}/include/llvm/Pass.h"
        AND EXISTS "${prefix}/include/clang/Driver/Types.h")
      set(found "${prefix}" PARENT_SCOPE)
    endif()
  endforeach()
endfunction()

if(TALLY_LLVM_VERSION AND NOT TALLY_LLVM_VERSION IN_LIST supported_llvms)
  message(FATAL_ERROR "TALLY_LLVM_VERSION is '${TALLY_LLVM_VERSION}'. Set it to 14, 19 or 22.")
endif()
set(candidates ${TALLY_LLVM_VERSION})
if(NOT candidates)
  set(candidates ${supported_llvms})
endif()
# LLVM's package accepts only an exact minor version, so the folder chooses the major one.
set(found "")
foreach(version IN LISTS candidates)
  if(NOT found)
    find_llvm_prefix(${version})
  endif()
endforeach()
if(found OR LLVM_DIR)
  find_package(LLVM CONFIG QUIET HINTS "${found}" NO_DEFAULT_PATH)
else()
  find_package(LLVM CONFIG QUIET)
endif()

list(GET candidates 0 best)
set(remedy "Install clang-${best}, llvm-${best}-dev and libclang-${best}-dev, or set LLVM_DIR to the \
folder of LLVMConfig.cmake. A build folder keeps the LLVM that it found, so use a new one.")
list(JOIN candidates " or " wanted)
if(NOT LLVM_FOUND)
  message(FATAL_ERROR "LLVM ${wanted} was not found. ${remedy}")
elseif(NOT LLVM_VERSION_MAJOR IN_LIST candidates)
  message(FATAL_ERROR
    "${LLVM_DIR} holds LLVM ${LLVM_VERSION_MAJOR}, but LLVM ${wanted} is needed. ${remedy}")
endif()

set(TALLY_CLANG "${LLVM_TOOLS_BINARY_DIR}/clang" CACHE INTERNAL "The Clang that the plugin is built for")
set(TALLY_CLANGXX "${LLVM_TOOLS_BINARY_DIR}/clang++")
if(NOT EXISTS "${TALLY_CLANG}" OR NOT EXISTS "${LLVM_INCLUDE_DIR}/clang/Driver/Types.h")
  message(FATAL_ERROR "Clang and its headers were not found in ${LLVM_INSTALL_PREFIX}. "
    "Install clang-${LLVM_VERSION_MAJOR} and libclang-${LLVM_VERSION_MAJOR}-dev.")
endif()
set(TALLY_FLANG "")
if(EXISTS "${LLVM_TOOLS_BINARY_DIR}/flang-new" AND LLVM_VERSION_MAJOR GREATER 14)
  set(TALLY_FLANG "${LLVM_TOOLS_BINARY_DIR}/flang-new")
endif()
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
if(LLVM_VERSION_MAJOR EQUAL 14)
  list(REMOVE_ITEM archives LLVMTargetParser)
  target_compile_options(tally-llvm INTERFACE
    "SHELL:-include \"${PROJECT_SOURCE_DIR}/driver/llvm_versions.h\"")
  # Two methods of StringRef were renamed, which no header can make up for.
  target_compile_definitions(tally-llvm INTERFACE starts_with=startswith ends_with=endswith)
endif()
list(TRANSFORM archives REPLACE ".+" "${LLVM_LIBRARY_DIR}/lib\\0.a"
  OUTPUT_VARIABLE TALLY_CLANG_OPTION_ARCHIVES)
