/* Runs a guru problem through whichever library the program has, and checks every real. */
#include "guru_case.h"

#include "support/random.h"
#include "support/runner.h"
#include "tunefft.h"

#include <fenv.h>
#include <fftw3.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define CALL(name, ...) (problem->is_single ? fftwf_##name(__VA_ARGS__) : fftw_##name(__VA_ARGS__))
#define PLAN(name, ...)                                                                            \
    (problem->is_single                                                                            \
         ? (void *)fftwf_plan_guru64_##name(problem->rank, dims, problem->loop_rank, loops,        \
                                            __VA_ARGS__, FFTW_MEASURE)                             \
         : (void *)fftw_plan_guru64_##name(problem->rank, dims, problem->loop_rank, loops,         \
                                           __VA_ARGS__, FFTW_MEASURE))

typedef struct arrays {
    void *ri;
    void *ii;
    void *ro;
    void *io;
} arrays;

static size_t real_bytes(const guru_case *problem)
{
    return problem->is_single ? sizeof(float) : sizeof(double);
}

static arrays arrays_in(const guru_case *problem, char *block)
{
    const size_t bytes = real_bytes(problem);
    return (arrays){block + problem->in[0] * bytes, block + problem->in[1] * bytes,
                    block + problem->out[0] * bytes, block + problem->out[1] * bytes};
}

static void *make_plan(const guru_case *problem, arrays at)
{
    fftw_iodim64 dims[MAX_DIMS];
    fftw_iodim64 loops[MAX_DIMS];
    fftw_r2r_kind kinds[MAX_DIMS];
    for (int i = 0; i < MAX_DIMS; i++) {
        dims[i] = (fftw_iodim64){problem->dims[i].n, problem->dims[i].is, problem->dims[i].os};
        loops[i] = (fftw_iodim64){problem->loops[i].n, problem->loops[i].is, problem->loops[i].os};
        kinds[i] = (fftw_r2r_kind)problem->kinds[i];
    }
    const bool split = problem->is_split;
    switch (problem->kind) {
    case R2R:
        return PLAN(r2r, at.ri, at.ro, kinds);
    case R2C:
        return split ? PLAN(split_dft_r2c, at.ri, at.ro, at.io) : PLAN(dft_r2c, at.ri, at.ro);
    case C2R:
        return split ? PLAN(split_dft_c2r, at.ri, at.ii, at.ro) : PLAN(dft_c2r, at.ri, at.ro);
    default:
        return split ? PLAN(split_dft, at.ri, at.ii, at.ro, at.io)
                     : PLAN(dft, at.ri, at.ro, problem->is_backward ? FFTW_BACKWARD : FFTW_FORWARD);
    }
}

static void execute_on(const guru_case *problem, void *plan, arrays at)
{
    const bool split = problem->is_split;
    switch (problem->kind) {
    case R2R:
        CALL(execute_r2r, plan, at.ri, at.ro);
        break;
    case R2C:
        split ? CALL(execute_split_dft_r2c, plan, at.ri, at.ro, at.io)
              : CALL(execute_dft_r2c, plan, at.ri, at.ro);
        break;
    case C2R:
        split ? CALL(execute_split_dft_c2r, plan, at.ri, at.ii, at.ro)
              : CALL(execute_dft_c2r, plan, at.ri, at.ro);
        break;
    default:
        split ? CALL(execute_split_dft, plan, at.ri, at.ii, at.ro, at.io)
              : CALL(execute_dft, plan, at.ri, at.ro);
    }
}

static long double sample(const guru_case *problem, uint64_t seed, size_t index)
{
    const double value = random_to_sample(random_at(seed, index));
    return problem->is_single ? (float)value : value;
}

static char *filled_block(const guru_case *problem, uint64_t seed)
{
    void *block = fftw_malloc(problem->reals * real_bytes(problem));
    ck_assert_ptr_nonnull(block);
    for (size_t i = 0; i < problem->reals; i++) {
        if (problem->is_single) {
            ((float *)block)[i] = (float)sample(problem, seed, i);
        } else {
            ((double *)block)[i] = (double)sample(problem, seed, i);
        }
    }
    return block;
}

