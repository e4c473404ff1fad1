! Distributed transforms for Fortran: tunefft_mpi.h, with the conventions of the module tunefft. A
! communicator is an integer or a type(MPI_Comm). An array is passed as the address of its share's
! first element, such as c_loc(u(1, 1, 1)) for one whose halo has the index 0.
module tunefft_mpi
  use, intrinsic :: iso_c_binding
  use mpi_f08, only: MPI_Comm
  use tunefft
  implicit none
  private

  public :: tunefft_mpi_context_create, tunefft_mpi_plan_create, tunefft_mpi_plan_destroy
  public :: tunefft_mpi_plan_get_boxes, tunefft_mpi_transform
  public :: tunefft_mpi_start, tunefft_mpi_progress, tunefft_mpi_wait

  integer(c_int), parameter, public :: &
    TUNEFFT_MPI_AUTOMATIC = 0, TUNEFFT_MPI_SLABS = 1, TUNEFFT_MPI_PENCILS = 2
  integer(c_int), parameter, public :: &
    TUNEFFT_MPI_BUFFERS = 0, TUNEFFT_MPI_SVM = 1, TUNEFFT_MPI_HOST = 2, TUNEFFT_MPI_NATIVE = 3
  integer(c_int), parameter, public :: &
    TUNEFFT_MPI_ANY_ROUTE = 0, TUNEFFT_MPI_STAGED = 1, TUNEFFT_MPI_DIRECT = 2

  type, public :: tunefft_mpi_plan
    type(c_ptr) :: handle = c_null_ptr
    integer :: rank = 0
    logical :: takes_stream = .false.
  end type

  ! Here `start` counts from 1. Make one with tunefft_mpi_box(start, shape, ...).
  type, bind(c), public :: tunefft_mpi_box
    integer(c_size_t) :: struct_size = 0
    integer(c_int64_t) :: start(TUNEFFT_MAX_RANK) = 1, shape(TUNEFFT_MAX_RANK) = 0
    integer(c_int64_t) :: strides(TUNEFFT_MAX_RANK) = 0, bytes = 0, distance = 0
  end type

  type, bind(c) :: tunefft_mpi_plan_options
    integer(c_size_t) :: struct_size = 0
    integer(c_int) :: decomposition = 0
    integer(c_int32_t) :: grid(2) = 0, transposed = 0
    integer(c_int64_t) :: chunk_bytes = 0
    integer(c_int) :: effort = 0, family = 0
    real(c_double) :: budget_seconds = 0
    type(c_ptr) :: signal = c_null_ptr, spectrum = c_null_ptr, load = c_null_ptr, store = c_null_ptr
    integer(c_int) :: memory = TUNEFFT_MPI_HOST, route = 0
  end type

  interface tunefft_mpi_box
    module procedure make_box
  end interface

  interface tunefft_mpi_context_create
    module procedure create_context, create_context_f08
  end interface

  interface tunefft_mpi_plan_create
    module procedure create_plan, create_plan_f08
  end interface

  interface
    type(c_ptr) function c_last_error() bind(c, name='tunefft_mpi_last_error')
      import
    end function
    integer(c_int) function c_context_create(communicator, options, context) &
        bind(c, name='tunefft_mpi_context_create_fortran')
      import
      integer(c_int), value :: communicator
      type(c_ptr), value :: options
      type(c_ptr), intent(out) :: context
    end function
    integer(c_int) function c_plan_create(communicator, context, problem, options, plan) &
        bind(c, name='tunefft_mpi_plan_create_fortran')
      import
      integer(c_int), value :: communicator
      type(c_ptr), value :: context
      type(tunefft_problem), intent(in) :: problem
      type(tunefft_mpi_plan_options), intent(in) :: options
      type(c_ptr), intent(out) :: plan
    end function
    integer(c_int) function c_plan_destroy(plan) bind(c, name='tunefft_mpi_plan_destroy')
      import
      type(c_ptr), value :: plan
    end function
    integer(c_int) function c_get_boxes(plan, rank, signal, spectrum) bind(c, name='tunefft_mpi_plan_get_boxes')
      import
      type(c_ptr), value :: plan
      integer(c_int), value :: rank
      type(tunefft_mpi_box), intent(inout) :: signal, spectrum
    end function
    integer(c_int) function c_transform(plan, direction, queue, input, output, options) &
        bind(c, name='tunefft_mpi_transform_pointers')
      import
      type(c_ptr), value :: plan, queue, input, output, options
      integer(c_int), value :: direction
    end function
    integer(c_int) function c_start(plan, direction, queue, input, output, options) &
        bind(c, name='tunefft_mpi_start_pointers')
      import
      type(c_ptr), value :: plan, queue, input, output, options
      integer(c_int), value :: direction
    end function
    integer(c_int) function c_transform_stream(plan, direction, stream, input, output, options) &
        bind(c, name='tunefft_mpi_transform_stream')
      import
      type(c_ptr), value :: plan, stream, input, output, options
      integer(c_int), value :: direction
    end function
    integer(c_int) function c_start_stream(plan, direction, stream, input, output, options) &
        bind(c, name='tunefft_mpi_start_stream')
      import
      type(c_ptr), value :: plan, stream, input, output, options
      integer(c_int), value :: direction
    end function
    integer(c_int) function c_progress(plan, is_done) bind(c, name='tunefft_mpi_progress')
      import
      type(c_ptr), value :: plan
      integer(c_int), intent(inout) :: is_done
    end function
    integer(c_int) function c_wait(plan) bind(c, name='tunefft_mpi_wait')
      import
      type(c_ptr), value :: plan
    end function
  end interface

