! SPDX-License-Identifier: GPL-3.0-or-later
! hot = 4000000 x ranks, on four OpenMP threads in each; build with -fno-inline.
subroutine hot() bind(c, name="hot")
  implicit none
  integer, volatile, save :: sink = 0
  sink = sink + 1
end subroutine

program ranks
  use mpi
  implicit none
  interface
    subroutine hot() bind(c, name="hot")
    end subroutine
  end interface
  integer :: level, ierr, i
  call MPI_Init_thread(MPI_THREAD_FUNNELED, level, ierr)
  !$omp parallel do num_threads(4)
  do i = 1, 4000000
    call hot()
  end do
  call MPI_Finalize(ierr)
end program
