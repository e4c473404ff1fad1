! The Taylor-Green vortex in a periodic cube, by the pseudo-spectral method on any number of ranks.
! The arrays in space have a halo, as an application's would for its finite differences.
program taylor_green
  use, intrinsic :: iso_c_binding
  use mpi_f08
  use tunefft
  use tunefft_mpi
  implicit none

  integer, parameter :: dp = c_double, n = 16, half = n / 2 + 1, steps = 10
  real(dp), parameter :: pi = acos(-1.0_dp), viscosity = 0.01_dp, dt = 0.01_dp, halo_value = -7
  real(dp), parameter :: weights(4) = [1, 2, 2, 1] / 6.0_dp, advances(4) = [0.5_dp, 0.5_dp, 1.0_dp, 0.0_dp]

  type(tunefft_context) :: context
  type(tunefft_mpi_plan) :: to_space, to_spectrum
  type(tunefft_mpi_box) :: planes, columns
  ! In space: the velocity and the vorticity, and their cross product.
  real(dp), allocatable, target :: fields(:, :, :, :), cross(:, :, :, :)
  ! The same as spectra. A rank has some values of z in space, and as many of ky in the spectrum.
  complex(dp), allocatable, target :: spectra(:, :, :, :), slope(:, :, :, :)
  complex(dp), allocatable :: velocity(:, :, :, :), before(:, :, :, :), trial(:, :, :, :)
  real(dp), allocatable :: k(:, :, :, :), k2(:, :, :)
  real(dp) :: dissipated, balance, growth
  integer :: rank, ranks, first, count, step, stage, threading

  call MPI_Init_thread(MPI_THREAD_FUNNELED, threading)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank)
  call MPI_Comm_size(MPI_COMM_WORLD, ranks)
  first = rank * n / ranks + 1
  count = (rank + 1) * n / ranks + 1 - first
  if (ranks > n) error stop 'there are more ranks than planes'
  allocate (fields(0:n + 1, 0:n + 1, 0:count + 1, 6), cross(0:n + 1, 0:n + 1, 0:count + 1, 3), source=halo_value)
  allocate (spectra(half, count, n, 6), slope(half, count, n, 3), k(half, count, n, 3))

  planes = tunefft_mpi_box(start=[1, 1, first], shape=[n, n, count], extents=[n, n, count] + 2)
  columns = tunefft_mpi_box(start=[1, first, 1], shape=[half, count, n])
  call tunefft_mpi_context_create(MPI_COMM_WORLD, context)
  call tunefft_mpi_plan_create(MPI_COMM_WORLD, context, cube(6, TUNEFFT_INVERSE), to_space, planes, columns)
  call tunefft_mpi_plan_create(MPI_COMM_WORLD, context, cube(3, TUNEFFT_FORWARD), to_spectrum, planes, columns)

  call start_vortex()
  dissipated = 0
  do step = 1, steps
    before = velocity
    trial = velocity
    do stage = 1, 4
      call find_slope()
      dissipated = dissipated + weights(stage) * dt * viscosity * mean_square(spectra(:, :, :, 4:6))
      velocity = velocity + weights(stage) * dt * slope
      trial = before + advances(stage) * dt * slope
    end do
  end do

  ! The energy starts at 1/8, and only viscosity takes any away. At first, the pressure drives a
  ! vertical flow whose mean square is t^2 / 128.
  balance = mean_square(velocity) / 2 + dissipated - 0.125_dp
  growth = mean_square(velocity(:, :, :, 3:3)) / ((steps * dt)**2 / 128)
  if (rank == 0) print '(a, es9.1, a, f6.3)', 'energy unaccounted for:', balance, ', vertical flow over theory:', growth
  if (.not. (abs(balance) < 1e-11_dp .and. abs(growth - 1) < 0.03_dp)) error stop 'the flow is wrong'
  fields(1:n, 1:n, 1:count, :) = halo_value
  if (maxval(abs(fields - halo_value)) > 0) error stop 'a halo has changed'

  call tunefft_mpi_plan_destroy(to_space)
  call tunefft_mpi_plan_destroy(to_spectrum)
  call tunefft_context_destroy(context)
  call MPI_Finalize()

contains

  type(tunefft_problem) function cube(field_count, direction)
    integer, intent(in) :: field_count, direction
    cube = tunefft_problem([n, n, n], kind=TUNEFFT_REAL, precision=TUNEFFT_F64, batch=field_count, &
                           directions=direction, norm=TUNEFFT_NORM_FORWARD)
  end function

  subroutine start_vortex()
    real(dp) :: x(3)
    integer :: i, j, l
    do l = 1, count
      do j = 1, n
        do i = 1, n
          x = 2 * pi / n * ([i, j, first + l - 1] - 1)
          cross(i, j, l, :) = [sin(x(1)) * cos(x(2)), -cos(x(1)) * sin(x(2)), 0.0_dp] * cos(x(3))
          if (i <= half) k(i, l, j, :) = modulo([i, first + l - 1, j] - 2 + n / 2, n) + 1 - n / 2
        end do
      end do
    end do
    k2 = sum(k**2, 4)
    call tunefft_mpi_transform(to_spectrum, TUNEFFT_FORWARD, c_loc(cross(1, 1, 1, 1)), c_loc(slope))
    velocity = slope
  end subroutine

  ! The time derivative of `trial`: velocity x vorticity without its divergence, and the friction.
  subroutine find_slope()
    complex(dp) :: divergence(half, count, n)
    integer :: a, b, c
    spectra(:, :, :, 1:3) = trial
    do a = 1, 3
      b = mod(a, 3) + 1
      c = mod(b, 3) + 1
      spectra(:, :, :, 3 + a) = (0, 1) * (k(:, :, :, b) * trial(:, :, :, c) - k(:, :, :, c) * trial(:, :, :, b))
    end do
    call tunefft_mpi_start(to_space, TUNEFFT_INVERSE, c_loc(spectra), c_loc(fields(1, 1, 1, 1)))
    call tunefft_mpi_wait(to_space)
    do a = 1, 3
      b = mod(a, 3) + 1
      c = mod(b, 3) + 1
      cross(:, :, :, a) = fields(:, :, :, b) * fields(:, :, :, 3 + c) - fields(:, :, :, c) * fields(:, :, :, 3 + b)
    end do
    call tunefft_mpi_transform(to_spectrum, TUNEFFT_FORWARD, c_loc(cross(1, 1, 1, 1)), c_loc(slope))
    divergence = sum(k * slope, 4) / max(k2, 1.0_dp)
    do a = 1, 3
      slope(:, :, :, a) = slope(:, :, :, a) - k(:, :, :, a) * divergence - viscosity * k2 * trial(:, :, :, a)
      ! The rule of two thirds keeps aliases out.
      where (3 * maxval(abs(k), 4) >= n) slope(:, :, :, a) = 0
    end do
  end subroutine

  ! By Parseval's theorem. Each kx but the first and the last also stands for -kx.
  real(dp) function mean_square(field)
    complex(dp), intent(in) :: field(:, :, :, :)
    real(dp) :: own
    own = sum(abs(field)**2) + sum(abs(field(2:half - 1, :, :, :))**2)
    call MPI_Allreduce(own, mean_square, 1, MPI_DOUBLE_PRECISION, MPI_SUM, MPI_COMM_WORLD)
  end function
end program
