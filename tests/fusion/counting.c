/* A buffer of counters holds its own number of indices, the calls beyond them, and then the calls
 * for each index. */
#include "counting.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum { INDICES, STRAYS, FIRST_COUNTER };

static const char common_source[] =
    "bool count_call(global uint *counters, ulong index)\n"
    "{\n"
    "    const bool inside = index < counters[0];\n"
    "    atomic_inc(counters + (inside ? index + 2 : 1));\n"
    "    return inside;\n"
    "}\n"
    "REAL sign_at(ulong index) { return (uint)index * 0x9e3779b1u >> 31 ? -1 : 1; }\n";

enum { REAL_SIDE, INTERLEAVED_SIDE, PLANAR_SIDE };

static const char *const load_sources[] = {
    "REAL load(global const REAL *input, ulong i, global uint *counters)\n"
    "{ return count_call(counters, i) ? sign_at(i) * input[i] : 0; }\n",
    "PAIR load(global const PAIR *input, ulong i, global uint *counters)\n"
    "{ return count_call(counters, i) ? sign_at(i) * input[i].yx : (PAIR)0; }\n",
    "PAIR load(global const REAL *re, global const REAL *im, ulong i, global uint *counters)\n"
    "{ return count_call(counters, i) ? sign_at(i) * (PAIR)(im[i], re[i]) : (PAIR)0; }\n"};

static const char *const store_sources[] = {
    "void store(global REAL *output, ulong i, global uint *counters, REAL value)\n"
    "{ if (count_call(counters, i)) output[i] = sign_at(i) * value; }\n",
    "void store(global PAIR *output, ulong i, global uint *counters, PAIR value)\n"
    "{ if (count_call(counters, i)) output[i] = sign_at(i) * value.yx; }\n",
    "void store(global REAL *re, global REAL *im, ulong i, global uint *counters, PAIR value)\n"
    "{ if (count_call(counters, i)) re[i] = sign_at(i) * value.y, im[i] = sign_at(i) * value.x; "
    "}\n"};

static int form_of(const layout *shape)
{
    if (shape->is_planar) {
        return PLANAR_SIDE;
    }
    return shape->is_complex ? INTERLEAVED_SIDE : REAL_SIDE;
}

void counting_attach(counting *callbacks, counted_sides sides, bool sized,
                     tunefft_precision precision, const layout *source, const layout *target,
                     tunefft_plan_options *options)
{
    const bool f64 = precision == TUNEFFT_F64;
    const char *real = f64 ? "double" : "float";
    snprintf(callbacks->source, sizeof callbacks->source,
             "#define REAL %s\n#define PAIR %s2\n%s%s%s", real, real, common_source,
             load_sources[form_of(source)], store_sources[form_of(target)]);
    callbacks->load = callbacks->store =
        (tunefft_callback){.struct_size = sizeof(tunefft_callback), .source = callbacks->source};
    if (sized) {
        callbacks->load.element_bytes = (uint32_t)source->element_scalars * (f64 ? 8 : 4);
        callbacks->store.element_bytes = (uint32_t)target->element_scalars * (f64 ? 8 : 4);
    }
    options->load = sides & COUNT_LOADS ? &callbacks->load : NULL;
    options->store = sides & COUNT_STORES ? &callbacks->store : NULL;
}

static uint64_t element_count(const placed_side *placed)
{
    return placed->shape.transforms * placed->shape.points;
}

/* What a callback must be given for the element with that row-major number. */
static uint64_t index_of(const workload *work, const placed_side *placed, uint64_t element)
{
    const int64_t origin = placed->real.origin - work->arenas[placed->real.arena].buffer_start;
    const int64_t scalar = origin + layout_position(&placed->shape, element);
    return (uint64_t)(scalar / placed->shape.element_scalars);
}

static uint64_t index_count(const workload *work, const placed_side *placed)
{
    const int64_t origin = placed->real.origin - work->arenas[placed->real.arena].buffer_start;
    return (uint64_t)((origin + placed->shape.highest) / placed->shape.element_scalars) + 1;
}

static void scramble(const workload *work, const placed_side *placed, wide_complex *values)
{
    for (uint64_t i = 0; i < element_count(placed); i++) {
        const uint32_t hash = (uint32_t)index_of(work, placed, i) * 0x9e3779b1U;
        const long double sign = hash >> 31U ? -1 : 1;
        const wide_complex value = {sign * values[i].real, sign * values[i].imag};
        values[i] = placed->shape.is_complex ? (wide_complex){value.imag, value.real} : value;
    }
}

static cl_mem create_counters(uint64_t indices)
{
    uint32_t *counters = allocate(FIRST_COUNTER + indices, sizeof *counters);
    counters[INDICES] = (uint32_t)indices;
    cl_mem buffer = must_create_buffer((FIRST_COUNTER + indices) * sizeof *counters, counters);
    free(counters);
    return buffer;
}

