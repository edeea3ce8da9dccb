# The Debian package that `cpack` builds.

set(CPACK_GENERATOR DEB)
set(CPACK_SOURCE_GENERATOR "")
set(CPACK_PACKAGE_NAME tally)
set(CPACK_PACKAGE_CONTACT "The Tally maintainers" CACHE STRING "The Maintainer of the .deb")
set(CPACK_PACKAGE_DESCRIPTION "Tally is a profiler that costs little enough to leave on. Build a
program with tally-cc or tally-c++, run it, and read the result with tally report.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_VERBATIM_VARIABLES ON)

set(CPACK_PROJECT_CONFIG_FILE "${PROJECT_SOURCE_DIR}/cmake/deb_dependencies.cmake")
set(CPACK_TALLY_BUILD "${PROJECT_BINARY_DIR}")
set(CPACK_TALLY_CLANG "${TALLY_CLANG}")
set(CPACK_TALLY_RECOMMENDED "${LLVM_TOOLS_BINARY_DIR}/ld.lld" "${LLVM_TOOLS_BINARY_DIR}/llvm-ar"
  "${LLVM_TOOLS_BINARY_DIR}/clang-scan-deps")
set(CPACK_TALLY_SUGGESTED ${TALLY_FLANG})
include(CPack)
