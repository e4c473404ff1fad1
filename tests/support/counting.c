/* A buffer of counters holds its own number of indices, the calls beyond them, and then the calls
 * for each index. */
#include "support/counting.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { INDICES, STRAYS, FIRST_COUNTER };

static const char common_source[] =
    "bool count_call(global uint *counters, ulong index)\n"
    "{\n"
    "    const bool inside = index < counters[0];\n"
    "    atomic_inc(counters + (inside ? index + 2 : 1));\n"
    "    return inside;\n"
    "}\n"
    "REAL sign_of(ulong key) { return (uint)key * 0x9e3779b1u >> 31 ? -1 : 1; }\n";

static const char element_source[] =
    "ulong key_of(tunefft_element at)\n"
    "{\n"
    "    long key = at.entry + (long)at.scalars[7];\n"
    "    for (int i = 0; i < 8; i++)\n"
    "        key += (at.coordinates[i] * 5 + at.wavenumbers[i] * 7) * (2 * i + 3);\n"
    "    return key;\n"
    "}\n";

/* The signs go by the index, or by the element. */
static const char *const keys[] = {
    "#define AT\n#define sign_at(i) sign_of(i)\n",
    "#define AT , tunefft_element at\n#define sign_at(i) sign_of(key_of(at))\n"};

/* It multiplies by a sign and a scalar, and a complex value by i as well. */
static const char *const factor_sources[] = {
    "REAL factor(global uint *counters, ulong i, REAL x, tunefft_element at)\n"
    "{ count_call(counters, i); return at.scalars[0] * sign_of(key_of(at)) * x; }\n",
    "PAIR factor(global uint *counters, ulong i, PAIR z, tunefft_element at)\n"
    "{ count_call(counters, i); return at.scalars[0] * sign_of(key_of(at)) * (PAIR)(-z.y, z.x); "
    "}\n"};

static const double scalars[TUNEFFT_SCALAR_COUNT] = {0.5, [7] = 12345};

static bool has_function(const transform_case *test)
{
    return test->problem.factor == TUNEFFT_FACTOR_FUNCTION;
}

enum { REAL_SIDE, INTERLEAVED_SIDE, PLANAR_SIDE };

/* GET and PUT move one scalar, of the types IN and OUT. */
static const char *const load_sources[] = {
    "REAL load(global const IN *x, ulong i, global uint *counters AT)\n"
    "{ return count_call(counters, i) ? sign_at(i) * GET(x, i) : 0; }\n",
    "PAIR load(global const IN *x, ulong i, global uint *counters AT)\n"
    "{ return count_call(counters, i) ? sign_at(i) * (PAIR)(GET(x, 2 * i + 1), GET(x, 2 * i))\n"
    "                                 : (PAIR)0; }\n",
    "PAIR load(global const IN *re, global const IN *im, ulong i, global uint *counters AT)\n"
    "{ return count_call(counters, i) ? sign_at(i) * (PAIR)(GET(im, i), GET(re, i)) : (PAIR)0; "
    "}\n"};

static const char *const store_sources[] = {
    "void store(global OUT *y, ulong i, global uint *counters, REAL value AT)\n"
    "{ if (count_call(counters, i)) PUT(y, i, sign_at(i) * value); }\n",
    "void store(global OUT *y, ulong i, global uint *counters, PAIR z AT)\n"
    "{ if (count_call(counters, i))\n"
    "      PUT(y, 2 * i, sign_at(i) * z.y), PUT(y, 2 * i + 1, sign_at(i) * z.x); }\n",
    "void store(global OUT *re, global OUT *im, ulong i, global uint *counters, PAIR z AT)\n"
    "{ if (count_call(counters, i)) PUT(re, i, sign_at(i) * z.y), PUT(im, i, sign_at(i) * z.x); "
    "}\n"};

