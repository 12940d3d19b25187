! SPDX-License-Identifier: GPL-3.0-or-later
! hot = 1000: then ends as its argument says. "requests" counts 1010.
module work
  implicit none
  integer, volatile :: sink = 0
contains
  subroutine hot() bind(c, name="hot")
    sink = sink + 1
  end subroutine hot

  subroutine run(calls)
    integer, intent(in) :: calls
    integer :: i
    do i = 1, calls
      call hot()
    end do
  end subroutine run

  recursive subroutine descend()
    integer, volatile :: frame(100)
    frame(1) = sink
    if (sink > 0) call descend()
    sink = frame(1)
  end subroutine descend
end module work

program endings
  use arctally
  use work
  implicit none
  character(len=16) :: ending
  integer, pointer, volatile :: nowhere => null()
  real, volatile :: zero = 0

  call get_command_argument(1, ending)
  call run(1000)
  select case (ending)
  case ("stop")
    stop 3
  case ("error_stop")
    error stop 4
  case ("abort")
    call abort()
  case ("null_pointer")
    nowhere = 1
  case ("division")
    zero = 1 / zero
  case ("overflow")
    call descend()
  case ("requests")
    call arctally_flush()
    call run(100)
    call arctally_reset()
    call run(10)
    call arctally_flush()
    call kill(getpid(), 9)
  end select
end program endings
