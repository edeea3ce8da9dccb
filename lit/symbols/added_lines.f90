! tally-fortran adds line tables too, unless the command has a -g option.
!
! REQUIRES: flang
! RUN: mkdir %t && cd %t && %tally-fortran -O2 %s -o x
! RUN: %look lines x '(call|bl).*<_FortranAioBeginExternalListOutput' | FileCheck %s
! RUN: %tally-fortran -O2 -g0 -c %s -o bare.o && llvm-readelf --sections bare.o | not grep -F .debug
!
! CHECK: | _QFPgreet added_lines.f90:[[#@LINE+6]] | _QQmain added_lines.f90:[[#@LINE+3]]

program lines
  call greet()
contains
  subroutine greet()
    print *, 'hello'
  end subroutine
end program
