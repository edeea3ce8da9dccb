! Tally's Fortran module, for any compiler. It holds interfaces alone, so it has no code to link.
! Trailing blanks are no part of any name or text.
!
! The procedures are ordinary externals, since gfortran before 12 passes no strings to bind(c) ones.

module tally
  use, intrinsic :: iso_c_binding, only: c_double, c_int64_t
  implicit none
  private :: c_double, c_int64_t

  ! Times from here to the thread's next end of that name. place_ is not for programs to use.
  interface tally_begin
    subroutine tally_fortran_begin(name, groups, place_)
      character(len=*), intent(in) :: name
      character(len=*), intent(in), optional :: groups
      integer, intent(in), optional :: place_
    end subroutine
  end interface

  interface tally_end
    subroutine tally_fortran_end(name)
      character(len=*), intent(in) :: name
    end subroutine
  end interface

  ! While a group is off, its members are counted, but their time stays with their callers.
  interface tally_time_group
    subroutine tally_fortran_time_group(group, is_on)
      character(len=*), intent(in) :: group
      logical(4), intent(in) :: is_on
    end subroutine
    subroutine tally_fortran_time_group8(group, is_on)
      character(len=*), intent(in) :: group
      logical(8), intent(in) :: is_on
    end subroutine
  end interface

  ! Adds a sample to the count, least, most, mean and deviation of name on this call path.
  interface tally_value
    subroutine tally_fortran_value(name, sample)
      import
      character(len=*), intent(in) :: name
      real(c_double), intent(in) :: sample
    end subroutine
  end interface

  ! Describes the run.
  interface tally_note
    subroutine tally_fortran_note(key, text)
      character(len=*), intent(in) :: key, text
    end subroutine
  end interface

  ! Names the calling thread in reports.
  interface tally_name_thread
    subroutine tally_fortran_name_thread(name)
      character(len=*), intent(in) :: name
    end subroutine
  end interface

  ! Records the process's resident pages, its headroom and its allocator's view, as of now.
  interface tally_sample_memory
    subroutine tally_fortran_sample_memory()
    end subroutine
  end interface

  ! No thread's time is recorded from a pause to the next resume. Calls are still counted.
  interface tally_pause
    subroutine tally_fortran_pause()
    end subroutine
  end interface

  interface tally_resume
    subroutine tally_fortran_resume()
    end subroutine
  end interface

  ! Notes all figures so far, for `tally report --from name` and `--to name`.
  interface tally_snapshot
    subroutine tally_fortran_snapshot(name)
      character(len=*), intent(in) :: name
    end subroutine
  end interface

  ! Starts all threads' figures again from zero.
  interface tally_reset
    subroutine tally_fortran_reset()
    end subroutine
  end interface

  ! Prints the tables that TALLY_PRINT names, or else the timers, on standard error.
  interface tally_print
    subroutine tally_fortran_print()
    end subroutine
  end interface

  ! Adds up a procedure or region, open calls included. If none has run, it gives zeros.
  interface tally_read
    subroutine tally_fortran_read(name, calls, self_ns, total_ns, estimated)
      import
      character(len=*), intent(in) :: name
      integer(c_int64_t), intent(out), optional :: calls, self_ns, total_ns
      logical(4), intent(out), optional :: estimated
    end subroutine
  end interface

  ! Puts a line in the thread's ring of recent events.
  interface tally_log
    subroutine tally_fortran_log(text)
      character(len=*), intent(in) :: text
    end subroutine
  end interface

  ! Prints the last events of all threads on standard error.
  interface tally_print_events
    subroutine tally_fortran_print_events(count)
      integer(4), intent(in) :: count
    end subroutine
    subroutine tally_fortran_print_events8(count)
      integer(8), intent(in) :: count
    end subroutine
  end interface
end module
