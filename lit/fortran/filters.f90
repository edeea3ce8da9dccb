! Filters that were written for other compilers and tools find Flang's procedures.
!
! REQUIRES: flang
! RUN: mkdir %t && cd %t
! RUN: printf 'BEGIN_EXCLUDE_LIST\nGROW\nEND_EXCLUDE_LIST\n' > tau
! RUN: echo 'SCOREP_REGION_NAMES_BEGIN EXCLUDE MANGLED __shapes_MOD_area' > scorep
! RUN: %tally-fortran --tally-filter=tau --tally-filter=scorep --tally-exclude=MAIN__ %s -o app
! RUN: %tally inspect app | FileCheck %s --implicit-check-not='matched nothing'
! RUN: %tally inspect app --why SHRINK | grep "^'shrink' .* is probed"
!
! CHECK:      filtered out (--tally-exclude=MAIN__) MAIN{{$}}
! CHECK-NEXT: filtered out (tau:2) grow{{$}}
! CHECK-NEXT: filtered out (scorep:1) shapes::area{{$}}

module shapes
contains
  subroutine area
  end subroutine
end module

subroutine grow
end subroutine

subroutine shrink
end subroutine

program demo
  use shapes
  call area
  call grow
  call shrink
end program
