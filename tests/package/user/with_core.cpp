// A transform through OpenCL's C++ bindings, which come after our header. It first checks that a
// scale which is not finite is refused, as it is not if the library was built with fast math.
#include <tunefft.h>

#define CL_HPP_TARGET_OPENCL_VERSION 300
#include <CL/opencl.hpp>

#include <cstdio>
#include <cstdlib>

int main()
{
    tunefft_problem fft{};
    fft.struct_size = sizeof fft;
    tunefft_context *context = nullptr;
    tunefft_plan *plan = nullptr;
    cl_context opencl = nullptr;
    cl_command_queue queue = nullptr;
    if (tunefft_problem_parse("c2c-f32-8-inplace", &fft) ||
        tunefft_context_create(nullptr, &context) ||
        tunefft_context_get_opencl(context, &opencl, nullptr, &queue)) {
        return 1;
    }
    for (const char *scale : {"nan", "inf"}) {
        tunefft_problem wrong = fft;
        wrong.forward_scale = std::atof(scale);
        if (tunefft_plan_create(context, &wrong, nullptr, &plan) != TUNEFFT_ERROR_ARGUMENT) {
            std::printf("a scale of %s was not refused\n", scale);
            return 1;
        }
    }
    float x[8][2] = {{0, 0}, {1, 0}};
    const cl::Buffer data(cl::Context(opencl, true), CL_MEM_COPY_HOST_PTR, sizeof x, x);
    tunefft_plan_create(context, &fft, nullptr, &plan);
    tunefft_enqueue(plan, TUNEFFT_FORWARD, queue, data(), data(), nullptr, 0, nullptr, nullptr);
    cl::CommandQueue(queue, true).enqueueReadBuffer(data, CL_TRUE, 0, sizeof x, x);
    std::printf("bin 1: %.3f%+.3fi\n", x[1][0], x[1][1]);
}
