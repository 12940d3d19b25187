! SPDX-License-Identifier: GPL-3.0-or-later
! Fortran's own control flow: array statements, select case, named loops, and stop in a callee.
module primes
  implicit none
contains
  subroutine sieve(is_prime)
    logical, intent(out) :: is_prime(:)
    integer :: i
    is_prime = .true.
    is_prime(1) = .false.
    candidates: do i = 2, size(is_prime)
      if (i * i > size(is_prime)) exit candidates
      if (.not. is_prime(i)) cycle candidates
      is_prime(i * i::i) = .false.
    end do candidates
  end subroutine

  recursive integer function divisor(a, b) result(d)
    integer, intent(in) :: a, b
    d = a
    if (b /= 0) d = divisor(b, mod(a, b))
  end function

  subroutine finish(total)
    integer, intent(in) :: total
    print *, total
    if (total > 0) stop
  end subroutine
end module

program main
  use primes
  implicit none
  logical, allocatable :: is_prime(:)
  integer :: i, total
  allocate (is_prime(500))
  call sieve(is_prime)
  total = count(is_prime)
  do i = 1, 30
    select case (mod(i, 5))
    case (0)
      total = total + divisor(i, 12)
    case (1:2)
      total = total + 1
    end select
  end do
  call finish(total)
  print *, 'not reached'
end program