/* For full precision, and for halves. */
static const char *const getters[] = {"#define IN REAL\n#define GET(x, i) x[i]\n",
                                      "#define IN half\n#define GET(x, i) vload_half(i, x)\n"};
static const char *const putters[] = {
    "#define OUT REAL\n#define PUT(y, i, value) y[i] = value\n",
    "#define OUT half\n#define PUT(y, i, value) vstore_half(value, i, y)\n"};

static int form_of(const layout *shape)
{
    if (shape->is_planar) {
        return PLANAR_SIDE;
    }
    return shape->is_complex ? INTERLEAVED_SIDE : REAL_SIDE;
}

static const tunefft_callback *attach(counted sort, side which, const char *source,
                                      transform_case *test, tunefft_callback *callback)
{
    const size_t element_bytes =
        case_scalar_bytes(test, which) * (size_t)case_layout(test, which).element_scalars;
    *callback = (tunefft_callback){.struct_size = sizeof *callback,
                                   .source = source,
                                   .element_bytes = sort == COUNTED ? (uint32_t)element_bytes : 0,
                                   .takes_element = test->takes_element};
    *(which == SIDE_SIGNAL ? &test->problem.signal_storage : &test->problem.spectrum_storage) =
        TUNEFFT_STORAGE_FULL;
    return callback;
}

void counting_attach(counting *callbacks, transform_case *test)
{
    if (!test->load && !test->store && !has_function(test)) {
        return;
    }
    const bool inverse = test->problem.directions == TUNEFFT_INVERSE;
    const side from = inverse ? SIDE_SPECTRUM : SIDE_SIGNAL;
    const side to = inverse ? SIDE_SIGNAL : SIDE_SPECTRUM;
    const layout source = case_layout(test, from);
    const layout target = case_layout(test, to);
    const char *real = test->problem.precision == TUNEFFT_F64 ? "double" : "float";
    const bool by_element = test->takes_element && (test->load || test->store);
    snprintf(callbacks->source, sizeof callbacks->source,
             "#define REAL %s\n#define PAIR %s2\n%s%s%s%s%s%s%s%s", real, real,
             getters[case_scalar_bytes(test, from) == 2], putters[case_scalar_bytes(test, to) == 2],
             common_source, by_element || has_function(test) ? element_source : "",
             keys[by_element], load_sources[form_of(&source)], store_sources[form_of(&target)],
             has_function(test) ? factor_sources[case_filter_layout(test).is_complex] : "");
    if (has_function(test)) {
        callbacks->factor = (tunefft_callback){sizeof callbacks->factor, callbacks->source};
        test->options.factor = &callbacks->factor;
    }
    if (test->load) {
        test->options.load = attach(test->load, from, callbacks->source, test, &callbacks->load);
    }
    if (test->store) {
        test->options.store = attach(test->store, to, callbacks->source, test, &callbacks->store);
    }
}

/* What a callback must be given for the element with that row-major number. */
static uint64_t index_of(const workload *work, const placed_side *placed, uint64_t element)
{
    return workload_offset(work, placed, placed->real) +
           (uint64_t)(layout_position(&placed->shape, element) / placed->shape.element_scalars);
}

static uint64_t index_count(const workload *work, const placed_side *placed)
{
    return workload_offset(work, placed, placed->real) +
           (uint64_t)(placed->shape.highest / placed->shape.element_scalars) + 1;
}

static long double sign_of(uint64_t key)
{
    return (uint32_t)key * 0x9e3779b1U >> 31U ? -1 : 1;
}

static uint64_t key_of(const workload *work, const placed_side *placed, uint64_t element)
{
    const tunefft_problem *problem = &work->test.problem;
    const bool is_outer = placed == &work->source || (placed == &work->target && problem->factor);
    const side which = is_outer ? outer_side(problem) : inner_side(problem);
    const layout *shape = &placed->shape;
    int64_t key = (int64_t)scalars[7];
    for (uint32_t i = shape->rank - 1; i > 0; i--) {
        const uint64_t coordinate = element % shape->lengths[i];
        const int64_t wavenumber = work->test.filter.exists
                                       ? (int64_t)coordinate
                                       : wavenumber_of(problem, which, shape->axes[i], coordinate);
        key += ((int64_t)coordinate * 5 + wavenumber * 7) * (2 * shape->axes[i] + 3);
        element /= shape->lengths[i];
    }
    return (uint64_t)key + element;
}

