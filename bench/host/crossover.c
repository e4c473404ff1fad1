/* From which size the FFTW interface pays: the same calls on the same memory from malloc(), over
 * FFTW with one thread, over FFTW with all, and over tunefft. */
#include "child.h"
#include "common/real_fftw.h"
#include "output.h"
#include "report.h"
#include "stream_data.h"

#include <dlfcn.h>
#include <fftw3.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static const char *const problems[] = {
    "c2c-f32-1024",      "c2c-f32-16384",       "c2c-f32-65536",    "c2c-f32-262144",
    "c2c-f32-1048576",   "c2c-f32-4194304",     "c2c-f32-16777216", "c2c-f64-1024x1024",
    "r2c-f32-2048x2048", "c2c-f32-256x256x256",
};

typedef struct contender {
    const char *name;
    void *library;
    int threads;
    bool is_ours;
} contender;

typedef struct workload {
    const char *name;
    bool is_real;
    bool is_double;
    int rank;
    int shape[TUNEFFT_MAX_RANK];
    size_t points;
    size_t input_reals;
    size_t output_reals;
    void *input;
    void *output;
    double *reference;
} workload;

typedef void (*function)(void);

typedef struct execution {
    void (*execute)(void *);
    void *plan;
} execution;

/* Both libraries have the same names, so every call is looked up. */
static function find(const contender *who, const workload *work, const char *name)
{
    char symbol[64];
    snprintf(symbol, sizeof symbol, "fftw%s_%s", work->is_double ? "" : "f", name);
    void *address = dlsym(who->library, symbol);
    if (!address) {
        report_error("%s has no %s", who->name, symbol);
        exit(STATUS_FAILED);
    }
    function found = NULL;
    memcpy(&found, &address, sizeof found);
    return found;
}

static void *make_plan(const contender *who, const workload *work, double limit_seconds)
{
    ((void (*)(int))find(who, work, "plan_with_nthreads"))(who->threads);
    ((void (*)(double))find(who, work, "set_timelimit"))(limit_seconds);
    if (work->is_real) {
        typedef void *(*planner)(int, const int *, void *, void *, unsigned);
        return ((planner)find(who, work, "plan_dft_r2c"))(work->rank, work->shape, work->input,
                                                          work->output, FFTW_MEASURE);
    }
    typedef void *(*planner)(int, const int *, void *, void *, int, unsigned);
    return ((planner)find(who, work, "plan_dft"))(work->rank, work->shape, work->input,
                                                  work->output, FFTW_FORWARD, FFTW_MEASURE);
}

/* Where the device cannot serve, FFTW would stand in and be timed as us. */
static bool is_own_work(const contender *who, const workload *work, void *plan)
{
    char *text = who->is_ours ? ((char *(*)(void *))find(who, work, "sprint_plan"))(plan) : NULL;
    const bool is_own = !who->is_ours || (text && strstr(text, "(tunefft ") == text);
    free(text);
    return is_own;
}

static bool execute(void *argument)
{
    const execution *call = argument;
    call->execute(call->plan);
    return true;
}

static void fill(void *array, bool is_double, size_t reals)
{
    for (size_t i = 0; i < reals; i++) {
        if (is_double) {
            ((double *)array)[i] = noise_at(i);
        } else {
            ((float *)array)[i] = noise_at(i);
        }
    }
}

static double error_of(const workload *work)
{
    double difference = 0;
    double reference = 0;
    for (size_t i = 0; i < work->output_reals; i++) {
        const double got =
            work->is_double ? ((const double *)work->output)[i] : ((const float *)work->output)[i];
        difference += (got - work->reference[i]) * (got - work->reference[i]);
        reference += work->reference[i] * work->reference[i];
    }
    return sqrt(difference / reference);
}

