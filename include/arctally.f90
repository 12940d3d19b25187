! SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1
! Flush and reset on request, for Fortran: compile this file with the program, and `use arctally`.
! They behave as in arctally.h, and likewise do nothing in a program without arctally's runtime.
module arctally
  use, intrinsic :: iso_c_binding, only: c_associated, c_f_procpointer, c_funptr
  implicit none
  private
  public :: arctally_flush, arctally_reset

  ! The runtime defines this block. Without the runtime, the linker fills it with zeros.
  type(c_funptr) :: flush_request, reset_request
  common /requests/ flush_request, reset_request
  bind(c, name="__arctally_requests") :: /requests/

  abstract interface
    subroutine request() bind(c)
    end subroutine request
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

  recursive subroutine make(address)
    type(c_funptr), intent(in) :: address
    procedure(request), pointer :: runtime
    if (.not. c_associated(address)) return
    call c_f_procpointer(address, runtime)
    call runtime()
  end subroutine make

end module arctally
