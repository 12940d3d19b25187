! SPDX-License-Identifier: GPL-3.0-or-later
! hot = 1000 x ranks (8000 for 8): argument "segv" or "abort" makes rank 3 fail after every rank
! has finished counting. With "leave" no rank finalises; with "wait" all print their pids and wait
! for a signal. Build with -fno-inline.
subroutine hot() bind(c, name="hot")
  implicit none
  integer, volatile, save :: sink = 0
  sink = sink + 1
end subroutine

program mpi_fortran
  use mpi
  implicit none
  interface
    subroutine hot() bind(c, name="hot")
    end subroutine
  end interface
  integer :: rank, ierr, i
  integer, pointer, volatile :: p => null()
  character(len=8) :: mode
  call get_command_argument(1, mode)
  call MPI_Init(ierr)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, ierr)
  do i = 1, 1000
    call hot()
  end do
  call MPI_Barrier(MPI_COMM_WORLD, ierr)
  if (mode == "leave") stop
  if (mode == "wait") then
    print '(i0)', getpid()
    flush (6)
    do
      call sleep(60)
    end do
  end if
  if (rank == 3 .and. mode == "abort") call MPI_Abort(MPI_COMM_WORLD, 7, ierr)
  if (rank == 3 .and. mode == "segv") p = 1
  call MPI_Barrier(MPI_COMM_WORLD, ierr)
  call MPI_Finalize(ierr)
end program
