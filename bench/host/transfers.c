/* The same bytes up and down at once. Neither direction waits for the other. */
#include "transfers.h"

enum { UP, DOWN };

typedef struct traffic {
    cl_command_queue queues[2];
    cl_mem buffers[2];
    const char *input;
    char *output;
    size_t bytes;
    size_t slice_bytes;
} traffic;

static bool move(void *argument)
{
    const traffic *job = argument;
    bool ok = true;
    for (size_t done = 0; ok && done < job->bytes; done += job->slice_bytes) {
        const size_t left = job->bytes - done;
        const size_t bytes = left < job->slice_bytes ? left : job->slice_bytes;
        ok = !clEnqueueWriteBuffer(job->queues[UP], job->buffers[UP], CL_FALSE, 0, bytes,
                                   job->input + done, 0, NULL, NULL) &&
             !clEnqueueReadBuffer(job->queues[DOWN], job->buffers[DOWN], CL_FALSE, 0, bytes,
                                  job->output + done, 0, NULL, NULL) &&
             !clFlush(job->queues[UP]) && !clFlush(job->queues[DOWN]);
    }
    ok = !clFinish(job->queues[UP]) && ok;
    return !clFinish(job->queues[DOWN]) && ok;
}

timing time_transfers(const tunefft_context *context, const void *input, void *output, size_t bytes,
                      size_t slice_bytes)
{
    cl_context opencl = NULL;
    cl_device_id device = NULL;
    traffic job = {.input = input, .output = output, .bytes = bytes, .slice_bytes = slice_bytes};
    bool ok = tunefft_context_get_opencl(context, &opencl, &device, NULL) == TUNEFFT_OK;
    for (int way = UP; ok && way <= DOWN; way++) {
        job.queues[way] = clCreateCommandQueue(opencl, device, 0, NULL);
        job.buffers[way] = clCreateBuffer(opencl, CL_MEM_READ_WRITE, slice_bytes, NULL, NULL);
        /* A driver may skip reading a buffer that was never written. */
        ok = job.queues[way] && job.buffers[way] &&
             !clEnqueueWriteBuffer(job.queues[way], job.buffers[way], CL_TRUE, 0, slice_bytes,
                                   input, 0, NULL, NULL);
    }
    const timing time = ok ? time_calls(move, &job) : (timing){0};
    for (int way = UP; way <= DOWN; way++) {
        if (job.buffers[way]) {
            clReleaseMemObject(job.buffers[way]);
        }
        if (job.queues[way]) {
            clReleaseCommandQueue(job.queues[way]);
        }
    }
    return time;
}
