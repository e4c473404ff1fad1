! The module tunefft on host arrays and on shared virtual memory, against the transform's definition.
program arrays_test
  use, intrinsic :: iso_c_binding
  use tunefft
  implicit none

  interface
    type(c_ptr) function svm_alloc(context, flags, bytes, alignment) bind(c, name='clSVMAlloc')
      import
      type(c_ptr), value :: context
      integer(c_int64_t), value :: flags
      integer(c_size_t), value :: bytes
      integer(c_int), value :: alignment
    end function
    integer(c_int) function finish(queue) bind(c, name='clFinish')
      import
      type(c_ptr), value :: queue
    end function
  end interface

  integer, parameter :: nx = 6, ny = 5, fine_grained = 1025
  type(tunefft_context) :: context
  type(tunefft_problem) :: problem
  real :: x(nx, ny), back(2 * nx, ny)
  complex :: half(nx / 2 + 1, ny), z(nx, ny), expected(nx, ny)
  complex(c_double_complex) :: wide(nx, ny)
  integer :: i, status

  call tunefft_context_create(context, 'no such device', status)
  call expect(status == TUNEFFT_ERROR_NO_DEVICE .and. index(tunefft_last_error(), 'no such device') > 0, 'message')
  call tunefft_context_create(context)
  x = reshape([(sin(real(i * i)), i=1, nx * ny)], shape(x))
  expected = matmul(matmul(dft(nx), cmplx(x)), dft(ny))

  problem = tunefft_problem([nx, ny], kind=TUNEFFT_REAL)
  call tunefft_transform(context, problem, TUNEFFT_FORWARD, x, half)
  call expect(all(abs(half - expected(:nx / 2 + 1, :)) < 2e-5), 'the first axis is halved')
  back = 9
  call tunefft_transform(context, problem, TUNEFFT_INVERSE, half, back(::2, :))
  call expect(all(abs(back(::2, :) - x) < 1e-6) .and. all(back(2::2, :) > 8), 'a section as the output')

  z = x
  call tunefft_transform(context, tunefft_problem([nx, ny], axes=[2], placement=TUNEFFT_IN_PLACE), TUNEFFT_FORWARD, z)
  call expect(all(abs(z - matmul(cmplx(x), dft(ny))) < 1e-5), 'the second axis alone')

  call test_pruning()
  call tunefft_transform(context, problem, TUNEFFT_FORWARD, x, half(:, 2:), status)
  call expect_refusal('too small')
  call tunefft_transform(context, problem, TUNEFFT_FORWARD, z, half, status)
  call expect_refusal('complex')
  call tunefft_transform(context, problem, TUNEFFT_FORWARD, x, status=status)
  call expect_refusal('takes two')
  call tunefft_transform(context, tunefft_problem([nx, ny], placement=TUNEFFT_IN_PLACE), TUNEFFT_FORWARD, wide, status=status)
  call expect_refusal('precision')
  call tunefft_transform(context, tunefft_problem([nx, ny], axes=[0]), TUNEFFT_FORWARD, expected, z, status)
  call expect_refusal('axes')
  call test_pointers()
  call tunefft_context_destroy(context)

