! tunefft for Fortran 2018. Shapes, strides and axes are in Fortran's order, so a real transform
! halves its first axis. Each subroutine has an optional last argument `status`. Without it, a
! failure stops the program with its message. docs/guides/fortran.md has examples.
module tunefft
  use, intrinsic :: iso_c_binding
  use, intrinsic :: iso_fortran_env, only: error_unit
  implicit none
  private

  public :: tunefft_context_create, tunefft_cuda_context_create, tunefft_hip_context_create
  public :: tunefft_context_get_opencl, tunefft_context_destroy
  public :: tunefft_plan_create, tunefft_plan_destroy, tunefft_transform, tunefft_last_error
  public :: tunefft_cuda_enqueue, tunefft_hip_enqueue, tunefft_svm_enqueue
  ! For the module tunefft_mpi, and for calls into the C library that this one lacks.
  public :: tunefft_in_c_order, tunefft_report

  integer(c_int), parameter, public :: TUNEFFT_MAX_RANK = 8
  integer(c_int), parameter, public :: &
    TUNEFFT_OK = 0, TUNEFFT_ERROR_ARGUMENT = 1, TUNEFFT_ERROR_UNSUPPORTED = 2, &
    TUNEFFT_ERROR_NO_DEVICE = 3, TUNEFFT_ERROR_MEMORY = 4, TUNEFFT_ERROR_BUILD = 5, &
    TUNEFFT_ERROR_OPENCL = 6, TUNEFFT_ERROR_STORE = 7
  integer(c_int), parameter, public :: &
    TUNEFFT_COMPLEX = 0, TUNEFFT_REAL = 1, TUNEFFT_DCT1 = 2, TUNEFFT_DCT2 = 3, &
    TUNEFFT_DCT3 = 4, TUNEFFT_DCT4 = 5, TUNEFFT_DST1 = 6, TUNEFFT_DST2 = 7, TUNEFFT_DST3 = 8, &
    TUNEFFT_DST4 = 9, TUNEFFT_HARTLEY = 10, TUNEFFT_TO_HALFCOMPLEX = 11, &
    TUNEFFT_FROM_HALFCOMPLEX = 12
  integer(c_int), parameter, public :: &
    TUNEFFT_F32 = 0, TUNEFFT_F64 = 1
  integer(c_int), parameter, public :: &
    TUNEFFT_BOTH_DIRECTIONS = 0, TUNEFFT_FORWARD = 1, TUNEFFT_INVERSE = 2
  integer(c_int), parameter, public :: &
    TUNEFFT_OUT_OF_PLACE = 0, TUNEFFT_IN_PLACE = 1, TUNEFFT_OVERWRITE_INPUT = 2
  integer(c_int), parameter, public :: &
    TUNEFFT_PART_DEFAULT = 0, TUNEFFT_PART_START = 1, TUNEFFT_PART_ENDS = 2
  integer(c_int), parameter, public :: &
    TUNEFFT_FACTOR_NONE = 0, TUNEFFT_FACTOR_REAL = 1, TUNEFFT_FACTOR_COMPLEX = 2, &
    TUNEFFT_FACTOR_FUNCTION = 3
  integer(c_int), parameter, public :: &
    TUNEFFT_INTERLEAVED = 0, TUNEFFT_PLANAR = 1
  integer(c_int), parameter, public :: &
    TUNEFFT_STORAGE_FULL = 0, TUNEFFT_STORAGE_F16 = 1
  integer(c_int), parameter, public :: &
    TUNEFFT_NORM_BACKWARD = 0, TUNEFFT_NORM_FORWARD = 1, TUNEFFT_NORM_ORTHO = 2, &
    TUNEFFT_NORM_NONE = 3
  integer(c_int), parameter, public :: &
    TUNEFFT_ESTIMATE = 0, TUNEFFT_MEASURE = 1, TUNEFFT_EXHAUSTIVE = 2, TUNEFFT_MODEL_ONLY = 3, &
    TUNEFFT_INSTANT = 4, TUNEFFT_ADAPTIVE = 5
  integer(c_int), parameter :: current_device = -1
  integer(c_int64_t), parameter :: empty_batch = -1

  type, public :: tunefft_context
    type(c_ptr) :: handle = c_null_ptr
  end type

  type, public :: tunefft_plan
    type(c_ptr) :: handle = c_null_ptr
  end type

  ! As in tunefft_problem.h. Make one with tunefft_problem(shape, ...), and then set what else you need.
  type, bind(c), public :: tunefft_problem
    integer(c_size_t) :: struct_size = 0
    integer(c_int) :: kind = 0, precision = 0
    integer(c_int32_t) :: rank = 0, axes = 0
    integer(c_int64_t) :: shape(TUNEFFT_MAX_RANK) = 0, batch = 0
    integer(c_int) :: placement = 0, directions = 0
    integer(c_int64_t) :: signal_strides(TUNEFFT_MAX_RANK) = 0, signal_distance = 0
    integer(c_int64_t) :: spectrum_strides(TUNEFFT_MAX_RANK) = 0, spectrum_distance = 0
    integer(c_int) :: signal_format = 0, spectrum_format = 0, norm = 0
    real(c_double) :: forward_scale = 0, inverse_scale = 0
    integer(c_int) :: signal_storage = 0, spectrum_storage = 0, axis_kinds(TUNEFFT_MAX_RANK) = 0
    integer(c_int64_t) :: signal_lengths(TUNEFFT_MAX_RANK) = 0, spectrum_lengths(TUNEFFT_MAX_RANK) = 0
    integer(c_int) :: signal_parts(TUNEFFT_MAX_RANK) = 0, spectrum_parts(TUNEFFT_MAX_RANK) = 0, factor = 0
    integer(c_int32_t) :: column_count = 0
    type(c_ptr) :: columns = c_null_ptr
  end type

  ! A run of coefficients along the first axis. Make one with tunefft_column(wavenumbers, length). The
  ! library reads a list of these where it lies, so the fields are private and already in C's order.
  type, bind(c), public :: tunefft_column
    integer(c_int32_t), private :: wavenumbers(3) = 0, length = 0
  end type

  type, bind(c) :: tunefft_context_options
    integer(c_size_t) :: struct_size = 0
    type(c_ptr) :: opencl_context = c_null_ptr, device = c_null_ptr, device_selector = c_null_ptr
    integer(c_int) :: preference = 0
    type(c_funptr) :: log = c_null_funptr
    type(c_ptr) :: log_user_data = c_null_ptr
    integer(c_int64_t) :: max_cached_plans = 0, max_cached_bytes = 0
    type(c_ptr) :: kernel_cache_folder = c_null_ptr
  end type

  type, bind(c) :: tunefft_plan_options
    integer(c_size_t) :: struct_size = 0
    integer(c_int) :: effort = 0, family = 0
    real(c_double) :: budget_seconds = 0
    integer(c_int64_t) :: max_scratch_bytes = 0
    type(c_ptr) :: recipe = c_null_ptr, load = c_null_ptr, store = c_null_ptr, factor = c_null_ptr
  end type

  type, bind(c) :: tunefft_pointer_options
    integer(c_size_t) :: struct_size = 0
    integer(c_int64_t) :: input_offset = 0, output_offset = 0
    type(c_ptr) :: input_imag = c_null_ptr, output_imag = c_null_ptr
    integer(c_int64_t) :: input_imag_offset = 0, output_imag_offset = 0, batch = 0
    type(c_ptr) :: scratch = c_null_ptr, load_data = c_null_ptr, store_data = c_null_ptr, factor = c_null_ptr
    real(c_double) :: scalars(8) = 0
  end type

  type :: host_array
    type(c_ptr) :: address
    integer(c_int64_t) :: elements
    integer :: scalar_bytes, parts
  end type

  interface tunefft_problem
    module procedure make_problem
  end interface

  interface tunefft_column
    module procedure make_column
  end interface

  ! Host arrays of any rank: an input and an output, or one array for a problem in place.
  interface tunefft_transform
    module procedure transform_r4_r4, transform_r4_c4, transform_c4_r4, transform_c4_c4
    module procedure transform_r8_r8, transform_r8_c8, transform_c8_r8, transform_c8_c8
    module procedure transform_r4, transform_c4, transform_r8, transform_c8
  end interface

  interface
    type(c_ptr) function c_last_error() bind(c, name='tunefft_last_error')
      import
    end function
    integer(c_int) function c_context_create(options, context) bind(c, name='tunefft_context_create')
      import
      type(tunefft_context_options), intent(in) :: options
      type(c_ptr), intent(out) :: context
    end function
    integer(c_int) function c_context_get_opencl(context, opencl_context, device, queue) &
        bind(c, name='tunefft_context_get_opencl')
      import
      type(c_ptr), value :: context
      type(c_ptr), intent(out), optional :: opencl_context, device, queue
    end function
    integer(c_int) function c_context_destroy(context) bind(c, name='tunefft_context_destroy')
      import
      type(c_ptr), value :: context
    end function
    integer(c_int) function c_problem_get_bytes(problem, signal_bytes, spectrum_bytes) &
        bind(c, name='tunefft_problem_get_bytes')
      import
      type(tunefft_problem), intent(in) :: problem
      integer(c_int64_t), intent(out) :: signal_bytes, spectrum_bytes
    end function
    integer(c_int) function c_plan_create(context, problem, options, plan) bind(c, name='tunefft_plan_create')
      import
      type(c_ptr), value :: context
      type(tunefft_problem), intent(in) :: problem
      type(tunefft_plan_options), intent(in) :: options
      type(c_ptr), intent(out) :: plan
    end function
    integer(c_int) function c_plan_destroy(plan) bind(c, name='tunefft_plan_destroy')
      import
      type(c_ptr), value :: plan
    end function
    integer(c_int) function c_transform(context, problem, direction, input, output, options) &
        bind(c, name='tunefft_transform')
      import
      type(c_ptr), value :: context, input, output, options
      type(tunefft_problem), intent(in) :: problem
      integer(c_int), value :: direction
    end function
    integer(c_int) function c_svm_enqueue(plan, direction, queue, input, output, options, wait_count, &
                                          wait_list, event) bind(c, name='tunefft_svm_enqueue')
      import
      type(c_ptr), value :: plan, queue, input, output, wait_list, event
      integer(c_int), value :: direction, wait_count
      type(tunefft_pointer_options), intent(in) :: options
    end function
    integer(c_int) function c_cuda_context_create(device, options, context) &
        bind(c, name='tunefft_cuda_context_create')
      import
      integer(c_int), value :: device
      type(c_ptr), value :: options
      type(c_ptr), intent(out) :: context
    end function
    integer(c_int) function c_cuda_enqueue(plan, direction, stream, input, output, options) &
        bind(c, name='tunefft_cuda_enqueue')
      import
      type(c_ptr), value :: plan, stream, input, output
      integer(c_int), value :: direction
      type(tunefft_pointer_options), intent(in) :: options
    end function
    integer(c_int) function c_hip_context_create(device, options, context) &
        bind(c, name='tunefft_hip_context_create')
      import
      integer(c_int), value :: device
      type(c_ptr), value :: options
      type(c_ptr), intent(out) :: context
    end function
    integer(c_int) function c_hip_enqueue(plan, direction, stream, input, output, options) &
        bind(c, name='tunefft_hip_enqueue')
      import
      type(c_ptr), value :: plan, stream, input, output
      integer(c_int), value :: direction
      type(tunefft_pointer_options), intent(in) :: options
    end function
  end interface

  character(4096) :: last_message = ''
  !$omp threadprivate(last_message)

