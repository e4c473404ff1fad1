! The module tunefft_mpi with an integer for the communicator, and the plan's own boxes, on 2 ranks.
! examples/taylor_green.f90 has the other kinds of both.
program distributed_test
  use, intrinsic :: iso_c_binding
  use mpi
  use tunefft
  use tunefft_mpi
  implicit none

  type(tunefft_context) :: context
  type(tunefft_mpi_plan) :: plan
  type(tunefft_mpi_box) :: signal, spectrum
  complex, target :: x(6, 2), y(3, 4)
  integer :: rank, status, threading
  logical :: is_done

  call MPI_Init_thread(MPI_THREAD_FUNNELED, threading, status)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, status)
  call tunefft_mpi_context_create(MPI_COMM_WORLD, context)
  call tunefft_mpi_plan_create(MPI_COMM_WORLD, context, tunefft_problem([6, 4]), plan, &
                               signal=tunefft_mpi_box([1, 1], [6, 4]), status=status)
  if (status /= TUNEFFT_ERROR_ARGUMENT .or. index(tunefft_last_error(), 'ranks 0 and 1 overlap') == 0) error stop 1

  call tunefft_mpi_plan_create(MPI_COMM_WORLD, context, tunefft_problem([6, 4]), plan, transposed=.true., &
                               effort=TUNEFFT_INSTANT)
  call tunefft_mpi_plan_get_boxes(plan, rank, signal, spectrum)
  if (any([signal%start(:2), signal%shape(:2), signal%strides(:2)] /= [1, 1 + 2 * rank, 6, 2, 1, 6])) error stop 2
  if (any([spectrum%start(:2), spectrum%shape(:2), spectrum%strides(:2)] /= [1 + 3 * rank, 1, 3, 4, 1, 3])) error stop 3

  ! (-1)^i has all its weight in the fourth bin of the first axis.
  x = spread([1, -1, 1, -1, 1, -1], 2, 2)
  call tunefft_mpi_start(plan, TUNEFFT_FORWARD, c_loc(x), c_loc(y))
  is_done = .false.
  do while (.not. is_done)
    call tunefft_mpi_progress(plan, is_done)
  end do
  call tunefft_mpi_wait(plan)
  y(1, 1) = y(1, 1) - 24 * rank
  if (.not. all(abs(y) < 1e-5)) error stop 4
  call tunefft_mpi_plan_destroy(plan)
  call tunefft_context_destroy(context)
  call MPI_Finalize(status)
end program
