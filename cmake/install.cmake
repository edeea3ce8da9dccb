# What `cmake --install` puts where. No installed file names the prefix, so the tree can move.
#
# A prefix such as /usr or ~/.local also holds other headers and libraries, which must not get onto
# the include path or the rpath of a user's program. So Tally's own files keep to TALLY_HOME, where
# the wrappers find them, and the usual folders have links to them.

include(CMakePackageConfigHelpers)

install(TARGETS tally tally-cc tally-c++ tally-clang-scan-deps DESTINATION ${TALLY_HOME}/bin)
install(TARGETS tally-pass tally-shared tally-static tally-preload DESTINATION ${TALLY_HOME}/lib)
install(FILES rt/libtally.exports "${PROJECT_BINARY_DIR}/lib/libtally-position.o"
  "${PROJECT_BINARY_DIR}/lib/libtally-whole.o" DESTINATION ${TALLY_HOME}/lib)
install(FILES rt/include/tally.f90 DESTINATION ${TALLY_HOME}/include)
install(DIRECTORY rt/include/tally DESTINATION ${TALLY_HOME}/include FILES_MATCHING PATTERN *.h)
install(CODE "set(TALLY_HOME ${TALLY_HOME})")
install(SCRIPT cmake/link_installed.cmake)

set(configured "${PROJECT_BINARY_DIR}/installed")
configure_file(cmake/installed/tally.pc.in "${configured}/tally.pc" @ONLY)
configure_file(cmake/installed/TallyConfig.cmake.in "${configured}/TallyConfig.cmake" @ONLY)
write_basic_package_version_file("${configured}/TallyConfigVersion.cmake"
  COMPATIBILITY SameMajorVersion)
install(FILES "${configured}/tally.pc" DESTINATION lib/pkgconfig)
install(FILES "${configured}/TallyConfig.cmake" "${configured}/TallyConfigVersion.cmake"
  DESTINATION lib/cmake/Tally)

install(FILES README.md DESTINATION share/doc/tally)
install(DIRECTORY docs DESTINATION share/doc/tally)
