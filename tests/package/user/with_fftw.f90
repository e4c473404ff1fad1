! A transform through FFTW's legacy Fortran interface.
program with_fftw
  implicit none
  include 'fftw3.f'
  integer(8) :: plan
  complex :: x(0:7) = 0
  x(1) = 1
  call sfftw_plan_dft_1d(plan, 8, x, x, FFTW_FORWARD, FFTW_ESTIMATE)
  call sfftw_execute_dft(plan, x, x)
  print '("bin 1: ", f5.3, f6.3, "i")', x(1)
end program