void counting_begin(workload *work)
{
    if (work->test.options.load) {
        work->options.load_data = create_counters(index_count(work, &work->source));
        scramble(work, &work->source, work->values);
    }
    if (work->test.options.store) {
        work->options.store_data = create_counters(index_count(work, &work->target));
    }
}

static void judge_counters(const workload *work, const placed_side *placed, cl_mem buffer,
                           const char *name, verdict *result)
{
    const uint64_t indices = index_count(work, placed);
    uint32_t *counters = allocate(FIRST_COUNTER + indices, sizeof *counters);
    uint32_t *wanted = allocate(indices, sizeof *wanted);
    ASSERT_CL(clEnqueueReadBuffer(shared_queue(), buffer, CL_TRUE, 0,
                                  (FIRST_COUNTER + indices) * sizeof *counters, counters, 0, NULL,
                                  NULL));
    for (uint64_t i = 0; i < element_count(placed); i++) {
        wanted[index_of(work, placed, i)]++;
    }
    if (counters[STRAYS] != 0) {
        verdict_fail(result, "%s had %" PRIu32 " calls past the last element", name,
                     counters[STRAYS]);
    }
    for (uint64_t i = 0; i < indices && result->ok; i++) {
        if (counters[FIRST_COUNTER + i] != wanted[i]) {
            verdict_fail(result, "%s had %" PRIu32 " calls for index %" PRIu64 ", not %" PRIu32,
                         name, counters[FIRST_COUNTER + i], i, wanted[i]);
        }
    }
    free(counters);
    free(wanted);
    clReleaseMemObject(buffer);
}

void counting_end(workload *work, wide_complex *expected, verdict *result)
{
    if (work->options.load_data) {
        judge_counters(work, &work->source, work->options.load_data, "load", result);
    }
    if (work->options.store_data) {
        judge_counters(work, &work->target, work->options.store_data, "store", result);
        scramble(work, &work->target, expected);
    }
}

static void launch_and_count(const tunefft_plan *plan, const transform_case *test,
                             tunefft_direction direction)
{
    const tunefft_plan_info info = must_get_info(plan, direction);
    const uint64_t scratch_bytes = test->own_scratch ? info.scratch_bytes : 0;
    verdict result = {.ok = true};
    workload work;
    assert_sliced(plan, direction, test->options.max_scratch_bytes);
    ck_assert(workload_create(&work, shared_queue(), test, direction, scratch_bytes, &result));
    counting_begin(&work);
    verdict_take_status(&result, workload_enqueue(&work, plan, shared_queue(), NULL, NULL));

    wide_complex *expected =
        reference_transform(&test->problem, direction, test->batch, work.values);
    counting_end(&work, expected, &result);
    workload_compare(&work, shared_queue(), expected, accuracy_bound(&test->problem), &result);
    free(expected);
    workload_release(&work);
    ck_assert_msg(result.ok, "%s, %s: %s [recipe %s]", case_describe(test).text,
                  direction == TUNEFFT_FORWARD ? "forward" : "inverse", result.message,
                  info.recipe);
}

void assert_counted(transform_case test, counted_sides sides, unsigned traits)
{
    const tunefft_direction only = test.problem.directions;
    const layout signal = layout_of(&test.problem, SIDE_SIGNAL, 0);
    const layout spectrum = layout_of(&test.problem, SIDE_SPECTRUM, 0);
    const bool inverse = only == TUNEFFT_INVERSE;
    counting callbacks;
    counting_attach(&callbacks, sides, !(traits & UNSIZED), test.problem.precision,
                    inverse ? &spectrum : &signal, inverse ? &signal : &spectrum, &test.options);
    if (!device_has(test.problem.precision)) {
        assert_plan_refused(&test, TUNEFFT_ERROR_UNSUPPORTED, "precision");
        return;
    }

    tunefft_plan *plan = NULL;
    const tunefft_status status = plan_case(shared_context(), &test, &plan);
    if ((traits & DOUBTFUL) &&
        (status == TUNEFFT_ERROR_UNSUPPORTED || status == TUNEFFT_ERROR_ARGUMENT)) {
        test.options.recipe = NULL;
    }
    plan = plan ? plan : must_plan(shared_context(), &test);

    const transform_case launches[] = {test, awkward_launch(&test)};
    for (int i = 0; i < COUNT(launches); i++) {
        if (only != TUNEFFT_INVERSE) {
            launch_and_count(plan, &launches[i], TUNEFFT_FORWARD);
        }
        if (only != TUNEFFT_FORWARD) {
            launch_and_count(plan, &launches[i], TUNEFFT_INVERSE);
        }
    }
    tunefft_plan_destroy(plan);
}
