/* Preloaded into tunefft-bench, this makes the row `tunefft` take exactly 10% longer. The
 * baseline's row finds its functions in its own file, and keeps its speed. */
#include "tunefft.h"

#include <dlfcn.h>
#include <string.h>
#include <time.h>

static const double slowdown = 1.1;
static double first_launch_seconds; /* 0 while none is under way. */

static double now_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

#define FIND_REAL(name)                                                                            \
    static __typeof__(name) *real;                                                                 \
    if (!real) {                                                                                   \
        void *address = dlsym(RTLD_NEXT, #name);                                                   \
        memcpy(&real, &address, sizeof real);                                                      \
    }

tunefft_status tunefft_enqueue(const tunefft_plan *plan, tunefft_direction direction,
                               cl_command_queue queue, cl_mem input, cl_mem output,
                               const tunefft_enqueue_options *options, cl_uint wait_count,
                               const cl_event *wait_list, cl_event *event)
{
    FIND_REAL(tunefft_enqueue)
    if (first_launch_seconds == 0) {
        first_launch_seconds = now_seconds();
    }
    return real(plan, direction, queue, input, output, options, wait_count, wait_list, event);
}

cl_int clFinish(cl_command_queue queue)
{
    FIND_REAL(clFinish)
    const cl_int code = real(queue);
    if (first_launch_seconds > 0) {
        const double end = first_launch_seconds + slowdown * (now_seconds() - first_launch_seconds);
        while (now_seconds() < end) {
        }
        first_launch_seconds = 0;
    }
    return code;
}