static void scramble(const workload *work, const placed_side *placed, wide_complex *values)
{
    for (uint64_t i = 0; i < element_count(placed); i++) {
        const long double sign =
            sign_of((work->test.takes_element ? key_of : index_of)(work, placed, i));
        const wide_complex value = {sign * values[i].real, sign * values[i].imag};
        values[i] = placed->shape.is_complex ? (wide_complex){value.imag, value.real} : value;
    }
}

static cl_mem create_counters(const workload *work, uint64_t indices, cl_int *error)
{
    uint32_t *counters = allocate(FIRST_COUNTER + indices, sizeof *counters);
    counters[INDICES] = (uint32_t)indices;
    cl_mem buffer = NULL;
    *error = device_create(work->test.memory, work->queue,
                           (FIRST_COUNTER + indices) * sizeof *counters, counters, &buffer);
    free(counters);
    return buffer;
}

cl_int counting_begin(workload *work)
{
    cl_int error = CL_SUCCESS;
    memcpy(work->options.scalars, scalars, sizeof scalars);
    if (has_function(&work->test)) {
        /* A function's indices take no offset. */
        work->arenas[ARENA_FILTER].buffer_start = work->filter.real.origin;
        work->options.factor = create_counters(work, index_count(work, &work->filter), &error);
        for (uint64_t i = 0; i < element_count(&work->filter); i++) {
            const long double size = scalars[0] * sign_of(key_of(work, &work->filter, i));
            work->taps[i] =
                work->filter.shape.is_complex ? (wide_complex){0, size} : (wide_complex){size, 0};
        }
    }
    if (work->test.load && error == CL_SUCCESS) {
        work->options.load_data = create_counters(work, index_count(work, &work->source), &error);
        scramble(work, &work->source, work->values);
    }
    if (work->test.store && error == CL_SUCCESS) {
        work->options.store_data = create_counters(work, index_count(work, &work->target), &error);
    }
    return error;
}

static void judge_counters(const workload *work, const placed_side *placed, cl_command_queue queue,
                           cl_mem buffer, const char *name, verdict *result)
{
    const uint64_t indices = index_count(work, placed);
    uint32_t *counters = allocate(FIRST_COUNTER + indices, sizeof *counters);
    uint32_t *wanted = allocate(indices, sizeof *wanted);
    if (device_read(work->test.memory, queue, buffer, (FIRST_COUNTER + indices) * sizeof *counters,
                    counters) != CL_SUCCESS) {
        verdict_fail(result, "the counters of %s cannot be read", name);
    }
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
}

void counting_end(workload *work, cl_command_queue queue, wide_complex *expected, verdict *result)
{
    if (has_function(&work->test)) {
        judge_counters(work, &work->filter, queue, work->options.factor, "factor", result);
    }
    if (work->test.load) {
        judge_counters(work, &work->source, queue, work->options.load_data, "load", result);
    }
    if (work->test.store) {
        judge_counters(work, &work->target, queue, work->options.store_data, "store", result);
        scramble(work, &work->target, expected);
    }
}

void counting_release(workload *work)
{
    if (has_function(&work->test) && work->options.factor) {
        device_release(work->test.memory, work->queue, work->options.factor);
    }
    if (work->test.load && work->options.load_data) {
        device_release(work->test.memory, work->queue, work->options.load_data);
    }
    if (work->test.store && work->options.store_data) {
        device_release(work->test.memory, work->queue, work->options.store_data);
    }
}
