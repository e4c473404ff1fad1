/* The time limit, threads and clean-up. If the program has loaded FFTW, that hears of them too, for
 * the plans that it still makes. Its functions call each other by name, and so come back here. */
#include "effort.h"
#include "precision.h"
#include "wisdom.h"

#define PASS_ON(name, ...)                                                                         \
    do {                                                                                           \
        __typeof__(&API(name)) original = FIND_ORIGINAL(name);                                     \
        if (original) {                                                                            \
            original(__VA_ARGS__);                                                                 \
        }                                                                                          \
    } while (0)

/* A program that was linked with FFTW has reserved as many bytes as FFTW's strings take, so these
 * must not be longer. */
const char API(version)[] = "fftw-3.3.10-tunefft";
const char API(cc)[] = "";
const char API(codelet_optim)[] = "";

void API(set_timelimit)(double seconds)
{
    tfw_set_time_limit(PRECISION, seconds);
    PASS_ON(set_timelimit, seconds);
}

void API(cleanup)(void)
{
    tfw_wisdom_forget(PRECISION);
    tfw_set_time_limit(PRECISION, FFTW_NO_TIMELIMIT);
    tfw_set_thread_count(PRECISION, 1);
    PASS_ON(cleanup, );
}

int API(init_threads)(void)
{
    int (*original)(void) = FIND_ORIGINAL(init_threads);
    return original ? original() : 1;
}

void API(plan_with_nthreads)(int count)
{
    PASS_ON(plan_with_nthreads, count);
    tfw_set_thread_count(PRECISION, count);
}

int API(planner_nthreads)(void)
{
    return tfw_thread_count(PRECISION);
}

void API(cleanup_threads)(void)
{
    PASS_ON(cleanup_threads, );
    API(cleanup)();
}

void API(make_planner_thread_safe)(void)
{
    PASS_ON(make_planner_thread_safe, );
}

void API(threads_set_callback)(void (*parallel_loop)(void *(*work)(char *), char *jobs,
                                                     size_t job_bytes, int job_count, void *data),
                               void *data)
{
    PASS_ON(threads_set_callback, parallel_loop, data);
}
