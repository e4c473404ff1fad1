/* A buffer of counters holds its own number of indices, the calls beyond them, and then the calls
 * for each index. */
#include "support/counting.h"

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

/* GET and PUT move one scalar, of the types IN and OUT. */
static const char *const load_sources[] = {
    "REAL load(global const IN *x, ulong i, global uint *counters)\n"
    "{ return count_call(counters, i) ? sign_at(i) * GET(x, i) : 0; }\n",
    "PAIR load(global const IN *x, ulong i, global uint *counters)\n"
    "{ return count_call(counters, i) ? sign_at(i) * (PAIR)(GET(x, 2 * i + 1), GET(x, 2 * i))\n"
    "                                 : (PAIR)0; }\n",
    "PAIR load(global const IN *re, global const IN *im, ulong i, global uint *counters)\n"
    "{ return count_call(counters, i) ? sign_at(i) * (PAIR)(GET(im, i), GET(re, i)) : (PAIR)0; "
    "}\n"};

static const char *const store_sources[] = {
    "void store(global OUT *y, ulong i, global uint *counters, REAL value)\n"
    "{ if (count_call(counters, i)) PUT(y, i, sign_at(i) * value); }\n",
    "void store(global OUT *y, ulong i, global uint *counters, PAIR z)\n"
    "{ if (count_call(counters, i))\n"
    "      PUT(y, 2 * i, sign_at(i) * z.y), PUT(y, 2 * i + 1, sign_at(i) * z.x); }\n",
    "void store(global OUT *re, global OUT *im, ulong i, global uint *counters, PAIR z)\n"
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
                                   .element_bytes = sort == COUNTED ? (uint32_t)element_bytes : 0};
    *(which == SIDE_SIGNAL ? &test->problem.signal_storage : &test->problem.spectrum_storage) =
        TUNEFFT_STORAGE_FULL;
    return callback;
}

void counting_attach(counting *callbacks, transform_case *test)
{
    if (!test->load && !test->store) {
        return;
    }
    const bool inverse = test->problem.directions == TUNEFFT_INVERSE;
    const side from = inverse ? SIDE_SPECTRUM : SIDE_SIGNAL;
    const side to = inverse ? SIDE_SIGNAL : SIDE_SPECTRUM;
    const layout source = case_layout(test, from);
    const layout target = case_layout(test, to);
    const char *real = test->problem.precision == TUNEFFT_F64 ? "double" : "float";
    snprintf(callbacks->source, sizeof callbacks->source,
             "#define REAL %s\n#define PAIR %s2\n%s%s%s%s%s", real, real,
             getters[case_scalar_bytes(test, from) == 2], putters[case_scalar_bytes(test, to) == 2],
             common_source, load_sources[form_of(&source)], store_sources[form_of(&target)]);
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

static void scramble(const workload *work, const placed_side *placed, wide_complex *values)
{
    for (uint64_t i = 0; i < element_count(placed); i++) {
        const uint32_t hash = (uint32_t)index_of(work, placed, i) * 0x9e3779b1U;
        const long double sign = hash >> 31U ? -1 : 1;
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
    if (work->test.load) {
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
    if (work->test.load && work->options.load_data) {
        device_release(work->test.memory, work->queue, work->options.load_data);
    }
    if (work->test.store && work->options.store_data) {
        device_release(work->test.memory, work->queue, work->options.store_data);
    }
}