contains

  function dft(n)
    integer, intent(in) :: n
    complex :: dft(n, n)
    integer :: j, k
    dft = reshape([((exp(cmplx(0, -2 * acos(-1.0) * mod(j * k, n) / n)), j=0, n - 1), k=0, n - 1)], [n, n])
  end function

  subroutine expect(holds, what)
    logical, intent(in) :: holds
    character(*), intent(in) :: what
    if (.not. holds) error stop what//': '//tunefft_last_error()
  end subroutine

  subroutine expect_refusal(words)
    character(*), intent(in) :: words
    call expect(status == TUNEFFT_ERROR_ARGUMENT .and. index(tunefft_last_error(), words) > 0, words)
  end subroutine

  subroutine test_pruning()
    type(tunefft_problem) :: pruned
    complex :: low(3, 2)
    pruned = tunefft_problem([nx, ny])
    pruned%signal_lengths(:2) = [4, 3]
    pruned%signal_parts(2) = TUNEFFT_PART_ENDS
    pruned%spectrum_lengths(:2) = shape(low)
    pruned%spectrum_parts(1) = TUNEFFT_PART_START
    call tunefft_transform(context, pruned, TUNEFFT_FORWARD, cmplx(x(:4, :3)), low)
    z = 0
    z(:4, [1, 2, ny]) = x(:4, :3)
    z = matmul(matmul(dft(nx), z), dft(ny))
    call expect(all(abs(low - z(:3, [1, ny])) < 1e-5), 'pruning')
    pruned%factor = TUNEFFT_FACTOR_REAL
    call tunefft_transform(context, pruned, TUNEFFT_FORWARD, expected, z, status)
    call expect_refusal('needs a plan')
  end subroutine

  ! Applies a potential to five plane waves, in place. `memory` has room for both.
  subroutine test_operator_on_columns(queue, memory)
    type(c_ptr), intent(in) :: queue, memory
    type(tunefft_column), target :: columns(2)
    type(tunefft_problem) :: waves
    type(tunefft_plan) :: plan
    complex, pointer :: shared(:, :, :)
    columns = [tunefft_column([-1, 0], 3), tunefft_column([1, -2], 2)]
    waves = tunefft_problem([nx, ny], placement=TUNEFFT_IN_PLACE, directions=TUNEFFT_INVERSE)
    waves%factor = TUNEFFT_FACTOR_COMPLEX
    waves%column_count = size(columns)
    waves%columns = c_loc(columns)
    call c_f_pointer(memory, shared, [nx, ny, 2])
    shared(:5, 1, 1) = [1, 2, 3, 4, 5]
    shared(:, :, 2) = x
    call tunefft_plan_create(context, waves, plan)
    call tunefft_svm_enqueue(plan, TUNEFFT_INVERSE, queue, memory, memory, factor=c_loc(shared(1, 1, 2)))
    call expect(finish(queue) == 0, 'finishing')
    z = 0
    z([nx, 1, 2], 1) = [1, 2, 3]
    z(2:3, ny - 1) = [4, 5]
    z = matmul(matmul(dft(nx), x * matmul(matmul(conjg(dft(nx)), z), conjg(dft(ny)))), dft(ny)) / size(z)
    call expect(all(abs(shared(:5, 1, 1) - [z([nx, 1, 2], 1), z(2:3, ny - 1)]) < 1e-5), 'an operator on columns')
    call tunefft_plan_destroy(plan)
  end subroutine

  subroutine test_pointers()
    type(tunefft_plan) :: plan
    type(c_ptr) :: opencl, queue, memory
    complex, pointer :: shared(:, :)
    call tunefft_context_get_opencl(context, opencl_context=opencl, queue=queue)
    memory = svm_alloc(opencl, int(fine_grained, c_int64_t), 2 * c_sizeof(z), 0)
    if (.not. c_associated(memory)) then
      print '(a)', 'SKIPPED: the device has no fine-grained shared memory'
      return
    end if
    call c_f_pointer(memory, shared, shape(x))
    shared = x
    call tunefft_plan_create(context, tunefft_problem([nx], batch=ny, placement=TUNEFFT_IN_PLACE), plan, TUNEFFT_INSTANT)
    call tunefft_svm_enqueue(plan, TUNEFFT_FORWARD, queue, memory, memory, batch=0)
    call tunefft_svm_enqueue(plan, TUNEFFT_FORWARD, queue, memory, memory, batch=2)
    call expect(finish(queue) == 0, 'finishing')
    z = x
    z(:, :2) = matmul(dft(nx), z(:, :2))
    call expect(all(abs(shared - z) < 1e-5), 'batches of none and of two')
    call tunefft_cuda_enqueue(plan, TUNEFFT_FORWARD, c_null_ptr, memory, memory, status=status)
    call expect_refusal('CUDA')
    call tunefft_plan_destroy(plan)
    call test_operator_on_columns(queue, memory)
  end subroutine
end program
