/* All but the numbers: refusals, threads, memory, forks, a missing device, plans of FFTW itself.
 * One small transform serves throughout, so that little is compiled. */
#define _GNU_SOURCE /* For feenableexcept(). */
#include "guru_case.h"
#include "suite.h"

#include <dlfcn.h>
#include <fenv.h>
#include <fftw3.h>
#include <math.h>
#include <pthread.h>
#include <signal.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { N = 8, THREADS = 6 };

/* With our header the program is relinked. With FFTW's, FFTW is there to stand in. */
#ifdef TUNEFFT_FFTW
static const bool has_fftw = false;
#else
static const bool has_fftw = true;
#endif

static fftw_complex in[N];
static fftw_complex out[N];

static fftw_plan required(fftw_plan plan)
{
    if (!plan) {
        skip_without_f64();
    }
    return plan;
}

static fftw_plan plan_backward(void)
{
    return required(fftw_plan_dft_1d(N, in, out, FFTW_BACKWARD, FFTW_MEASURE));
}

/* An impulse at index 1 becomes the roots of unity. */
static bool works_on(fftw_plan plan, fftw_complex *from, fftw_complex *to, double height)
{
    memset(to, 0, N * sizeof *to);
    memset(from, 0, N * sizeof *from);
    from[1][0] = height;
    fftw_execute_dft(plan, from, to);
    bool ok = true;
    for (int k = 0; k < N; k++) {
        const double angle = 2 * M_PI * k / N;
        ok = ok && hypot(to[k][0] / height - cos(angle), to[k][1] / height - sin(angle)) < 1e-15;
    }
    return ok;
}

static bool is_described_as(fftw_plan plan, const char *start)
{
    char *text = fftw_sprint_plan(plan);
    const bool matches = strstr(text, start) == text;
    free(text);
    return matches;
}

static void dump_no_core(void)
{
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
}

START_TEST(impossible_problems_get_no_plan)
{
    double *reals = in[0];
    const fftw_iodim negative = {-1, 1, 1};
    const fftw_iodim64 far = {4, PTRDIFF_MAX / 2, 1};
    const int huge[] = {1 << 30, 1 << 30, 1 << 30, 1 << 30};
    ck_assert_ptr_null(fftw_plan_dft_1d(0, in, out, FFTW_FORWARD, 0));
    ck_assert_ptr_null(fftw_plan_dft_r2c_2d(-4, 4, reals, out, 0));
    ck_assert_ptr_null(fftw_plan_dft(-1, huge, in, out, FFTW_FORWARD, 0));
    ck_assert_ptr_null(fftw_plan_dft(4, huge, in, out, FFTW_FORWARD, 0));
    ck_assert_ptr_null(fftw_plan_r2r_1d(1, reals, reals, FFTW_REDFT00, 0));
    ck_assert_ptr_null(fftw_plan_r2r_1d(4, reals, reals, (fftw_r2r_kind)11, 0));
    ck_assert_ptr_null(
        fftw_plan_many_dft(1, (int[]){N}, -1, in, NULL, 1, N, out, NULL, 1, N, FFTW_FORWARD, 0));
    ck_assert_ptr_null(fftw_plan_guru_dft(0, NULL, 1, &negative, in, out, FFTW_FORWARD, 0));
    ck_assert_ptr_null(fftw_plan_guru_dft(0, NULL, -1, NULL, in, out, FFTW_FORWARD, 0));
    ck_assert_ptr_null(fftw_plan_guru64_dft(1, &far, 0, NULL, in, out, FFTW_FORWARD, 0));
    fftw_destroy_plan(NULL);
}
END_TEST

static void *plan_and_execute(void *shared)
{
    fftw_complex from[N];
    fftw_complex to[N];
    const double height = (double)((uintptr_t)from % 1000003 + 1);
    bool ok = true;
    for (int round = 0; round < 100; round++) {
        fftw_plan own = plan_backward();
        ok = ok && works_on(shared, from, to, height + round) && works_on(own, from, to, height);
        fftw_destroy_plan(own);
    }
    return ok ? shared : NULL;
}

START_TEST(threads_share_plans_and_the_planner)
{
    ck_assert(fftw_init_threads());
    fftw_make_planner_thread_safe();
    fftw_plan_with_nthreads(3);
    ck_assert_int_eq(fftw_planner_nthreads(), 3);
    fftw_plan plan = plan_backward();
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++) {
        ck_assert_int_eq(pthread_create(&threads[i], NULL, plan_and_execute, plan), 0);
    }
    for (int i = 0; i < THREADS; i++) {
        void *result = NULL;
        pthread_join(threads[i], &result);
        ck_assert_ptr_eq(result, plan);
    }
    fftw_cleanup_threads();
    ck_assert_int_eq(fftw_planner_nthreads(), 1);
    ck_assert(works_on(plan, in, out, 1));
    fftw_destroy_plan(plan);
}
END_TEST

START_TEST(new_arrays_may_have_another_placement)
{
    fftw_plan plan = required(fftw_plan_dft_1d(N, NULL, NULL, FFTW_BACKWARD, FFTW_ESTIMATE));
    ck_assert(works_on(plan, in, out, 1));
    ck_assert(works_on(plan, in, in, 2));
    fftw_destroy_plan(plan);
}
END_TEST