static void measure(host_bench *bench, const contender *who, const workload *work)
{
    const size_t real_bytes = work->is_double ? sizeof(double) : sizeof(float);
    const double log_points = log2((double)work->points);
    host_row row = {.problem = work->name,
                    .batch = 1,
                    .library = who->name,
                    .version = who->is_ours ? tunefft_version() : fftw_version + strlen("fftw-"),
                    .device = who->is_ours ? bench->host.device.name : bench->host.host_name,
                    .flops = (work->is_real ? 2.5 : 5) * (double)work->points * log_points,
                    .error = NAN,
                    /* In f64 the reference has as large an error as the result. */
                    .tolerance = (work->is_double ? 2 * 0x1p-52 : 0x1p-23) * sqrt(log_points)};
    if (!who->is_ours && real_fftw_refusal()) {
        row.version = "";
        row.plan_seconds = NAN;
        output_row(bench, &row);
        return;
    }
    const double start = tf_seconds();
    execution call = {(void (*)(void *))find(who, work, "execute"),
                      make_plan(who, work, bench->fftw_limit_seconds)};
    row.plan_seconds = tf_seconds() - start;
    if (call.plan && is_own_work(who, work, call.plan)) {
        fill(work->input, work->is_double, work->input_reals);
        memset(work->output, 0, work->output_reals * real_bytes);
        row.time = time_calls(execute, &call);
        row.error = error_of(work);
    }
    ((void (*)(void *))find(who, work, "destroy_plan"))(call.plan);
    output_row(bench, &row);
}

static void compute_reference(workload *work, int threads)
{
    double *input = resize_array(NULL, work->input_reals, sizeof(double));
    work->reference = resize_array(NULL, work->output_reals, sizeof(double));
    fftw_complex *output = (fftw_complex *)work->reference;
    fill(input, true, work->input_reals);
    REAL_FFTW(fftw_plan_with_nthreads)(threads);
    fftw_plan plan =
        work->is_real
            ? REAL_FFTW(fftw_plan_many_dft_r2c)(work->rank, work->shape, 1, input, NULL, 1, 0,
                                                output, NULL, 1, 0, FFTW_ESTIMATE)
            : REAL_FFTW(fftw_plan_many_dft)(work->rank, work->shape, 1, (fftw_complex *)input, NULL,
                                            1, 0, output, NULL, 1, 0, FFTW_FORWARD, FFTW_ESTIMATE);
    REAL_FFTW(fftw_execute)(plan);
    REAL_FFTW(fftw_destroy_plan)(plan);
    free(input);
}

static workload describe(const char *name)
{
    tunefft_problem problem = {.struct_size = sizeof problem};
    if (!succeeded(tunefft_problem_parse(name, &problem))) {
        exit(STATUS_FAILED);
    }
    workload work = {.name = name,
                     .is_real = problem.kind == TUNEFFT_REAL,
                     .is_double = problem.precision == TUNEFFT_F64,
                     .rank = (int)problem.rank,
                     .points = 1,
                     .output_reals = 2};
    for (int i = 0; i < work.rank; i++) {
        const size_t length = problem.shape[i];
        work.shape[i] = (int)length;
        work.points *= length;
        work.output_reals *= work.is_real && i == work.rank - 1 ? length / 2 + 1 : length;
    }
    work.input_reals = work.points * (work.is_real ? 1 : 2);
    return work;
}

void measure_crossover(host_bench *bench)
{
    setenv("TUNEFFT_FFTW_ALWAYS", "1", 1); /* The point is to find where that stops paying. */
    void *theirs = dlopen(NULL, RTLD_NOW);
    void *ours = dlopen(OUR_FFTW, RTLD_NOW | RTLD_LOCAL);
    if (!theirs || !ours || !REAL_FFTW(fftw_init_threads)() || !REAL_FFTW(fftwf_init_threads)()) {
        report_error("%s", theirs && ours ? "FFTW has no threads" : dlerror());
        bench->failed = true;
        return;
    }
    if (real_fftw_refusal()) {
        report_error("%s", real_fftw_refusal());
    }
    const contender contenders[] = {{"fftw-1-thread", theirs, 1, false},
                                    {"fftw", theirs, bench->host.cores, false},
                                    {"tunefft-fftw", ours, 1, true}};
    for (size_t i = 0; i < sizeof problems / sizeof *problems; i++) {
        workload work = describe(problems[i]);
        if (work.points > bench->max_points) {
            continue;
        }
        const size_t real_bytes = work.is_double ? sizeof(double) : sizeof(float);
        work.input = resize_array(NULL, work.input_reals, real_bytes);
        work.output = resize_array(NULL, work.output_reals, real_bytes);
        compute_reference(&work, bench->host.cores);
        for (size_t k = 0; k < sizeof contenders / sizeof *contenders; k++) {
            measure(bench, &contenders[k], &work);
        }
        free(work.input);
        free(work.output);
        free(work.reference);
    }
}
