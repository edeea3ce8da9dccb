! Tally's Fortran module. It holds interfaces alone, so it has no object file to link.
! Trailing blanks are no part of any name or text.

module tally
  use, intrinsic :: iso_c_binding, only: c_char, c_double, c_ptr
  implicit none
  private :: c_char, c_double, c_ptr

  interface
    ! Times from here to the thread's next end of that name. place_ is not for programs to use.
    subroutine tally_begin(name, groups, place_) bind(c, name="__tally_fortran_begin")
      import
      character(kind=c_char, len=*), intent(in) :: name
      character(kind=c_char, len=*), intent(in), optional :: groups
      type(c_ptr), intent(in), optional :: place_
    end subroutine

    subroutine tally_end(name) bind(c, name="__tally_fortran_end")
      import
      character(kind=c_char, len=*), intent(in) :: name
    end subroutine

    ! Adds a sample to the count, least, most, mean and deviation of name on this call path.
    subroutine tally_value(name, sample) bind(c, name="__tally_fortran_value")
      import
      character(kind=c_char, len=*), intent(in) :: name
      real(c_double), value :: sample
    end subroutine

    ! Describes the run.
    subroutine tally_note(key, text) bind(c, name="__tally_fortran_note")
      import
      character(kind=c_char, len=*), intent(in) :: key, text
    end subroutine

    ! Names the calling thread in reports.
    subroutine tally_name_thread(name) bind(c, name="__tally_fortran_name_thread")
      import
      character(kind=c_char, len=*), intent(in) :: name
    end subroutine

    ! No thread's time is recorded from a pause to the next resume. Calls are still counted.
    subroutine tally_pause() bind(c, name="__tally_fortran_pause")
    end subroutine

    subroutine tally_resume() bind(c, name="__tally_fortran_resume")
    end subroutine

    ! Notes all figures so far, for `tally report --from name` and `--to name`.
    subroutine tally_snapshot(name) bind(c, name="__tally_fortran_snapshot")
      import
      character(kind=c_char, len=*), intent(in) :: name
    end subroutine

    ! Starts all threads' figures again from zero.
    subroutine tally_reset() bind(c, name="__tally_fortran_reset")
    end subroutine

    ! Prints the tables that TALLY_PRINT names, or else the timers, on standard error.
    subroutine tally_print() bind(c, name="__tally_fortran_print")
    end subroutine

    ! Puts a line in the thread's ring of recent events.
    subroutine tally_log(text) bind(c, name="__tally_fortran_log")
      import
      character(kind=c_char, len=*), intent(in) :: text
    end subroutine
  end interface
end module
