! Each of a Fortran procedure's regions is named by the procedure and its own line.
!
! REQUIRES: flang
! RUN: %tally-fortran %O -fopenmp %s -o %t && env OMP_NUM_THREADS=2 %t 2>&1 | not grep OMP:
! RUN: %openmp-facts | grep region | FileCheck %s
! RUN: %tally report --top all | grep -c 'two \[parallel region:\(16\|20\)\]' | grep -x '[2-9]'
!
! Its loops have rows without probes too, and OpenMP does not warn of them.
! RUN: %flang -g -fopenmp %s -o %t && env OMP_NUM_THREADS=2 %tally run -- %t 2>&1 | not grep OMP:
! RUN: %openmp-facts | grep -c '^loop [0-9]* calls=1' | grep -x 2

subroutine two(a)
  double precision :: a(100)
  integer :: i
! CHECK: region two fortran.f90:[[#@LINE+1]] level=1 threads=2 calls=1
!$omp parallel do
  do i = 1, 100; a(i) = sin(a(i)); end do

! CHECK: region two fortran.f90:[[#@LINE+1]] level=1 threads=2 calls=1
!$omp parallel do
  do i = 1, 100; a(i) = cos(a(i)); end do
end subroutine

program main
  double precision :: a(100)
  a = 1
  call two(a)
  print *, a(1)
end program
