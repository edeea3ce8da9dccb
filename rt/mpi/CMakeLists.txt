# The MPI wrappers, built once for each MPI, since their ABIs differ. Each library is named after
# the one that it wraps, so that tally-cc can tell which fits: libmpi.so.40 gets libtally-mpi.so.40.

set(TALLY_MPI_COMPILERS "mpicc;mpicc.openmpi;mpicc.mpich" CACHE STRING
  "The mpicc of each MPI to build wrappers for; those that are not installed are skipped")

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_custom_target(tally-mpi)

# Sets `includes`, `library` and `soname` from the command that an mpicc would run.
function(describe_mpi compiler)
  set(soname "" PARENT_SCOPE)
  execute_process(COMMAND "${compiler}" -show OUTPUT_VARIABLE command ERROR_QUIET)
  separate_arguments(words UNIX_COMMAND "${command}")
  foreach(flag I L l)
    set(values_${flag} ${words})
    list(FILTER values_${flag} INCLUDE REGEX "^-${flag}.")
    list(TRANSFORM values_${flag} REPLACE "^-${flag}(.*)" "\\1")
  endforeach()
  list(FILTER values_l INCLUDE REGEX "^mpi")
  list(POP_BACK values_l name)
  foreach(folder IN LISTS values_L CMAKE_C_IMPLICIT_LINK_DIRECTORIES)
    if(name AND EXISTS "${folder}/lib${name}.so")
      execute_process(COMMAND "${CMAKE_OBJDUMP}" -p "${folder}/lib${name}.so"
        OUTPUT_VARIABLE headers)
      string(REGEX MATCH "SONAME +lib([^\n]+)" found "${headers}")
      set(soname "${CMAKE_MATCH_1}" PARENT_SCOPE)
      set(includes ${values_I} PARENT_SCOPE)
      set(library "${folder}/lib${name}.so" PARENT_SCOPE)
      return()
    endif()
  endforeach()
endfunction()

set(is_first ON)
foreach(compiler IN LISTS TALLY_MPI_COMPILERS)
  describe_mpi("${compiler}")
  set(target "tally-${soname}")
  if(NOT soname)
    message(STATUS "'${compiler}' is missing or names no shared MPI library: it gets no wrappers")
  elseif(NOT TARGET ${target})
    add_library(${target} SHARED ${sources})
    # For --tally-static-runtime.
    add_library(${target}.a STATIC $<TARGET_OBJECTS:${target}>)
    set_target_properties(${target}.a PROPERTIES SUFFIX "" LINKER_LANGUAGE C)
    # The linters need to see the sources only once.
    set_target_properties(${target} PROPERTIES SUFFIX "" LINKER_LANGUAGE C
      CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON BUILD_RPATH_USE_ORIGIN ON
      EXPORT_COMPILE_COMMANDS ${is_first})
    target_include_directories(${target} SYSTEM PRIVATE ${includes})
    target_compile_definitions(${target} PRIVATE OMPI_SKIP_MPICXX MPICH_SKIP_MPICXX)
    # A vector load of fields that were just stored one by one stalls for longer than it saves.
    target_compile_options(${target} PRIVATE -fno-tree-slp-vectorize)
    target_compile_options(${target} PRIVATE -O2 -fno-exceptions -fno-rtti -fno-threadsafe-statics
      -fno-strict-aliasing -fno-plt -U_GLIBCXX_ASSERTIONS)
    target_link_libraries(${target} PRIVATE tally-shared "${library}")
    # MPI keeps the address of a callback in it.
    target_link_options(${target} PRIVATE "LINKER:-z,nodelete,--as-needed")
    add_dependencies(tally-mpi ${target} ${target}.a)
    # The address of MPI_Send must be this library's own, wherever it comes in the loader's order.
    target_link_options(${target} PRIVATE "LINKER:-Bsymbolic-functions")
    set_target_properties(${target} PROPERTIES INSTALL_RPATH "$ORIGIN")
    install(TARGETS ${target} ${target}.a DESTINATION ${TALLY_HOME}/lib)
    set(is_first OFF)
  endif()
endforeach()
