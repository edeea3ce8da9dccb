# Runs the lit tests through CTest. lit.cfg.py says how to write one.

if(LLVM_INSTALL_PREFIX STREQUAL "$ENV{CONDA_PREFIX}")
  set(conda_bin "${LLVM_TOOLS_BINARY_DIR}")
endif()
# lit needs psutil for its timeouts, so prefer the Python that conda's or the system's packages extend.
find_program(TALLY_PYTHON python3 HINTS ${conda_bin} /usr/bin)
# The tests use more of lit than LLVM 14's has.
find_program(TALLY_LIT NAMES lit.py lit llvm-lit NAMES_PER_DIR
  HINTS ${conda_bin} /usr/lib/llvm-19/build/utils/lit "${LLVM_TOOLS_BINARY_DIR}" /usr/lib/llvm-22/bin)
find_path(TALLY_TEST_TOOLS FileCheck NO_DEFAULT_PATH
  HINTS "${LLVM_TOOLS_BINARY_DIR}" "${LLVM_INSTALL_PREFIX}/libexec/llvm")
if(NOT TALLY_PYTHON OR NOT TALLY_LIT OR NOT TALLY_TEST_TOOLS)
  message(STATUS "Python, lit or FileCheck was not found: the lit tests are left out")
  return()
endif()

configure_file(lit.site.cfg.py.in lit.site.cfg.py @ONLY)

add_test(NAME lit COMMAND "${TALLY_PYTHON}" "${TALLY_LIT}" --succinct --verbose --workers 2
  --timeout 300 "${CMAKE_CURRENT_BINARY_DIR}")
