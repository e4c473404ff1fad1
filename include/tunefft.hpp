// tunefft for C++17: handles that own their object, exceptions, and arrays of std::complex. All
// else is in the C headers, whose functions take a handle's get().
#ifndef TUNEFFT_HPP
#define TUNEFFT_HPP

#include "tunefft_host.h"

#include <algorithm>
#include <complex>
#include <initializer_list>
#include <iterator>
#include <memory>
#include <stdexcept>
#include <type_traits>

namespace tunefft
{

class error : public std::runtime_error
{
  public:
    error(tunefft_status status, const char *message) : runtime_error(message), status_(status)
    {
    }
    tunefft_status status() const noexcept
    {
        return status_;
    }

  private:
    tunefft_status status_;
};

// Wrap any call of the C library in this.
inline void check(tunefft_status status)
{
    if (status != TUNEFFT_OK) {
        throw error(status, tunefft_last_error());
    }
}

// Any struct of the C library, with its struct_size set and all else at its default.
template <typename Struct> Struct defaults()
{
    Struct made{};
    made.struct_size = sizeof made;
    return made;
}

// The problem of transforming a row-major signal of T: float, double, or a std::complex of either.
template <typename T>
tunefft_problem problem(std::initializer_list<uint64_t> shape, uint64_t batch = 1)
{
    using scalar = decltype(std::real(T()));
    static_assert(!std::is_integral_v<T> &&
                  (std::is_same_v<scalar, float> || std::is_same_v<scalar, double>));
    if (shape.size() > TUNEFFT_MAX_RANK) {
        throw error(TUNEFFT_ERROR_ARGUMENT, "shape has more axes than TUNEFFT_MAX_RANK");
    }
    auto made = defaults<tunefft_problem>();
    made.kind = std::is_same_v<T, scalar> ? TUNEFFT_REAL : TUNEFFT_COMPLEX;
    made.precision = std::is_same_v<scalar, double> ? TUNEFFT_F64 : TUNEFFT_F32;
    made.batch = batch;
    for (const uint64_t length : shape) {
        made.shape[made.rank++] = length;
    }
    return made;
}

namespace detail
{

struct destroyer {
    void operator()(tunefft_context *context) const noexcept
    {
        tunefft_context_destroy(context);
    }
    void operator()(tunefft_plan *plan) const noexcept
    {
        tunefft_plan_destroy(plan);
    }
};

template <typename Array>
void check_array(const Array &array, tunefft_problem problem, tunefft_direction direction,
                 bool is_input)
{
    using element = std::decay_t<decltype(*std::data(array))>;
    using scalar = decltype(std::real(element()));
    const bool is_like_input = is_input || problem.factor != TUNEFFT_FACTOR_NONE;
    const bool is_signal = is_like_input == (direction == TUNEFFT_FORWARD);
    const bool is_complex =
        problem.kind == TUNEFFT_COMPLEX || (problem.kind == TUNEFFT_REAL && !is_signal);
    const bool has_precision =
        !std::is_integral_v<element> &&
        sizeof(scalar) == (problem.precision == TUNEFFT_F64 ? sizeof(double) : sizeof(float));
    uint64_t bytes = 0;
    problem.directions = direction;
    check(tunefft_problem_get_bytes(&problem, is_signal ? &bytes : nullptr,
                                    is_signal ? nullptr : &bytes));
    if (!has_precision ||
        (problem.placement != TUNEFFT_IN_PLACE && is_complex == std::is_same_v<element, scalar>)) {
        throw error(TUNEFFT_ERROR_ARGUMENT, is_input ? "input has another type than the problem"
                                                     : "output has another type than the problem");
    }
    const int64_t *strides = is_signal ? problem.signal_strides : problem.spectrum_strides;
    if (*std::min_element(strides, strides + problem.rank) < 0 ||
        (is_signal ? problem.signal_distance : problem.spectrum_distance) < 0) {
        throw error(TUNEFFT_ERROR_ARGUMENT, "a negative stride would lead out of the array");
    }
    if (std::size(array) * sizeof(element) < bytes) {
        throw error(TUNEFFT_ERROR_ARGUMENT,
                    is_input ? "input is too small" : "output is too small");
    }
}

} // namespace detail

class context
{
  public:
    explicit context(const tunefft_context_options &options = defaults<tunefft_context_options>())
    {
        tunefft_context *made = nullptr;
        check(tunefft_context_create(&options, &made));
        handle_.reset(made);
    }

    // Takes over a context from a C function, such as tunefft_cuda_context_create().
    explicit context(tunefft_context *owned) noexcept : handle_(owned)
    {
    }

    tunefft_context *get() const noexcept
    {
        return handle_.get();
    }

    // Transforms host arrays, such as std::vector or std::span, after checking their types and
    // sizes. They start at the element whose indices are all zero, so no stride may be negative. In
    // place, pass the same one twice. A spectral operator's factor goes into `options`, unchecked.
    template <typename Input, typename Output>
    void transform(const tunefft_problem &problem, tunefft_direction direction, const Input &input,
                   Output &&output,
                   const tunefft_host_options &options = defaults<tunefft_host_options>()) const
    {
        detail::check_array(input, problem, direction, true);
        detail::check_array(output, problem, direction, false);
        check(tunefft_transform(get(), &problem, direction, std::data(input), std::data(output),
                                &options));
    }

  private:
    std::unique_ptr<tunefft_context, detail::destroyer> handle_;
};

// It may outlive its context.
class plan
{
  public:
    plan(const context &device, const tunefft_problem &problem,
         const tunefft_plan_options &options = defaults<tunefft_plan_options>())
    {
        tunefft_plan *made = nullptr;
        check(tunefft_plan_create(device.get(), &problem, &options, &made));
        handle_.reset(made);
    }

    // Takes over a plan from a C function, such as tunefft_plan_create_convolution().
    explicit plan(tunefft_plan *owned) noexcept : handle_(owned)
    {
    }

    tunefft_plan *get() const noexcept
    {
        return handle_.get();
    }

    void enqueue(tunefft_direction direction, cl_command_queue queue, cl_mem input, cl_mem output,
                 const tunefft_enqueue_options &options = defaults<tunefft_enqueue_options>()) const
    {
        check(
            tunefft_enqueue(get(), direction, queue, input, output, &options, 0, nullptr, nullptr));
    }

  private:
    std::unique_ptr<tunefft_plan, detail::destroyer> handle_;
};

} // namespace tunefft

#endif
