// A distributed transform on one rank.
#include <tunefft_mpi.h>

#include <cstdio>

int main()
{
    MPI_Init(nullptr, nullptr);
    tunefft_problem fft{};
    fft.struct_size = sizeof fft;
    tunefft_context *context = nullptr;
    tunefft_mpi_plan *plan = nullptr;
    cl_context opencl = nullptr;
    cl_command_queue queue = nullptr;
    if (tunefft_problem_parse("c2c-f32-2x8-inplace", &fft) ||
        tunefft_mpi_context_create(MPI_COMM_WORLD, nullptr, &context) ||
        tunefft_context_get_opencl(context, &opencl, nullptr, &queue) ||
        tunefft_mpi_plan_create(MPI_COMM_WORLD, context, &fft, nullptr, &plan)) {
        return 1;
    }
    float x[16][2] = {{0, 0}, {1, 0}};
    cl_mem data = clCreateBuffer(opencl, CL_MEM_COPY_HOST_PTR, sizeof x, x, nullptr);
    tunefft_mpi_transform(plan, TUNEFFT_FORWARD, queue, data, data, nullptr);
    clEnqueueReadBuffer(queue, data, CL_TRUE, 0, sizeof x, x, 0, nullptr, nullptr);
    std::printf("bin 1: %.3f%+.3fi\n", x[1][0], x[1][1]);
    MPI_Finalize();
}
