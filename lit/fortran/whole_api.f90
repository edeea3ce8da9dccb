! Every procedure of the module works from Flang, and from gfortran through the module's source.
!
! REQUIRES: flang, gfortran
! RUN: mkdir -p %t/gnu && cd %t && %tally-fortran %s -o app && ./app 2>&1 | FileCheck %s
! RUN: %facts --timers-off | FileCheck %s --check-prefix=FACTS
! RUN: cd gnu && gfortran -std=f2003 -Wall -Werror %includedir/tally.f90 %s -o app \
! RUN:   -L%libdir -ltally -Wl,-rpath,%libdir && ./app 2>&1 | FileCheck %s
! RUN: %facts --timers-off --check '[(v["name"], v["max"]) for v in report["values"]] == [("cells", 2.5)]' \
! RUN:   --check 'row("halo")["groups"] == ["comm"]' | FileCheck %s --check-prefix=FACTS
! RUN: %tally report --about | grep 'note.mesh  *coarse$'
!
! CHECK-DAG: counted 3 0 T
! CHECK-DAG: all done
! FACTS-DAG: function halo calls=3
! FACTS-DAG: thread solver halo calls=3

program api
  use, intrinsic :: iso_c_binding, only: c_int64_t
  use tally
  implicit none
  integer :: i
  integer(c_int64_t) :: calls, none, ns
  character(len=10) :: padded = "halo"
  call tally_begin("halo")
  call tally_end("halo")
  call tally_reset()
  call tally_name_thread("solver")
  call tally_note("mesh", "coarse")
  call tally_time_group("comm", .true.)
  do i = 1, 3
    call tally_begin(padded, "comm")
    call tally_value("cells", 2.5d0)
    call tally_end("halo")
  end do
  call tally_pause()
  call tally_resume()
  call tally_sample_memory()
  call tally_snapshot("end")
  call tally_read("halo", calls, total_ns=ns)
  call tally_read("absent", none)
  print '(a, 2(1x, i0), 1x, l1)', 'counted', calls, none, ns > 0
  call tally_log("all done")
  call tally_print_events(1)
  call tally_print()
end program
