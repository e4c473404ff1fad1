// Differentiates a periodic function on one CUDA stream. Two kernels of this program and two
// transforms follow each other there, and nothing waits until the result is wanted.
#include <cmath>
#include <cstdio>
#include <cuda_runtime.h>
#include <tunefft_cuda.h>

constexpr int points = 4096, bins = points / 2 + 1, threads = 256;

__global__ void sample(float *f)
{
    const int i = blockIdx.x * threads + threadIdx.x;
    f[i] = sinpif(6.0F * i / points); // sin(3 x)
}

__global__ void multiply_by_ik(float2 *spectrum)
{
    const int k = blockIdx.x * threads + threadIdx.x;
    if (k < bins) {
        spectrum[k] = make_float2(-k * spectrum[k].y, k * spectrum[k].x);
    }
}

int main()
{
    tunefft_problem problem = {sizeof problem};
    problem.kind = TUNEFFT_REAL;
    problem.rank = 1;
    problem.shape[0] = points;
    tunefft_context *context = nullptr;
    tunefft_plan *plan = nullptr;
    tunefft_status status =
        tunefft_cuda_context_create(TUNEFFT_CUDA_CURRENT_DEVICE, nullptr, &context);
    if (status != TUNEFFT_OK ||
        tunefft_plan_create(context, &problem, nullptr, &plan) != TUNEFFT_OK) {
        fprintf(stderr, "%s\n", tunefft_last_error());
        return status == TUNEFFT_ERROR_NO_DEVICE ? 77 : 1;
    }

    cudaStream_t stream = nullptr;
    float *f = nullptr;
    float2 *spectrum = nullptr;
    cudaStreamCreate(&stream);
    cudaMallocManaged(&f, points * sizeof *f);
    cudaMalloc(&spectrum, bins * sizeof *spectrum);

    sample<<<points / threads, threads, 0, stream>>>(f);
    status = tunefft_cuda_enqueue(plan, TUNEFFT_FORWARD, stream, f, spectrum, nullptr);
    multiply_by_ik<<<bins / threads + 1, threads, 0, stream>>>(spectrum);
    if (status == TUNEFFT_OK) {
        status = tunefft_cuda_enqueue(plan, TUNEFFT_INVERSE, stream, spectrum, f, nullptr);
    }
    if (status != TUNEFFT_OK || cudaStreamSynchronize(stream) != cudaSuccess) {
        fprintf(stderr, "%s\n", status != TUNEFFT_OK ? tunefft_last_error() : "CUDA failed");
        return 1;
    }

    printf("the derivative of sin(3 x) at 0 is %.2f\n", f[0]);
    const bool is_right = std::fabs(f[0] - 3) < 0.005;
    cudaFree(f);
    cudaFree(spectrum);
    cudaStreamDestroy(stream);
    tunefft_plan_destroy(plan);
    tunefft_context_destroy(context);
    return is_right ? 0 : 1;
}
