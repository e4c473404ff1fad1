! The module tunefft_mpi on CUDA's pointers, with the double of the driver, on 2 ranks.
program native_test
  use, intrinsic :: iso_c_binding
  use mpi_f08
  use tunefft
  use tunefft_mpi
  implicit none

  interface
    logical(c_bool) function double_take_over(is_hip) bind(c)
      import
      logical(c_bool), value :: is_hip
    end function
    type(c_ptr) function double_allocate(bytes) bind(c)
      import
      integer(c_size_t), value :: bytes
    end function
  end interface

  type(tunefft_context) :: context
  type(tunefft_mpi_plan) :: plan
  complex, pointer :: x(:, :), y(:, :)
  integer :: rank, threading

  if (.not. double_take_over(.false._c_bool)) stop 77
  call MPI_Init_thread(MPI_THREAD_FUNNELED, threading)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank)
  call tunefft_cuda_context_create(context)
  call tunefft_mpi_plan_create(MPI_COMM_WORLD, context, tunefft_problem([6, 4]), plan, transposed=.true., &
                               memory=TUNEFFT_MPI_NATIVE, effort=TUNEFFT_INSTANT)
  call c_f_pointer(double_allocate(96_c_size_t), x, [6, 2])
  call c_f_pointer(double_allocate(96_c_size_t), y, [3, 4])

  ! A constant has all its weight in the first bin.
  x = 1
  call tunefft_mpi_transform(plan, TUNEFFT_FORWARD, c_loc(x), c_loc(y))
  if (.not. abs(y(1, 1) - 24 * (1 - rank)) < 1e-5) error stop 1
  x = 0
  call tunefft_mpi_start(plan, TUNEFFT_INVERSE, c_loc(y), c_loc(x))
  call tunefft_mpi_wait(plan)
  if (.not. all(abs(x - 1) < 1e-6)) error stop 2
  call tunefft_mpi_plan_destroy(plan)
  call tunefft_context_destroy(context)
  call MPI_Finalize()
end program