contains

  subroutine check(outcome, status)
    integer(c_int), intent(in) :: outcome
    integer, intent(out), optional :: status
    call tunefft_report(outcome, c_last_error(), status)
  end subroutine

  type(c_ptr) function given_or_null(given)
    type(c_ptr), intent(in), optional :: given
    given_or_null = c_null_ptr
    if (present(given)) given_or_null = given
  end function

  ! `extents` is the shape of one field's array, halos included.
  pure function make_box(start, shape, extents) result(box)
    integer, intent(in) :: start(:), shape(size(start))
    integer, intent(in), optional :: extents(size(start))
    type(tunefft_mpi_box) :: box
    integer :: i
    if (present(extents)) box%distance = 1
    do i = 1, min(size(start), TUNEFFT_MAX_RANK)
      box%start(i) = start(i)
      box%shape(i) = max(shape(i), 0)
      box%strides(i) = box%distance
      if (present(extents)) box%distance = box%distance * extents(i)
    end do
  end function

  ! Into the other language's order, whose first index is greater by `shift`.
  pure function turned(box, rank, shift)
    type(tunefft_mpi_box), intent(in) :: box
    integer, intent(in) :: rank, shift
    type(tunefft_mpi_box) :: turned
    integer :: n
    n = max(0, min(rank, TUNEFFT_MAX_RANK))
    turned = box
    turned%struct_size = c_sizeof(box)
    turned%start(:n) = box%start(n:1:-1) + shift
    turned%shape(:n) = box%shape(n:1:-1)
    turned%strides(:n) = box%strides(n:1:-1)
  end function

  subroutine create_context(communicator, context, status)
    integer, intent(in) :: communicator
    type(tunefft_context), intent(out) :: context
    integer, intent(out), optional :: status
    call check(c_context_create(communicator, c_null_ptr, context%handle), status)
  end subroutine

  subroutine create_context_f08(communicator, context, status)
    type(MPI_Comm), intent(in) :: communicator
    type(tunefft_context), intent(out) :: context
    integer, intent(out), optional :: status
    call create_context(communicator%MPI_VAL, context, status)
  end subroutine

  ! The memory is TUNEFFT_MPI_HOST unless you name TUNEFFT_MPI_SVM or TUNEFFT_MPI_NATIVE. With the
  ! last, the `queue` of a transform is a stream of CUDA or HIP.
  subroutine create_plan(communicator, context, problem, plan, signal, spectrum, memory, route, &
                         decomposition, transposed, effort, status)
    integer, intent(in) :: communicator
    type(tunefft_context), intent(in) :: context
    type(tunefft_problem), intent(in) :: problem
    type(tunefft_mpi_plan), intent(out) :: plan
    type(tunefft_mpi_box), intent(in), optional :: signal, spectrum
    integer, intent(in), optional :: memory, route, decomposition, effort
    logical, intent(in), optional :: transposed
    integer, intent(out), optional :: status
    type(tunefft_mpi_plan_options) :: options
    type(tunefft_mpi_box), target :: boxes(2)
    options%struct_size = c_sizeof(options)
    if (present(signal)) then
      boxes(1) = turned(signal, problem%rank, -1)
      options%signal = c_loc(boxes(1))
    end if
    if (present(spectrum)) then
      boxes(2) = turned(spectrum, problem%rank, -1)
      options%spectrum = c_loc(boxes(2))
    end if
    if (present(memory)) options%memory = memory
    if (present(route)) options%route = route
    if (present(decomposition)) options%decomposition = decomposition
    if (present(transposed)) options%transposed = merge(1, 0, transposed)
    if (present(effort)) options%effort = effort
    plan%rank = problem%rank
    plan%takes_stream = options%memory == TUNEFFT_MPI_NATIVE
    call check(c_plan_create(communicator, context%handle, tunefft_in_c_order(problem), options, plan%handle), status)
  end subroutine

  subroutine create_plan_f08(communicator, context, problem, plan, signal, spectrum, memory, route, &
                             decomposition, transposed, effort, status)
    type(MPI_Comm), intent(in) :: communicator
    type(tunefft_context), intent(in) :: context
    type(tunefft_problem), intent(in) :: problem
    type(tunefft_mpi_plan), intent(out) :: plan
    type(tunefft_mpi_box), intent(in), optional :: signal, spectrum
    integer, intent(in), optional :: memory, route, decomposition, effort
    logical, intent(in), optional :: transposed
    integer, intent(out), optional :: status
    call create_plan(communicator%MPI_VAL, context, problem, plan, signal, spectrum, memory, route, &
                     decomposition, transposed, effort, status)
  end subroutine

  subroutine tunefft_mpi_plan_destroy(plan, status)
    type(tunefft_mpi_plan), intent(inout) :: plan
    integer, intent(out), optional :: status
    call check(c_plan_destroy(plan%handle), status)
    plan%handle = c_null_ptr
  end subroutine

  subroutine tunefft_mpi_plan_get_boxes(plan, rank, signal, spectrum, status)
    type(tunefft_mpi_plan), intent(in) :: plan
    integer, intent(in) :: rank
    type(tunefft_mpi_box), intent(out) :: signal, spectrum
    integer, intent(out), optional :: status
    signal%struct_size = c_sizeof(signal)
    spectrum%struct_size = c_sizeof(spectrum)
    call check(c_get_boxes(plan%handle, rank, signal, spectrum), status)
    signal = turned(signal, plan%rank, 1)
    spectrum = turned(spectrum, plan%rank, 1)
  end subroutine

  subroutine tunefft_mpi_transform(plan, direction, input, output, queue, status)
    type(tunefft_mpi_plan), intent(in) :: plan
    integer, intent(in) :: direction
    type(c_ptr), intent(in) :: input, output
    type(c_ptr), intent(in), optional :: queue
    integer, intent(out), optional :: status
    if (plan%takes_stream) then
      call check(c_transform_stream(plan%handle, direction, given_or_null(queue), input, output, c_null_ptr), status)
    else
      call check(c_transform(plan%handle, direction, given_or_null(queue), input, output, c_null_ptr), status)
    end if
  end subroutine

  subroutine tunefft_mpi_start(plan, direction, input, output, queue, status)
    type(tunefft_mpi_plan), intent(in) :: plan
    integer, intent(in) :: direction
    type(c_ptr), intent(in) :: input, output
    type(c_ptr), intent(in), optional :: queue
    integer, intent(out), optional :: status
    if (plan%takes_stream) then
      call check(c_start_stream(plan%handle, direction, given_or_null(queue), input, output, c_null_ptr), status)
    else
      call check(c_start(plan%handle, direction, given_or_null(queue), input, output, c_null_ptr), status)
    end if
  end subroutine

  subroutine tunefft_mpi_progress(plan, is_done, status)
    type(tunefft_mpi_plan), intent(in) :: plan
    logical, intent(out), optional :: is_done
    integer, intent(out), optional :: status
    integer(c_int) :: done
    done = 0
    call check(c_progress(plan%handle, done), status)
    if (present(is_done)) is_done = done /= 0
  end subroutine

  subroutine tunefft_mpi_wait(plan, status)
    type(tunefft_mpi_plan), intent(in) :: plan
    integer, intent(out), optional :: status
    call check(c_wait(plan%handle), status)
  end subroutine
end module
