// tunefft.hpp: results, exceptions, and handles that move.
#include "tunefft.hpp"

#include <array>
#include <cstdio>
#include <cstring>
#include <vector>

namespace
{

void expect(bool holds, const char *what)
{
    if (!holds) {
        throw std::logic_error(what);
    }
}

template <typename Call> void expect_refusal(const char *words, Call call)
{
    try {
        call();
    } catch (const tunefft::error &error) {
        expect(error.status() == TUNEFFT_ERROR_ARGUMENT && std::strstr(error.what(), words), words);
        return;
    }
    expect(false, words);
}

template <typename Real, typename Other> void test_host_arrays(const tunefft::context &device)
{
    const auto fft = tunefft::problem<Real>({4}, 2);
    const std::vector<Real> signal = {0, 1, 0, 0, 2, 2, 2, 2};
    std::vector<std::complex<Real>> spectrum(6);
    device.transform(fft, TUNEFFT_FORWARD, signal, spectrum);
    expect(spectrum == decltype(spectrum){1, {0, -1}, -1, 8, 0, 0}, "the spectrum");
    std::array<Real, 8> back{};
    device.transform(fft, TUNEFFT_INVERSE, spectrum, back);
    expect(std::equal(back.begin(), back.end(), signal.begin()), "the inverse");

    auto averaging = fft;
    averaging.factor = TUNEFFT_FACTOR_REAL;
    const std::array<Real, 3> only_the_mean = {1, 0, 0};
    auto options = tunefft::defaults<tunefft_host_options>();
    options.factor = only_the_mean.data();
    device.transform(averaging, TUNEFFT_FORWARD, signal, back, options);
    expect(back == decltype(back){0.25, 0.25, 0.25, 0.25, 2, 2, 2, 2}, "an operator");

    expect_refusal("output is too small",
                   [&] { device.transform(fft, TUNEFFT_FORWARD, signal, decltype(spectrum)(5)); });
    expect_refusal("input has another type", [&] {
        device.transform(fft, TUNEFFT_FORWARD, std::vector<Other>(16), spectrum);
    });
    expect_refusal("output has another type",
                   [&] { device.transform(fft, TUNEFFT_FORWARD, signal, std::vector<Real>(12)); });
    expect_refusal("shape", [&] { tunefft::plan(device, tunefft::problem<float>({4, 0})); });
}

void test_a_plan_that_has_moved()
{
    std::vector<tunefft::plan> plans;
    const tunefft::context device;
    plans.emplace_back(device, tunefft::problem<std::complex<float>>({2}));
    const tunefft::plan moved = std::move(plans.back());
    plans.clear();

    cl_context opencl = nullptr;
    cl_command_queue queue = nullptr;
    tunefft::check(tunefft_context_get_opencl(device.get(), &opencl, nullptr, &queue));
    std::array<std::complex<float>, 2> x = {3, 1};
    cl_mem input = clCreateBuffer(opencl, CL_MEM_COPY_HOST_PTR, sizeof x, x.data(), nullptr);
    cl_mem output = clCreateBuffer(opencl, CL_MEM_READ_WRITE, sizeof x, nullptr, nullptr);
    moved.enqueue(TUNEFFT_FORWARD, queue, input, output);
    clEnqueueReadBuffer(queue, output, CL_TRUE, 0, sizeof x, x.data(), 0, nullptr, nullptr);
    expect(x == decltype(x){4, 2}, "a plan's result");
    clReleaseMemObject(input);
    clReleaseMemObject(output);
}

} // namespace

int main()
try {
    const tunefft::context device;
    auto info = tunefft::defaults<tunefft_device_info>();
    tunefft::check(tunefft_context_get_device_info(device.get(), &info));
    test_host_arrays<float, double>(device);
    if (info.has_f64) {
        test_host_arrays<double, float>(device);
    }
    test_a_plan_that_has_moved();
} catch (const std::exception &error) {
    std::fprintf(stderr, "FAILED: %s\n", error.what());
    return 1;
}
