! A Fortran program behaves as without Tally, and its procedures and regions are counted and named.
!
! REQUIRES: flang
! RUN: mkdir %t && cd %t && %tally-fortran -Werror %O --tally-before-inlining -c %s -o app.o
! RUN: %tally-fortran app.o -o app && env TALLY_PRINT=timers ./app 2>table | grep -x 'sum 30'
! RUN: %facts | FileCheck %s
! RUN: FileCheck %s --check-prefix=NAMES < table
! RUN: %tally report | FileCheck %s --check-prefix=NAMES
! RUN: %facts --check 'sorted(row("odd step")["groups"]) == ["disk", "io"]' \
! RUN:   --check 'row("all")["groups"] == ["app"]' \
! RUN:   --check '[(v["name"], v["count"], v["max"]) for v in report["values"]] == [("w", 4, 4)]' \
! RUN:   | not grep tally_fortran
! RUN: %tally report --about | grep 'note.mesh  *coarse$'
! RUN: %tally report --events | grep 'all done'
! RUN: llvm-readelf --sections app.o | grep -F .debug_line
!
! Filters take the readable names, and a static link needs no more than a dynamic one.
! RUN: %tally-fortran -static --tally-exclude='shapes::area*' %s -o few && ./few
! RUN: %facts --check 'row("_QMshapesParea")["native"]' --check 'calls("grow_") == 4'
!
! NAMES-DAG: {{ }}shapes::area::square{{$| }}
! NAMES-DAG: {{ }}shapes::detail::bump{{$| }}
! NAMES-DAG: {{ }}MAIN::finish{{$| }}
! NAMES-DAG: {{ }}MAIN{{$| }}
! NAMES-DAG: {{ }}grow{{$| }}

module shapes
  type :: box
    real :: w = 0
  contains
    procedure :: area
  end type
  interface
    module subroutine widen(b)
      type(box) :: b
    end subroutine
  end interface
contains
  ! CHECK-DAG: function _QMshapesParea calls=4 child_calls=4 {{.*}} file=procedures.f90 line=[[#@LINE+1]]
  real function area(b)
    class(box), intent(in) :: b
    area = square(b%w)
  contains
    real function square(x)
      square = x*x
    end function
  end function
end module

submodule (shapes) detail
contains
  module subroutine widen(b)
    type(box) :: b
    call bump(b%w)
  end subroutine
  subroutine bump(x)
    x = x + 1
  end subroutine
end submodule

subroutine grow(b)
  use shapes
  type(box) :: b
  call widen(b)
end subroutine

program demo
  use shapes
  use tally
  class(box), allocatable :: b
  character(len=20) :: padded = "odd step"
  total = 0
  allocate (b)
  call tally_note("mesh", "coarse  ")
  ! CHECK-DAG: function all calls=1 {{.*}} file=procedures.f90 line=[[#@LINE+1]]
  call tally_begin("all")
  do i = 1, 4
    ! CHECK-DAG: path main > _QQmain > all > grow_ calls=2
    ! CHECK-DAG: path main > _QQmain > all > odd step > grow_ calls=2
    if (mod(i, 2) == 1) call tally_begin(padded, "io,disk")
    call grow(b)
    if (mod(i, 2) == 1) call tally_end("odd step")
    call tally_value("w", dble(b%w))
    ! CHECK-DAG: site _QQmain -> _QMshapesParea indirect calls=4 line=[[#@LINE+1]]
    total = total + b%area()
  end do
  call tally_end("all")
  call finish
contains
  subroutine finish
    call tally_log("all done")
    ! CHECK-DAG: site _QFPfinish -> _FortranAioEndIoStatement special calls=1
    print '(a, i0)', 'sum ', nint(total)
  end subroutine
end program
