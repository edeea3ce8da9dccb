# Runs in cpack: asks dpkg which packages hold what the built Tally uses.
#
# CPack's own use of dpkg-shlibdeps would make the package depend on every MPI that it has wrappers
# for, though each is loaded only by a program that has that MPI already.

if(NOT CPACK_GENERATOR STREQUAL "DEB")
  return()
endif()

function(packages_that_own result)
  set(packages "")
  foreach(file IN LISTS ARGN)
    file(REAL_PATH "${file}" file)
    execute_process(COMMAND dpkg-query --search "${file}" OUTPUT_VARIABLE line ERROR_QUIET)
    string(REGEX MATCH "^[^:]+" package "${line}")
    list(APPEND packages ${package})
  endforeach()
  list(JOIN packages ", " packages)
  set(${result} "${packages}" PARENT_SCOPE)
endfunction()

function(packages_loaded_by result)
  # dpkg-shlibdeps works only in what looks like a source package.
  set(folder "${CPACK_TALLY_BUILD}/shlibdeps")
  file(WRITE "${folder}/debian/control" "")
  execute_process(COMMAND dpkg-shlibdeps -O --warnings=0 ${ARGN} WORKING_DIRECTORY "${folder}"
    OUTPUT_VARIABLE line ERROR_VARIABLE errors)
  if(NOT line MATCHES "shlibs:Depends=([^\n]+)")
    message(FATAL_ERROR "dpkg-shlibdeps, which is in dpkg-dev, found no dependencies.\n${errors}")
  endif()
  set(${result} "${CMAKE_MATCH_1}" PARENT_SCOPE)
endfunction()

packages_that_own(clang "${CPACK_TALLY_CLANG}")
if(NOT clang)
  message(FATAL_ERROR "${CPACK_TALLY_CLANG} is from no Debian package, so a .deb cannot depend on "
    "it. Build Tally for a packaged LLVM, or make an archive with `cpack -G TGZ`.")
endif()

set(binaries bin/tally bin/tally-cc lib/libtally-pass.so lib/libtally.so)
list(TRANSFORM binaries PREPEND "${CPACK_TALLY_BUILD}/")
packages_loaded_by(libraries ${binaries})
set(CPACK_DEBIAN_PACKAGE_DEPENDS "${clang}, ${libraries}")
packages_that_own(CPACK_DEBIAN_PACKAGE_RECOMMENDS ${CPACK_TALLY_RECOMMENDED})
packages_that_own(CPACK_DEBIAN_PACKAGE_SUGGESTS ${CPACK_TALLY_SUGGESTED})
