! Fortran takes light probes too.
!
! REQUIRES: flang
! RUN: %tally-fortran -O0 --tally-light %s -o %t && %t | grep -x ' 10'
! RUN: %facts | FileCheck %s
!
! CHECK-DAG: function step_ calls=10 child_calls=0 native=0
! CHECK-DAG: site _QQmain -> step_ direct calls=10

n = 0
do i = 1, 10
  call step(n)
end do
print *, n
end

subroutine step(n)
  n = n + 1
end
