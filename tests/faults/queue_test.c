/* Faults in the queue of tunefft_queue.h. */
#include "faults/sweep.h"
#include "tunefft_queue.h"

enum { LENGTH = 4, BYTES = LENGTH * sizeof(cl_float2) };

static const char source[] = "kernel void put(global float *data, ulong x) { *data = x; }";

static const tunefft_problem problem = {sizeof problem, .rank = 1, .shape = {LENGTH},
                                        .placement = TUNEFFT_IN_PLACE};

/* One queue makes an impulse and transforms it, and the other fetches the spectrum. */
static bool two_queues_share_work(tunefft_context *context)
{
    static uint64_t height;
    static const cl_float2 zeros[LENGTH];
    tunefft_queue *first = NULL;
    tunefft_queue *second = NULL;
    tunefft_plan *plan = NULL;
    tunefft_kernel *kernel = NULL;
    tunefft_place data;
    void *handle = NULL;
    void *pinned = NULL;
    uint64_t bytes = 0;
    int is_done = 0;
    height++;
    ASSERT_OK(tunefft_plan_create(context, &problem, NULL, &plan));
    const bool has_run = EXPOSED(tunefft_queue_create(context, &first, &handle)) &&
                         EXPOSED(tunefft_queue_create(context, &second, NULL)) &&
                         EXPOSED(tunefft_queue_allocate(first, BYTES, zeros, &data)) &&
                         EXPOSED(tunefft_queue_measure(second, &data, &bytes)) &&
                         EXPOSED(tunefft_queue_pin(second, BYTES, &pinned)) &&
                         EXPOSED(tunefft_queue_load(first, source, "put", &kernel)) &&
                         EXPOSED(tunefft_queue_launch(first, kernel, 1, 1, &data, 1, &height, 1)) &&
                         EXPOSED(tunefft_queue_transform(first, plan, TUNEFFT_FORWARD, 0, &data,
                                                         &data, NULL, NULL)) &&
                         EXPOSED(tunefft_queue_follow(second, handle, 0)) &&
                         EXPOSED(tunefft_queue_copy(second, &data, pinned, BYTES, 1)) &&
                         EXPOSED(tunefft_queue_flush(second, &is_done)) &&
                         EXPOSED(tunefft_queue_wait(first)) && EXPOSED(tunefft_queue_wait(second));
    for (int bin = 0; has_run && bin < LENGTH; bin++) {
        ASSERT_IN_ROUND(bytes == BYTES && ((const cl_float2 *)pinned)[bin].s[0] == (float)height);
    }
    EXPOSED(tunefft_queue_destroy(second));
    EXPOSED(tunefft_queue_destroy(first));
    tunefft_plan_destroy(plan);
    return has_run;
}

START_TEST(each_call_may_fail)
{
    sweep(&(scenario){"two queues share work", two_queues_share_work});
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, each_call_may_fail);
}
