! SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1
! Flush, reset and label, for Fortran: compile this file with the program, and `use arctally`.
! They behave as in arctally.h, and likewise do nothing in a program without arctally's runtime.
module arctally
  use, intrinsic :: iso_c_binding, only: c_associated, c_char, c_f_procpointer, c_funptr, c_null_char
  implicit none
  private
  public :: arctally_flush, arctally_reset, arctally_label

  ! The runtime defines these blocks. Without the runtime, the linker fills them with zeros.
  type(c_funptr) :: flush_request, reset_request
  common /requests/ flush_request, reset_request
  bind(c, name="__arctally_requests") :: /requests/
  type(c_funptr) :: label_request
  common /labelling/ label_request
  bind(c, name="__arctally_label_request") :: /labelling/

  abstract interface
    subroutine request() bind(c)
    end subroutine request

    subroutine named_request(name) bind(c)
      import :: c_char
      character(kind=c_char), intent(in) :: name(*)
    end subroutine named_request
  end interface

contains

  ! Writes what was counted since the last flush. Counting goes on.
  subroutine arctally_flush()
    call make(flush_request)
  end subroutine arctally_flush

  ! Drops what this process has counted since its last flush.
  subroutine arctally_reset()
    call make(reset_request)
  end subroutine arctally_reset

  ! Gives the counts from now on to this label, less its trailing blanks. With no name, they go to
  ! the process's own label again.
  recursive subroutine arctally_label(name)
    character(*), intent(in), optional :: name
    procedure(named_request), pointer :: runtime
    if (.not. c_associated(label_request)) return
    call c_f_procpointer(label_request, runtime)
    if (present(name)) then
      call runtime(trim(name) // c_null_char)
    else
      call runtime(c_null_char)
    end if
  end subroutine arctally_label

  recursive subroutine make(address)
    type(c_funptr), intent(in) :: address
    procedure(request), pointer :: runtime
    if (.not. c_associated(address)) return
    call c_f_procpointer(address, runtime)
    call runtime()
  end subroutine make

end module arctally
