! A transform through the module tunefft.
program with_module
  use tunefft
  implicit none
  type(tunefft_context) :: context
  complex :: x(0:7) = 0, y(0:7)
  x(1) = 1
  call tunefft_context_create(context)
  call tunefft_transform(context, tunefft_problem([8]), TUNEFFT_FORWARD, x, y)
  print '("bin 1: ", f5.3, f6.3, "i")', y(1)
end program
