# The runtime: libtally.so and libtally.a, which need libc alone.

if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(aarch64|arm64)$")
  set(machine aarch64)
  set(no_vectors -mgeneral-regs-only)
  # Outlined atomics would bring a constructor. A program has branch protection only if all of its
  # objects do.
  add_compile_options(-mno-outline-atomics -mbranch-protection=standard)
else()
  set(machine x86_64)
  # A program has shadow stacks only if all of its objects allow them.
  add_compile_options(-fcf-protection=full)
  # Under -mgeneral-regs-only, Clang rejects the long double functions in the C++ headers.
  set(no_vectors -mno-sse -mno-mmx)
endif()

# Makes an object library of the given folders.
function(add_rooms target)
  list(TRANSFORM ARGN APPEND /*.cpp)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${ARGN})
  add_library(${target} OBJECT ${sources})
  set_target_properties(${target} PROPERTIES
    POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
  # Optimised in every build type, and with no hidden calls to libc, libm or a C++ library.
  target_compile_options(${target} PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:-O2;-fno-builtin;\
-fno-exceptions;-fno-rtti;-fno-threadsafe-statics;-fno-stack-protector;-fno-strict-aliasing;\
-fno-plt;-fno-math-errno;-U_FORTIFY_SOURCE;-U_GLIBCXX_ASSERTIONS>")
  # Unlike GCC, Clang wants each definition to repeat the public header's nothrow.
  target_compile_options(${target} PRIVATE
    $<$<COMPILE_LANG_AND_ID:CXX,Clang>:-Wno-missing-exception-spec>)
endfunction()

# These can run inside a probe, while the program's vector registers are live.
add_rooms(tally-probe-side os store calls about events heap io kokkos latency light locks memory
  metrics openmp origins ranks samples snapshots process)
target_sources(tally-probe-side PRIVATE calls/hooks_${machine}.S light/hooks_${machine}.S
  process/signal_entry_${machine}.S)
target_compile_options(tally-probe-side PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:${no_vectors}>")
# A static program runs part of it before its table of addresses is relocated.
set_source_files_properties(calls/resolvers.cpp PROPERTIES COMPILE_OPTIONS -fplt)
# These are reached by an ordinary call, or through callLibc(), and may use floating point.
add_rooms(tally-call-side print api)

set(objects $<TARGET_OBJECTS:tally-probe-side> $<TARGET_OBJECTS:tally-call-side>)
add_library(tally-shared SHARED ${objects})
add_library(tally-static STATIC ${objects})
set_target_properties(tally-shared tally-static PROPERTIES OUTPUT_NAME tally LINKER_LANGUAGE C)
# Never unloaded, as its thread and its destructors outlive any plugin that brought it in.
target_link_options(tally-shared PRIVATE
  "LINKER:-z,now,-z,nodelete,-z,defs,--as-needed,--exclude-libs,ALL")
# Before glibc 2.34, these parts of libc are libraries of their own.
target_link_libraries(tally-shared PRIVATE pthread dl)

# What --tally-static-runtime links. It is no archive, whose symbols --exclude-libs would hide.
set(whole "${PROJECT_BINARY_DIR}/lib/libtally-whole.o")
add_custom_command(OUTPUT "${whole}" DEPENDS tally-static VERBATIM
  COMMAND "${CMAKE_LINKER}" -r --whole-archive $<TARGET_FILE:tally-static> -o "${whole}")
add_custom_target(tally-whole-file DEPENDS "${whole}")
add_dependencies(tally-shared tally-whole-file)

# See calls/position.cpp.
add_library(tally-position OBJECT calls/position.cpp)
set_target_properties(tally-position PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_compile_options(tally-position PRIVATE -O2 -g0)
target_compile_definitions(tally-position PRIVATE TALLY_POSITION_FOR_PROGRAM)
set(position "${PROJECT_BINARY_DIR}/lib/libtally-position.o")
add_custom_command(OUTPUT "${position}" DEPENDS tally-position $<TARGET_OBJECTS:tally-position>
  COMMAND "${CMAKE_COMMAND}" -E copy $<TARGET_OBJECTS:tally-position> "${position}")
add_custom_target(tally-position-file DEPENDS "${position}")
add_dependencies(tally-shared tally-position-file)

# What `tally run` preloads. It brings the runtime in where that is wanted.
add_library(tally-preload SHARED preload/preload.cpp)
set_target_properties(tally-preload PROPERTIES LINKER_LANGUAGE C CXX_VISIBILITY_PRESET hidden)
target_compile_options(tally-preload PRIVATE -O2 -fno-exceptions -U_GLIBCXX_ASSERTIONS)
target_link_libraries(tally-preload PRIVATE dl)
target_link_options(tally-preload PRIVATE "LINKER:-z,now,-z,defs,--as-needed")
add_dependencies(tally-shared tally-preload)

configure_file(libtally.exports "${PROJECT_BINARY_DIR}/lib/libtally.exports" COPYONLY)
configure_file(include/tally.f90 "${PROJECT_BINARY_DIR}/include/tally.f90" COPYONLY)
foreach(header tally.h detail.h disabled.h folder.h inputs.h)
  configure_file(include/tally/${header} "${PROJECT_BINARY_DIR}/include/tally/${header}" COPYONLY)
endforeach()

if(CMAKE_CROSSCOMPILING)
  # Where the wrappers look for the runtime of another architecture.
  install(TARGETS tally-shared tally-static DESTINATION lib/${machine}-linux-gnu)
  install(FILES "${position}" "${whole}" DESTINATION lib/${machine}-linux-gnu)
else()
  add_subdirectory(mpi)
endif()
