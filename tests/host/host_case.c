/* All arrays of a case lie in one block of memory, with poison between them and in their gaps. */
#include "host_case.h"

#include "support/random.h"

#include <stdlib.h>

enum { GUARD_SCALARS = 64, MAX_LIST = 16, POISON_BYTE = 0xff };

typedef struct block {
    const host_case *test;
    layout sides[2]; /* The input, then the output. */
    size_t scalar_bytes;
    int64_t origin;        /* Within a plane. */
    int64_t plane_scalars; /* Every plane has room for either side. */
    size_t bytes;
    char *memory;
} block;

static char *plane_of(const block *data, uint64_t array, int end, int imaginary)
{
    const int own_end = data->test->problem.placement == TUNEFFT_IN_PLACE ? 0 : end;
    const int64_t number = ((int64_t)array * 2 + own_end) * 2 + imaginary;
    return data->memory +
           (number * data->plane_scalars + data->origin) * (int64_t)data->scalar_bytes;
}

static char *scalar_of(const block *data, uint64_t array, int end, uint64_t index, int imaginary)
{
    const layout *shape = &data->sides[end];
    const int64_t place = layout_position(shape, index) + (shape->is_planar ? 0 : imaginary);
    return plane_of(data, array, end, shape->is_planar && imaginary) +
           place * (int64_t)data->scalar_bytes;
}

static long double get(const block *data, const char *scalar)
{
    return data->scalar_bytes == 8 ? *(const double *)scalar : *(const float *)scalar;
}

static uint64_t element_count(const layout *shape)
{
    return shape->transforms * shape->points;
}

static void fill(const block *data, uint64_t array)
{
    const layout *shape = &data->sides[0];
    for (uint64_t i = 0; i < 2 * element_count(shape); i += shape->is_complex ? 1 : 2) {
        const float value = (float)random_to_sample(random_at(data->test->seed + array, i));
        char *scalar = scalar_of(data, array, 0, i / 2, (int)(i % 2));
        if (data->scalar_bytes == 8) {
            *(double *)scalar = value;
        } else {
            *(float *)scalar = value;
        }
    }
}

static wide_complex *gather(const block *data, uint64_t array, int end)
{
    const layout *shape = &data->sides[end];
    wide_complex *values = allocate(element_count(shape), sizeof *values);
    for (uint64_t i = 0; i < element_count(shape); i++) {
        values[i].real = get(data, scalar_of(data, array, end, i, 0));
        values[i].imag = shape->is_complex ? get(data, scalar_of(data, array, end, i, 1)) : 0;
    }
    return values;
}

static block lay_out(tunefft_context *context, const host_case *test, uint64_t arrays)
{
    const bool inverse = test->direction == TUNEFFT_INVERSE;
    block data = {.test = test,
                  .sides = {layout_of(&test->problem, inverse ? SIDE_SPECTRUM : SIDE_SIGNAL, 0),
                            layout_of(&test->problem, inverse ? SIDE_SIGNAL : SIDE_SPECTRUM, 0)},
                  .scalar_bytes = test->problem.precision == TUNEFFT_F64 ? 8 : 4};
    const int64_t below = -(data.sides[0].lowest + data.sides[1].lowest);
    const int64_t above = data.sides[0].highest + data.sides[1].highest;
    data.origin = GUARD_SCALARS + 2 * (below / 2 + 1) + test->misaligned;
    data.plane_scalars = (data.origin + above + GUARD_SCALARS) / 2 * 2;
    data.bytes = 4 * arrays * (size_t)data.plane_scalars * data.scalar_bytes;
    void *memory = NULL;
    if (test->pinned) {
        ASSERT_OK(tunefft_host_alloc(context, data.bytes, &memory));
    }
    data.memory = memory ? memory : allocate(data.bytes, 1);
    memset(data.memory, POISON_BYTE, data.bytes);
    return data;
}

static void transform(tunefft_context *context, const block *data)
{
    const host_case *test = data->test;
    const tunefft_host_options options = {
        .struct_size = sizeof options,
        .slice_bytes = test->slice_bytes,
        .input_imag = data->sides[0].is_planar ? plane_of(data, 0, 0, 1) : NULL,
        .output_imag = data->sides[1].is_planar ? plane_of(data, 0, 1, 1) : NULL};
    tunefft_problem problem = test->problem;
    problem.struct_size = sizeof problem;
    if (test->list == 0) {
        ASSERT_OK(tunefft_transform(context, &problem, test->direction, plane_of(data, 0, 0, 0),
                                    plane_of(data, 0, 1, 0), &options));
        return;
    }
    const void *inputs[MAX_LIST];
    void *outputs[MAX_LIST];
    ck_assert_uint_le(test->list, MAX_LIST);
    for (uint64_t i = 0; i < test->list; i++) {
        inputs[i] = plane_of(data, test->list - 1 - i, 0, 0);
        outputs[i] = plane_of(data, test->list - 1 - i, 1, 0);
    }
    ASSERT_OK(tunefft_transform_list(context, &problem, test->direction, test->list, inputs,
                                     outputs, &options));
}

/* Makes one side's scalars the same in both blocks, so that only what lies elsewhere can differ. */
static void forgive(const block *before, const block *after, uint64_t array, int end)
{
    const layout *shape = &after->sides[end];
    for (uint64_t i = 0; i < 2 * element_count(shape); i += shape->is_complex ? 1 : 2) {
        memcpy(scalar_of(before, array, end, i / 2, (int)(i % 2)),
               scalar_of(after, array, end, i / 2, (int)(i % 2)), after->scalar_bytes);
    }
}

void assert_host_case(tunefft_context *context, const host_case *test)
{
    const uint64_t arrays = test->list ? test->list : 1;
    const block data = lay_out(context, test, arrays);
    for (uint64_t array = 0; array < arrays; array++) {
        fill(&data, array);
    }
    block before = data;
    before.memory = memcpy(allocate(data.bytes, 1), data.memory, data.bytes);
    transform(context, &data);

    for (uint64_t array = 0; array < arrays; array++) {
        wide_complex *input = gather(&before, array, 0);
        wide_complex *expected = reference_transform(&test->problem, test->direction, 0, input);
        wide_complex *actual = gather(&data, array, 1);
        const double error = relative_error(actual, expected, element_count(&data.sides[1]));
        ck_assert_msg(error <= accuracy_bound(&test->problem), "array %d is off by %g", (int)array,
                      error);
        free(input);
        free(expected);
        free(actual);
        forgive(&before, &data, array, 1);
        if (test->problem.placement == TUNEFFT_IN_PLACE) {
            forgive(&before, &data, array, 0);
        }
    }
    ck_assert_msg(memcmp(before.memory, data.memory, data.bytes) == 0,
                  "the input, a gap or a guard has changed");
    free(before.memory);
    if (test->pinned) {
        ASSERT_OK(tunefft_host_free(context, data.memory));
    } else {
        free(data.memory);
    }
}

host_case host_case_from_text(const char *text)
{
    const tunefft_problem problem = case_from_text(text).problem;
    return (host_case){.problem = problem,
                       .direction = problem.directions ? problem.directions : TUNEFFT_FORWARD};
}