contains

  ! The message of the latest failure.
  function tunefft_last_error() result(message)
    character(:), allocatable :: message
    message = trim(last_message)
  end function

  subroutine fail(outcome, message, status)
    integer(c_int), intent(in) :: outcome
    character(*), intent(in) :: message
    integer, intent(out), optional :: status
    last_message = message
    if (present(status)) then
      status = outcome
    else
      write (error_unit, '(2a)') 'tunefft: ', message
      error stop 1
    end if
  end subroutine

  ! Passes on what a C function has returned. `message` is a C string.
  subroutine tunefft_report(outcome, message, status)
    integer(c_int), intent(in) :: outcome
    type(c_ptr), intent(in) :: message
    integer, intent(out), optional :: status
    character(kind=c_char), pointer :: letters(:)
    integer :: length
    if (present(status)) status = TUNEFFT_OK
    if (outcome == TUNEFFT_OK) return
    call c_f_pointer(message, letters, [len(last_message)])
    length = 0
    do while (letters(length + 1) /= c_null_char)
      length = length + 1
    end do
    call fail(outcome, transfer(letters(:length), repeat(' ', length)), status)
  end subroutine

  subroutine check(outcome, status)
    integer(c_int), intent(in) :: outcome
    integer, intent(out), optional :: status
    call tunefft_report(outcome, c_last_error(), status)
  end subroutine

  pure integer function given_or(given, default)
    integer, intent(in), optional :: given
    integer, intent(in) :: default
    given_or = default
    if (present(given)) given_or = given
  end function

  ! `axes` lists those that are transformed, from 1. The library refuses a rank, a length or an axis
  ! that cannot be right when it gets the problem.
  pure function make_problem(shape, kind, precision, batch, axes, placement, directions, norm) result(problem)
    integer, intent(in) :: shape(:)
    integer, intent(in), optional :: kind, precision, batch, axes(:), placement, directions, norm
    type(tunefft_problem) :: problem
    integer :: i
    problem%rank = size(shape)
    problem%shape(:min(size(shape), TUNEFFT_MAX_RANK)) = shape(:min(size(shape), TUNEFFT_MAX_RANK))
    problem%kind = given_or(kind, TUNEFFT_COMPLEX)
    problem%precision = given_or(precision, TUNEFFT_F32)
    problem%batch = given_or(batch, 1)
    problem%placement = given_or(placement, TUNEFFT_OUT_OF_PLACE)
    problem%directions = given_or(directions, TUNEFFT_BOTH_DIRECTIONS)
    problem%norm = given_or(norm, TUNEFFT_NORM_BACKWARD)
    if (.not. present(axes)) return
    do i = 1, size(axes)
      problem%axes = ibset(problem%axes, merge(axes(i) - 1, 30, axes(i) >= 1 .and. axes(i) <= 30))
    end do
  end function

  ! `wavenumbers` are those of the first coefficient, one for each axis of the problem.
  pure function make_column(wavenumbers, length) result(column)
    integer, intent(in) :: wavenumbers(:), length
    type(tunefft_column) :: column
    integer :: n
    n = min(size(wavenumbers), size(column%wavenumbers))
    column%wavenumbers(:n) = wavenumbers(n:1:-1)
    column%length = length
  end function

  pure function tunefft_in_c_order(problem) result(turned)
    type(tunefft_problem), intent(in) :: problem
    type(tunefft_problem) :: turned
    integer :: i, n
    n = max(0, min(problem%rank, TUNEFFT_MAX_RANK))
    turned = problem
    turned%struct_size = c_sizeof(turned)
    turned%shape(:n) = problem%shape(n:1:-1)
    turned%signal_strides(:n) = problem%signal_strides(n:1:-1)
    turned%spectrum_strides(:n) = problem%spectrum_strides(n:1:-1)
    turned%axis_kinds(:n) = problem%axis_kinds(n:1:-1)
    turned%signal_lengths(:n) = problem%signal_lengths(n:1:-1)
    turned%spectrum_lengths(:n) = problem%spectrum_lengths(n:1:-1)
    turned%signal_parts(:n) = problem%signal_parts(n:1:-1)
    turned%spectrum_parts(:n) = problem%spectrum_parts(n:1:-1)
    do i = 0, n - 1
      call mvbits(problem%axes, i, 1, turned%axes, n - 1 - i)
    end do
  end function

  ! `device` is an index from `tunefft devices`, or part of a name.
  subroutine tunefft_context_create(context, device, status)
    type(tunefft_context), intent(out) :: context
    character(*), intent(in), optional :: device
    integer, intent(out), optional :: status
    type(tunefft_context_options) :: options
    character(:, c_char), allocatable, target :: selector
    options%struct_size = c_sizeof(options)
    if (present(device)) then
      selector = trim(device)//c_null_char
      options%device_selector = c_loc(selector)
    end if
    call check(c_context_create(options, context%handle), status)
  end subroutine

  subroutine tunefft_context_get_opencl(context, opencl_context, device, queue, status)
    type(tunefft_context), intent(in) :: context
    type(c_ptr), intent(out), optional :: opencl_context, device, queue
    integer, intent(out), optional :: status
    call check(c_context_get_opencl(context%handle, opencl_context, device, queue), status)
  end subroutine

  subroutine tunefft_context_destroy(context, status)
    type(tunefft_context), intent(inout) :: context
    integer, intent(out), optional :: status
    call check(c_context_destroy(context%handle), status)
    context%handle = c_null_ptr
  end subroutine

  subroutine tunefft_plan_create(context, problem, plan, effort, budget_seconds, status)
    type(tunefft_context), intent(in) :: context
    type(tunefft_problem), intent(in) :: problem
    type(tunefft_plan), intent(out) :: plan
    integer, intent(in), optional :: effort
    real, intent(in), optional :: budget_seconds
    integer, intent(out), optional :: status
    type(tunefft_plan_options) :: options
    options%struct_size = c_sizeof(options)
    options%effort = given_or(effort, TUNEFFT_ESTIMATE)
    if (present(budget_seconds)) options%budget_seconds = budget_seconds
    call check(c_plan_create(context%handle, tunefft_in_c_order(problem), options, plan%handle), status)
  end subroutine

  subroutine tunefft_plan_destroy(plan, status)
    type(tunefft_plan), intent(inout) :: plan
    integer, intent(out), optional :: status
    call check(c_plan_destroy(plan%handle), status)
    plan%handle = c_null_ptr
  end subroutine

  ! Here a batch of 0 is one of none, and a negative one is more than any plan has.
  pure function options_for(batch, factor) result(options)
    integer, intent(in), optional :: batch
    type(c_ptr), intent(in), optional :: factor
    type(tunefft_pointer_options) :: options
    options%struct_size = c_sizeof(options)
    if (present(factor)) options%factor = factor
    if (.not. present(batch)) return
    options%batch = batch
    if (batch <= 0) options%batch = merge(empty_batch, huge(empty_batch), batch == 0)
  end function

  subroutine tunefft_svm_enqueue(plan, direction, queue, input, output, batch, factor, status)
    type(tunefft_plan), intent(in) :: plan
    integer, intent(in) :: direction
    type(c_ptr), intent(in) :: queue, input, output
    integer, intent(in), optional :: batch
    type(c_ptr), intent(in), optional :: factor
    integer, intent(out), optional :: status
    call check(c_svm_enqueue(plan%handle, direction, queue, input, output, options_for(batch, factor), 0, &
                             c_null_ptr, c_null_ptr), status)
  end subroutine

  subroutine tunefft_cuda_context_create(context, device, status)
    type(tunefft_context), intent(out) :: context
    integer, intent(in), optional :: device
    integer, intent(out), optional :: status
    call check(c_cuda_context_create(given_or(device, current_device), c_null_ptr, context%handle), status)
  end subroutine

  subroutine tunefft_cuda_enqueue(plan, direction, stream, input, output, batch, factor, status)
    type(tunefft_plan), intent(in) :: plan
    integer, intent(in) :: direction
    type(c_ptr), intent(in) :: stream, input, output
    integer, intent(in), optional :: batch
    type(c_ptr), intent(in), optional :: factor
    integer, intent(out), optional :: status
    call check(c_cuda_enqueue(plan%handle, direction, stream, input, output, options_for(batch, factor)), status)
  end subroutine

  subroutine tunefft_hip_context_create(context, device, status)
    type(tunefft_context), intent(out) :: context
    integer, intent(in), optional :: device
    integer, intent(out), optional :: status
    call check(c_hip_context_create(given_or(device, current_device), c_null_ptr, context%handle), status)
  end subroutine

  subroutine tunefft_hip_enqueue(plan, direction, stream, input, output, batch, factor, status)
    type(tunefft_plan), intent(in) :: plan
    integer, intent(in) :: direction
    type(c_ptr), intent(in) :: stream, input, output
    integer, intent(in), optional :: batch
    type(c_ptr), intent(in), optional :: factor
    integer, intent(out), optional :: status
    call check(c_hip_enqueue(plan%handle, direction, stream, input, output, options_for(batch, factor)), status)
  end subroutine

  ! Unlike C, Fortran knows the types and sizes of the arrays, so they are checked.
  subroutine transform(context, problem, direction, input, output, status)
    type(tunefft_context), intent(in) :: context
    type(tunefft_problem), intent(in) :: problem
    integer, intent(in) :: direction
    type(host_array), intent(in) :: input
    type(host_array), intent(in), optional :: output
    integer, intent(out), optional :: status
    type(tunefft_problem) :: turned
    type(host_array) :: arrays(2)
    integer(c_int64_t) :: bytes(2)
    integer :: outcome, parts(2), sides(2)
    turned = tunefft_in_c_order(problem)
    turned%directions = direction
    outcome = c_problem_get_bytes(turned, bytes(1), bytes(2))
    arrays = input
    if (present(output)) arrays(2) = output
    sides = merge([1, 2], [2, 1], direction == TUNEFFT_FORWARD)
    parts = merge(2, 1, [problem%kind == TUNEFFT_COMPLEX, problem%kind <= TUNEFFT_REAL])
    if (outcome /= TUNEFFT_OK) then
      call check(outcome, status)
    else if (problem%factor /= TUNEFFT_FACTOR_NONE) then
      call fail(TUNEFFT_ERROR_ARGUMENT, 'a spectral operator needs a plan, whose launch takes the factor', status)
    else if (present(output) .eqv. problem%placement == TUNEFFT_IN_PLACE) then
      call fail(TUNEFFT_ERROR_ARGUMENT, 'a problem in place takes one array, and any other takes two', status)
    else if (input%scalar_bytes /= merge(8, 4, problem%precision == TUNEFFT_F64)) then
      call fail(TUNEFFT_ERROR_ARGUMENT, "the arrays do not have the problem's precision", status)
    else if (present(output) .and. any(arrays%parts /= parts(sides))) then
      call fail(TUNEFFT_ERROR_ARGUMENT, 'an array is real where the problem has complex numbers, or the reverse', status)
    else if (any(arrays%elements * arrays%parts * arrays%scalar_bytes < bytes(sides))) then
      call fail(TUNEFFT_ERROR_ARGUMENT, 'an array is too small for the problem', status)
    else if (any([turned%signal_strides, turned%spectrum_strides, turned%signal_distance, turned%spectrum_distance] < 0)) then
      call fail(TUNEFFT_ERROR_ARGUMENT, 'a negative stride would lead out of the array', status)
    else
      call check(c_transform(context%handle, turned, direction, input%address, arrays(2)%address, c_null_ptr), status)
    end if
  end subroutine

  subroutine transform_r4_r4(context, problem, direction, input, output, status)
    type(tunefft_context), intent(in) :: context
    type(tunefft_problem), intent(in) :: problem
    integer, intent(in) :: direction
    real(c_float), intent(in), contiguous, target :: input(..)
    real(c_float), intent(inout), contiguous, target :: output(..)
    integer, intent(out), optional :: status
    call transform(context, problem, direction, host_array(c_loc(input), size(input, kind=c_int64_t), 4, 1), &
                   host_array(c_loc(output), size(output, kind=c_int64_t), 4, 1), status)
  end subroutine

  subroutine transform_r4_c4(context, problem, direction, input, output, status)
    type(tunefft_context), intent(in) :: context
    type(tunefft_problem), intent(in) :: problem
    integer, intent(in) :: direction
    real(c_float), intent(in), contiguous, target :: input(..)
    complex(c_float_complex), intent(inout), contiguous, target :: output(..)
    integer, intent(out), optional :: status
    call transform(context, problem, direction, host_array(c_loc(input), size(input, kind=c_int64_t), 4, 1), &
                   host_array(c_loc(output), size(output, kind=c_int64_t), 4, 2), status)
  end subroutine

  subroutine transform_c4_r4(context, problem, direction, input, output, status)
    type(tunefft_context), intent(in) :: context
    type(tunefft_problem), intent(in) :: problem
    integer, intent(in) :: direction
    complex(c_float_complex), intent(in), contiguous, target :: input(..)
    real(c_float), intent(inout), contiguous, target :: output(..)
    integer, intent(out), optional :: status
    call transform(context, problem, direction, host_array(c_loc(input), size(input, kind=c_int64_t), 4, 2), &
                   host_array(c_loc(output), size(output, kind=c_int64_t), 4, 1), status)
  end subroutine

  subroutine transform_c4_c4(context, problem, direction, input, output, status)
    type(tunefft_context), intent(in) :: context
    type(tunefft_problem), intent(in) :: problem
    integer, intent(in) :: direction
    complex(c_float_complex), intent(in), contiguous, target :: input(..)
    complex(c_float_complex), intent(inout), contiguous, target :: output(..)
    integer, intent(out), optional :: status
    call transform(context, problem, direction, host_array(c_loc(input), size(input, kind=c_int64_t), 4, 2), &
                   host_array(c_loc(output), size(output, kind=c_int64_t), 4, 2), status)
  end subroutine

  subroutine transform_r8_r8(context, problem, direction, input, output, status)
    type(tunefft_context), intent(in) :: context
    type(tunefft_problem), intent(in) :: problem
    integer, intent(in) :: direction
    real(c_double), intent(in), contiguous, target :: input(..)
    real(c_double), intent(inout), contiguous, target :: output(..)
    integer, intent(out), optional :: status
    call transform(context, problem, direction, host_array(c_loc(input), size(input, kind=c_int64_t), 8, 1), &
                   host_array(c_loc(output), size(output, kind=c_int64_t), 8, 1), status)
  end subroutine

  subroutine transform_r8_c8(context, problem, direction, input, output, status)
    type(tunefft_context), intent(in) :: context
    type(tunefft_problem), intent(in) :: problem
    integer, intent(in) :: direction
    real(c_double), intent(in), contiguous, target :: input(..)
    complex(c_double_complex), intent(inout), contiguous, target :: output(..)
    integer, intent(out), optional :: status
    call transform(context, problem, direction, host_array(c_loc(input), size(input, kind=c_int64_t), 8, 1), &
                   host_array(c_loc(output), size(output, kind=c_int64_t), 8, 2), status)
  end subroutine

  subroutine transform_c8_r8(context, problem, direction, input, output, status)
    type(tunefft_context), intent(in) :: context
    type(tunefft_problem), intent(in) :: problem
    integer, intent(in) :: direction
    complex(c_double_complex), intent(in), contiguous, target :: input(..)
    real(c_double), intent(inout), contiguous, target :: output(..)
    integer, intent(out), optional :: status
    call transform(context, problem, direction, host_array(c_loc(input), size(input, kind=c_int64_t), 8, 2), &
                   host_array(c_loc(output), size(output, kind=c_int64_t), 8, 1), status)
  end subroutine

  subroutine transform_c8_c8(context, problem, direction, input, output, status)
    type(tunefft_context), intent(in) :: context
    type(tunefft_problem), intent(in) :: problem
    integer, intent(in) :: direction
    complex(c_double_complex), intent(in), contiguous, target :: input(..)
    complex(c_double_complex), intent(inout), contiguous, target :: output(..)
    integer, intent(out), optional :: status
    call transform(context, problem, direction, host_array(c_loc(input), size(input, kind=c_int64_t), 8, 2), &
                   host_array(c_loc(output), size(output, kind=c_int64_t), 8, 2), status)
  end subroutine

  subroutine transform_r4(context, problem, direction, array, status)
    type(tunefft_context), intent(in) :: context
    type(tunefft_problem), intent(in) :: problem
    integer, intent(in) :: direction
    real(c_float), intent(inout), contiguous, target :: array(..)
    integer, intent(out), optional :: status
    call transform(context, problem, direction, host_array(c_loc(array), size(array, kind=c_int64_t), 4, 1), &
                   status=status)
  end subroutine

  subroutine transform_c4(context, problem, direction, array, status)
    type(tunefft_context), intent(in) :: context
    type(tunefft_problem), intent(in) :: problem
    integer, intent(in) :: direction
    complex(c_float_complex), intent(inout), contiguous, target :: array(..)
    integer, intent(out), optional :: status
    call transform(context, problem, direction, host_array(c_loc(array), size(array, kind=c_int64_t), 4, 2), &
                   status=status)
  end subroutine

  subroutine transform_r8(context, problem, direction, array, status)
    type(tunefft_context), intent(in) :: context
    type(tunefft_problem), intent(in) :: problem
    integer, intent(in) :: direction
    real(c_double), intent(inout), contiguous, target :: array(..)
    integer, intent(out), optional :: status
    call transform(context, problem, direction, host_array(c_loc(array), size(array, kind=c_int64_t), 8, 1), &
                   status=status)
  end subroutine

  subroutine transform_c8(context, problem, direction, array, status)
    type(tunefft_context), intent(in) :: context
    type(tunefft_problem), intent(in) :: problem
    integer, intent(in) :: direction
    complex(c_double_complex), intent(inout), contiguous, target :: array(..)
    integer, intent(out), optional :: status
    call transform(context, problem, direction, host_array(c_loc(array), size(array, kind=c_int64_t), 8, 2), &
                   status=status)
  end subroutine
end module
