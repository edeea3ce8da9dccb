# tally-cc and tally-c++, and the library that holds all of their logic.

add_library(tally-wrapper STATIC
  command_line.cpp flang.cpp gfortran.cpp hidden_inputs.cpp invocation.cpp launcher.cpp
  mpi_library.cpp own_options.cpp rewrite.cpp run.cpp toolchain.cpp)
set_target_properties(tally-wrapper PROPERTIES
  ARCHIVE_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
set_source_files_properties(toolchain.cpp PROPERTIES
  COMPILE_DEFINITIONS "TALLY_LLVM_BIN=\"${LLVM_TOOLS_BINARY_DIR}\";TALLY_FLANG=\"${TALLY_FLANG}\"")

# Loading the shared Clang and LLVM would cost as much as starting the compiler a second time.
# Their CMake targets bring the shared libraries with them, so the archives are named by path.
# Only the option and file type tables are used: dropping the rest of the driver also drops its
# references to other libraries.
find_library(TALLY_LIBELF elf REQUIRED)
target_link_libraries(tally-wrapper PRIVATE tally-names "${TALLY_LIBELF}")
# The target LLVMSupport adds the system libraries that its archive needs.
target_link_libraries(tally-wrapper PRIVATE ${TALLY_CLANG_OPTION_ARCHIVES} LLVMSupport)
target_compile_definitions(tally-wrapper PRIVATE TALLY_WRAPPER)
target_link_options(tally-wrapper INTERFACE LINKER:--as-needed,--gc-sections)

add_executable(tally-cc cc_main.cpp)
add_executable(tally-c++ cxx_main.cpp)
# CMake looks for its scanner of C++20 modules beside the compiler, and under the compiler's prefix.
add_executable(tally-clang-scan-deps scanner_main.cpp)
add_dependencies(tally-c++ tally-clang-scan-deps)
foreach(wrapper tally-cc tally-c++ tally-clang-scan-deps)
  target_link_libraries(${wrapper} PRIVATE tally-wrapper)
endforeach()

# Only the Flang of the same LLVM can load the plugin, and read the module file that it wrote.
if(TALLY_FLANG)
  set(module_source "${PROJECT_SOURCE_DIR}/rt/include/tally.f90")
  set(module "${PROJECT_BINARY_DIR}/include/tally.mod")
  # Flang leaves a module file alone if its text would not change.
  add_custom_command(OUTPUT "${module}" DEPENDS "${module_source}" VERBATIM
    COMMAND "${TALLY_FLANG}" -fsyntax-only -module-dir "${PROJECT_BINARY_DIR}/include" "${module_source}"
    COMMAND "${CMAKE_COMMAND}" -E touch "${module}")
  add_executable(tally-fortran fortran_main.cpp "${module}")
  target_link_libraries(tally-fortran PRIVATE tally-wrapper)
  install(TARGETS tally-fortran DESTINATION ${TALLY_HOME}/bin)
  install(FILES "${module}" DESTINATION ${TALLY_HOME}/include)
else()
  message(STATUS "Flang ${LLVM_VERSION_MAJOR} was not found: tally-fortran is left out")
endif()

# CMake takes the "tally-" of a compiler's name for a cross toolchain's prefix, and will build a
# static library under LTO only with an archiver whose name has it too.
foreach(tool llvm-ar llvm-ranlib)
  add_custom_command(TARGET tally-cc POST_BUILD VERBATIM COMMAND "${CMAKE_COMMAND}" -E
    create_symlink "${LLVM_TOOLS_BINARY_DIR}/${tool}" "$<TARGET_FILE_DIR:tally-cc>/tally-${tool}")
  install(FILES "$<TARGET_FILE_DIR:tally-cc>/tally-${tool}" DESTINATION ${TALLY_HOME}/bin)
endforeach()
