! tally-fortran adds line tables too, unless the command has a -g option.
!
! REQUIRES: flang
! RUN: mkdir %t && cd %t && %tally-fortran -O2 %s -o x && ./x
! RUN: %tally report --lines churn | FileCheck %s
! RUN: %tally-fortran -O2 -g0 -c %s -o bare.o && llvm-readelf --sections bare.o | not grep -F .debug
!
! CHECK: churn added_lines.f90:[[#@LINE+15]] do i = 1, 200000
! CHECK: -{{.*}}churn added_lines.f90:[[#@LINE+7]] call churn(x)

program lines
  real :: x
  integer :: round
  x = 0
  do round = 1, 200
    call churn(x)
  end do
  print *, x
contains
  subroutine churn(x)
    real :: x
    integer :: i
    do i = 1, 200000; x = sqrt(x + i); end do
  end subroutine
end program