START_TEST(plans_describe_themselves)
{
    fftw_plan plan = plan_backward();
    double counts[3];
    fftw_flops(plan, &counts[0], &counts[1], &counts[2]);
    ck_assert_double_eq(counts[0] + counts[1] + 2 * counts[2], 5 * N * 3);
    ck_assert_double_eq(fftw_estimate_cost(plan), 5 * N * 3);
    ck_assert_double_eq(fftw_cost(plan), 5 * N * 3);
    char text[64] = "";
    FILE *stream = fmemopen(text, sizeof text, "w");
    fftw_fprint_plan(plan, stream);
    fclose(stream);
    ck_assert_str_eq(text, "(tunefft c2c-f64-8)");
    ck_assert_str_eq(fftw_version, "fftw-3.3.10-tunefft");
    fftw_destroy_plan(plan);
}
END_TEST

START_TEST(memory_is_from_the_heap)
{
    double *reals = fftw_alloc_real(3);
    ck_assert_uint_eq((uintptr_t)reals % 64, 0);
    ck_assert_int_eq(fftw_alignment_of(reals + 1), 8);
    ck_assert_int_eq(fftw_alignment_of(reals + 2), 0);
    free(reals);
    fftwf_free(malloc(1));
    ck_assert_ptr_null(fftwf_alloc_complex(SIZE_MAX / 8 + 2));
    ck_assert_ptr_null(fftw_alloc_real(SIZE_MAX / 8 + 2));
}
END_TEST

START_TEST(floating_point_traps_stay_as_they_were)
{
    feenableexcept(FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW);
    const int traps = fegetexcept();
    fftw_plan plan = plan_backward();
    ck_assert(works_on(plan, in, out, 1));
    ck_assert_int_eq(fegetexcept(), traps);
    fftw_destroy_plan(plan);
}
END_TEST

/* No driver works in the child. It must neither hang nor give wrong numbers. */
START_TEST(a_fork_after_planning_works_or_stops)
{
    fftw_plan plan = plan_backward();
    ck_assert(works_on(plan, in, out, 1));
    const pid_t child = fork();
    if (child == 0) {
        dump_no_core();
        alarm(60);
        _exit(works_on(plan, in, out, 2) && works_on(plan_backward(), in, out, 3) ? 0 : 1);
    }
    int status = -1;
    waitpid(child, &status, 0);
    ck_assert_msg(has_fftw ? status == 0 : WIFSIGNALED(status) && WTERMSIG(status) == SIGABRT,
                  "the child's status is %d", status);
    ck_assert(works_on(plan, in, out, 4));
    ck_assert(is_described_as(plan, "(tunefft "));
    fftw_destroy_plan(plan);
}
END_TEST

START_TEST(without_a_device_fftw_stands_in_or_there_is_no_plan)
{
    setenv("TUNEFFT_DEVICE", "no such device", 1);
    fftw_plan plan = fftw_plan_dft_1d(N, in, out, FFTW_BACKWARD, FFTW_MEASURE);
    ck_assert(has_fftw == (plan != NULL));
    ck_assert(!plan || (works_on(plan, in, out, 1) && is_described_as(plan, "(FFTW ")));
    fftw_destroy_plan(plan);
}
END_TEST

START_TEST(a_missing_plan_or_array_stops_the_program)
{
    dump_no_core();
    fftw_execute(_i ? fftw_plan_dft_1d(N, NULL, NULL, FFTW_BACKWARD, FFTW_ESTIMATE) : NULL);
}
END_TEST

/* FFTW's planner also hands its own trial plans to our fftw_destroy_plan(). */
START_TEST(plans_and_memory_of_fftw_go_back_to_it)
{
    void *library = dlopen("libfftw3.so.3", RTLD_NOW | RTLD_NOLOAD);
    ck_assert_ptr_nonnull(library);
    __typeof__(&fftw_plan_guru_dft) planner = NULL;
    void *(*allocate)(size_t) = NULL;
    void (*release)(void *) = NULL;
    *(void **)&planner = dlsym(library, "fftw_plan_guru_dft");
    *(void **)&allocate = dlsym(library, "fftw_malloc");
    *(void **)&release = dlsym(library, "fftw_free");
    fftw_complex *from = allocate(sizeof in);
    fftw_complex *to = fftw_alloc_complex(N);
    fftw_plan plan =
        planner(1, &(fftw_iodim){N, 1, 1}, 0, NULL, from, to, FFTW_BACKWARD, FFTW_PATIENT);
    ck_assert(is_described_as(plan, "(dft-"));
    ck_assert(works_on(plan, from, to, 5));
    to[0][0] = 0;
    fftw_execute(plan);
    ck_assert_double_eq(to[0][0], 5);
    ck_assert_double_gt(fftw_estimate_cost(plan), 0);
    fftw_destroy_plan(plan);
    fftw_free(from);
    release(to);
}
END_TEST

TCase *behaviour_tests(void)
{
    TCase *tests = tcase_create("behaviour");
    tcase_add_test(tests, impossible_problems_get_no_plan);
    tcase_add_test(tests, floating_point_traps_stay_as_they_were);
    tcase_add_test(tests, threads_share_plans_and_the_planner);
    tcase_add_test(tests, new_arrays_may_have_another_placement);
    tcase_add_test(tests, plans_describe_themselves);
    tcase_add_test(tests, memory_is_from_the_heap);
    tcase_add_test(tests, a_fork_after_planning_works_or_stops);
    tcase_add_test(tests, without_a_device_fftw_stands_in_or_there_is_no_plan);
    tcase_add_loop_test_raise_signal(tests, a_missing_plan_or_array_stops_the_program, SIGABRT, 0,
                                     2);
    if (has_fftw) {
        tcase_add_test(tests, plans_and_memory_of_fftw_go_back_to_it);
    }
    return tests;
}
