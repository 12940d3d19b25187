! SPDX-License-Identifier: GPL-3.0-or-later
subroutine work()
  print *, "work"
end subroutine work

program labels
  use arctally
  implicit none
  character(20) :: padded = "second"
  call arctally_label("first")
  call work()
  call arctally_label(padded)
  call work()
  call work()
  call arctally_label()
  call work()
end program labels
