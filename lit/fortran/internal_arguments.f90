! An internal procedure that is passed as an argument is the callee of the site that calls it, even
! where the trampolines of two such procedures have one address.
!
! REQUIRES: flang, x86_64
! RUN: for form in '' --tally-light; do \
! RUN:   %tally-fortran %O --tally-before-inlining $form %s -o %t && %t | grep -x 'sum 23' && \
! RUN:   %facts | FileCheck %s --implicit-check-not=0x || exit 1; done
!
! CHECK-DAG: site apply_ -> _QFaddingPadd indirect calls=3
! CHECK-DAG: site apply_ -> _QFleapingPleap indirect calls=4

subroutine apply(step, times)
  external step
  integer times, i
  do i = 1, times
    call step()
  end do
end

subroutine adding(total)
  integer total
  call apply(add, 3)
contains
  subroutine add()
    total = total + 1
  end
end

subroutine leaping(total)
  integer total
  call apply(leap, 4)
contains
  subroutine leap()
    total = total + 5
  end
end

program internal
  integer :: total = 0
  call adding(total)
  call leaping(total)
  print '(a, i0)', 'sum ', total
end