/* The library's own bound. No length here has a prime factor above 13. */
static double error_bound(const guru_case *problem)
{
    double points = 1;
    for (int i = 0; i < problem->rank; i++) {
        const bool is_mirrored = problem->kind == R2R && problem->kinds[i] >= FFTW_REDFT00;
        points *= (double)problem->dims[i].n * (is_mirrored ? 2 : 1);
    }
    return (problem->is_single ? 0x1p-23 : 0x1p-52) * sqrt(log2(fmax(points, 16)));
}

/* Whether the real is one of the input's, from axis `axis` on. */
static bool is_input(const guru_case *problem, int axis, ptrdiff_t offset)
{
    const ptrdiff_t width =
        !problem->is_split && (problem->kind == C2C || problem->kind == C2R) ? 2 : 1;
    if (axis == problem->rank + problem->loop_rank) {
        return offset >= 0 && offset < width;
    }
    const guru_dim *dim =
        axis < problem->rank ? &problem->dims[axis] : &problem->loops[axis - problem->rank];
    const ptrdiff_t length =
        problem->kind == C2R && axis == problem->rank - 1 ? dim->n / 2 + 1 : dim->n;
    for (ptrdiff_t i = 0; i < length; i++) {
        if (is_input(problem, axis + 1, offset - i * dim->is * width)) {
            return true;
        }
    }
    return false;
}

/* In place, what the input covers and the output does not may hold anything afterwards. */
static bool is_padding(const guru_case *problem, size_t index)
{
    return problem->in[0] == problem->out[0] &&
           is_input(problem, 0, (ptrdiff_t)index - (ptrdiff_t)problem->in[0]);
}

static void verify(const guru_case *problem, uint64_t seed, const void *block)
{
    long double *from = calloc(2 * problem->reals, sizeof *from);
    ck_assert_ptr_nonnull(from);
    long double *to = from + problem->reals;
    for (size_t i = 0; i < problem->reals; i++) {
        from[i] = sample(problem, seed, i);
        to[i] = NAN;
    }
    ck_assert_msg(guru_reference(problem, from, to), "%s: FFTW has no plan", problem->name);
    long double difference = 0;
    long double norm = 0;
    for (size_t i = 0; i < problem->reals; i++) {
        const long double got =
            problem->is_single ? ((const float *)block)[i] : ((const double *)block)[i];
        if (!isnan(to[i])) {
            difference += (got - to[i]) * (got - to[i]);
            norm += to[i] * to[i];
        } else if (got != sample(problem, seed, i)) {
            ck_assert_msg(is_padding(problem, i), "%s: real %zu is no output, but changed",
                          problem->name, i);
        }
    }
    free(from);
    ck_assert_msg(sqrtl(difference) <= error_bound(problem) * sqrtl(norm), "%s: the error is %Lg",
                  problem->name, sqrtl(difference / norm));
}

void skip_without_f64(void)
{
    tunefft_context *context = NULL;
    tunefft_device_info device = {.struct_size = sizeof device};
    fesetenv(FE_DFL_ENV); /* A test may have turned on traps, which a driver sets off. */
    ck_assert(!tunefft_context_create(NULL, &context) &&
              !tunefft_context_get_device_info(context, &device));
    tunefft_context_destroy(context);
    SKIP_UNLESS(device.has_f64, "the device has no f64");
}

void check_guru_case(const guru_case *problem)
{
    /* The blocks are filled first, since our planners must not touch them. */
    char *planned = filled_block(problem, 1);
    char *other = filled_block(problem, 2);
    void *plan = make_plan(problem, arrays_in(problem, planned));
    if (!plan && !problem->is_single) {
        skip_without_f64();
    }
    ck_assert_msg(plan, "%s: no plan", problem->name);
    CALL(execute, plan);
    verify(problem, 1, planned);
    execute_on(problem, plan, arrays_in(problem, other));
    verify(problem, 2, other);

    char *text = CALL(sprint_plan, plan);
    ck_assert_msg(strstr(text, "(tunefft ") == text, "%s: the plan is %s", problem->name, text);
    free(text);
    CALL(destroy_plan, plan);
    fftw_free(planned);
    fftw_free(other);
}
