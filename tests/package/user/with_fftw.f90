! A transform through FFTW's legacy Fortran interface.
program with_fftw
  implicit none
  integer, parameter :: forward = -1, estimate = 64
  integer(8) :: plan
  complex :: x(0:7) = 0
  x(1) = 1
  call sfftw_plan_dft_1d(plan, 8, x, x, forward, estimate)
  call sfftw_execute_dft(plan, x, x)
  print '("bin 1: ", f5.3, f6.3, "i")', x(1)
end program
