# Everything that builds and tests Tally, from conda-forge, for a machine without root or apt.
# `./dev` makes this environment by itself; docs/installing.md says how to do it by hand.
name: tally
channels:
  - conda-forge
  - nodefaults
dependencies:
  # The compilers that Tally is built with and for. Their programs run from glibc 2.28 on.
  - clangdev=22
  - clangxx=22
  - llvmdev=22
  - lld=22
  - sysroot_linux-64=2.28
  # The build. npm brings D3 for the page, which conda-forge lacks.
  - cmake
  - ninja
  - cli11
  - elfutils
  - ncurses
  - zlib
  - zstd
  - nodejs
  # The tests.
  - catch2=2
  - compiler-rt=22
  - llvm-openmp=22
  - lit
  - psutil
  - make
  - pkgconf
