! The module works with the flags that change default kinds and symbols, and in a static program.
!
! REQUIRES: flang, gfortran
! DEFINE: %{check} = ./app | grep done && %facts --timers-off | FileCheck %s
! RUN: mkdir -p %t/gnu && cd %t
! RUN: %tally-fortran -fdefault-integer-8 -fdefault-real-8 %s -o app && %{check}
! RUN: cd gnu && gfortran -static -fdefault-integer-8 -fdefault-real-8 -fsecond-underscore \
! RUN:   %includedir/tally.f90 %s -o app -L%libdir -ltally && %{check}
! CHECK: function halo calls=1

program flags
  use tally
  call tally_time_group("comm", .true.)
  call tally_begin("halo", "comm")
  call tally_value("cells", real(3, 8))
  call tally_end("halo")
  call tally_print_events(1)
  print *, "done"
end program
