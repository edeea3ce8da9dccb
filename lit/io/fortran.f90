! Fortran's own I/O is counted, under the procedure that asked for it.
!
! REQUIRES: flang
! RUN: %tally-fortran %s -o %t && rm -rf %t.d && mkdir %t.d && cd %t.d && env TALLY_IO=1 %t
! RUN: %rows io --filter numbers.bin | FileCheck %s
! CHECK: numbers.bin kind=file {{.*}} bytes_read=0 bytes_written=400000
! CHECK-NEXT: paths symbol=save_

subroutine save()
  integer(4) :: numbers(100000)
  numbers = 7
  open (10, file='numbers.bin', access='stream', form='unformatted', status='replace')
  write (10) numbers
  close (10)
end subroutine

program main
  call save()
end program
