/* Every rank has the whole input and FFTW's whole output, and looks at its own shares of them. */
#include "against_fftw.h"

#include "../support/random.h"
#include "fftw_reference.h"
#include "test_array.h"

#include <math.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>

/* Bytes that no share has hold this, which makes a NaN in either precision. */
enum { POISON = 0xff, OFFSET_BYTES = 48, MARGIN_BYTES = 32 };

/* The signal or the spectrum. */
typedef struct side {
    uint32_t rank;
    uint64_t shape[3];
    uint64_t fields;
    uint64_t count; /* Of all fields. */
    uint64_t parts; /* Real numbers per element. */
    uint64_t real_bytes;
    long double *whole;
    long double squares; /* Of an output, before it was pruned. */
    tunefft_mpi_box box;
    uint64_t offset_bytes;
    uint64_t buffer_bytes;
} side;

static void *allocate(uint64_t bytes, int filling)
{
    void *memory = malloc(bytes + 1);
    EXPECT(memory);
    return memset(memory, filling, bytes);
}

static uint64_t volume(const side *end, const tunefft_mpi_box *box)
{
    return end->fields * box->shape[0] * box->shape[1] * (end->rank == 3 ? box->shape[2] : 1);
}

/* Where the box's element `number` lies in the whole array, and in the share. */
static uint64_t locate(const side *end, const tunefft_mpi_box *box, uint64_t number, uint64_t *own)
{
    uint64_t index = 0;
    uint64_t stride = 1;
    *own = 0;
    for (uint32_t axis = end->rank; axis-- > 0;) {
        const uint64_t i = number % box->shape[axis];
        EXPECT(box->start[axis] + i < end->shape[axis]);
        index += (box->start[axis] + i) * stride;
        *own += i * (uint64_t)box->strides[axis];
        number /= box->shape[axis];
        stride *= end->shape[axis];
    }
    *own += number * (uint64_t)box->distance;
    EXPECT((*own + 1) * end->parts * end->real_bytes <= box->bytes);
    return index + number * stride;
}

/* Also checks that each element belongs to exactly one rank. */
static side open_side(MPI_Comm communicator, const tunefft_mpi_plan *plan,
                      const tunefft_problem *problem, bool is_spectrum)
{
    const uint64_t fields = problem->batch ? problem->batch : 1;
    const bool is_complex =
        problem->kind == TUNEFFT_COMPLEX || (problem->kind == TUNEFFT_REAL && is_spectrum);
    side end = {.rank = problem->rank,
                .fields = fields,
                .count = fields,
                .parts = is_complex ? 2 : 1,
                .real_bytes = problem->precision == TUNEFFT_F64 ? 8 : 4};
    for (uint32_t axis = 0; axis < end.rank; axis++) {
        end.shape[axis] = length_of(problem, is_spectrum, axis);
        end.count *= end.shape[axis];
    }
    end.whole = allocate(end.count * end.parts * sizeof(long double), 0);

    int own_rank = 0;
    int ranks = 0;
    MPI_Comm_rank(communicator, &own_rank);
    MPI_Comm_size(communicator, &ranks);
    unsigned char *owners = allocate(end.count, 0);
    for (int rank = 0; rank < ranks; rank++) {
        tunefft_mpi_box box = {.struct_size = sizeof box};
        EXPECT_OK(tunefft_mpi_plan_get_boxes(plan, rank, is_spectrum ? NULL : &box,
                                             is_spectrum ? &box : NULL));
        EXPECT((box.bytes == 0) == (volume(&end, &box) == 0));
        for (uint64_t i = 0, own = 0; i < volume(&end, &box); i++) {
            owners[locate(&end, &box, i, &own)]++;
        }
        end.box = rank == own_rank ? box : end.box;
    }
    for (uint64_t i = 0; i < end.count; i++) {
        EXPECT(owners[i] == 1);
    }
    free(owners);
    return end;
}

static void make_reference(const tunefft_problem *problem, bool forward, double factor, side *input,
                           side *output)
{
    static uint64_t seed;
    seed++;
    const uint64_t reals = input->count * input->parts;
    for (uint64_t i = 0; i < reals; i++) {
        const double sample = random_to_sample(random_at(seed, i));
        input->whole[i] = input->real_bytes == 4 ? (float)sample : sample;
    }
    output->squares = transform_by_fftw(problem, forward, input->whole, output->whole) *
                      (factor != 0 ? factor * factor : 1);
    for (uint64_t i = 0; factor != 0 && i < output->count * output->parts; i++) {
        output->whole[i] *= factor;
    }
}

static unsigned char *image_of(const side *input)
{
    unsigned char *image = allocate(input->buffer_bytes, POISON);
    void *share = image + input->offset_bytes;
    for (uint64_t i = 0, own = 0; i < volume(input, &input->box); i++) {
        const long double *value =
            input->whole + locate(input, &input->box, i, &own) * input->parts;
        for (uint64_t part = 0; part < input->parts; part++) {
            if (input->real_bytes == 4) {
                ((float *)share)[own * input->parts + part] = (float)value[part];
            } else {
                ((double *)share)[own * input->parts + part] = (double)value[part];
            }
        }
    }
    return image;
}

static double error_of(MPI_Comm communicator, const side *output, const unsigned char *image)
{
    const void *share = image + output->offset_bytes;
    double sum = 0;
    for (uint64_t i = 0, own = 0; i < volume(output, &output->box); i++) {
        const uint64_t index = locate(output, &output->box, i, &own);
        for (uint64_t part = 0; part < output->parts; part++) {
            const uint64_t at = own * output->parts + part;
            const long double expected = output->whole[index * output->parts + part];
            const double actual =
                output->real_bytes == 4 ? ((const float *)share)[at] : ((const double *)share)[at];
            sum += (double)((actual - expected) * (actual - expected));
        }
    }
    MPI_Allreduce(MPI_IN_PLACE, &sum, 1, MPI_DOUBLE, MPI_SUM, communicator);
    return sqrt(sum / (double)output->squares);
}

static void poison_share(const side *end, unsigned char *image)
{
    const uint64_t bytes = end->parts * end->real_bytes;
    for (uint64_t i = 0, own = 0; i < volume(end, &end->box); i++) {
        locate(end, &end->box, i, &own);
        memset(image + end->offset_bytes + own * bytes, POISON, bytes);
    }
}

static unsigned char *download(tunefft_mpi_memory memory, void *array, uint64_t bytes)
{
    unsigned char *image = allocate(bytes, 0);
    array_read(memory, array, image, bytes);
    return image;
}

static void call(tunefft_mpi_plan *plan, tunefft_direction direction, call_style style, void *from,
                 void *to, const tunefft_mpi_transform_options *options)
{
    if (style.memory == TUNEFFT_MPI_BUFFERS) {
        EXPECT_OK((style.started ? tunefft_mpi_start : tunefft_mpi_transform)(
            plan, direction, world.queue, from, to, options));
    } else if (style.memory == TUNEFFT_MPI_NATIVE) {
        EXPECT_OK((style.started ? tunefft_mpi_start_stream : tunefft_mpi_transform_stream)(
            plan, direction, world.stream, from, to, options));
    } else {
        EXPECT_OK((style.started ? tunefft_mpi_start_pointers : tunefft_mpi_transform_pointers)(
            plan, direction, world.queue, from, to, options));
    }
    /* Ranks need not agree on whether to ask. */
    for (int is_done = !style.started || world.rank == 1; !is_done; sched_yield()) {
        EXPECT_OK(tunefft_mpi_progress(plan, &is_done));
    }
    EXPECT_OK(style.started ? tunefft_mpi_wait(plan) : TUNEFFT_OK);
}

static void size_buffers(bool in_place, bool with_offsets, side *input, side *output)
{
    input->offset_bytes = with_offsets ? OFFSET_BYTES : 0;
    output->offset_bytes = in_place ? input->offset_bytes : 2 * input->offset_bytes;
    const uint64_t larger =
        input->box.bytes > output->box.bytes ? input->box.bytes : output->box.bytes;
    side *const ends[] = {input, output};
    for (int i = 0; i < 2; i++) {
        ends[i]->buffer_bytes = ends[i]->offset_bytes + (in_place ? larger : ends[i]->box.bytes) +
                                (with_offsets ? MARGIN_BYTES : 0);
    }
}

static void run(MPI_Comm communicator, tunefft_mpi_plan *plan, const tunefft_problem *problem,
                bool forward, call_style style, side *input, side *output)
{
    const bool in_place = problem->placement == TUNEFFT_IN_PLACE;
    size_buffers(in_place, style.with_offsets, input, output);
    make_reference(problem, forward, style.callback_factor, input, output);
    unsigned char *given = image_of(input);
    unsigned char *poison = allocate(output->buffer_bytes, POISON);
    void *from = array_create(style.memory, given, input->buffer_bytes);
    void *to = in_place ? NULL : array_create(style.memory, poison, output->buffer_bytes);

    tunefft_mpi_times times = {.struct_size = sizeof times};
    const tunefft_mpi_transform_options options = {
        .struct_size = sizeof options,
        .input_offset = input->offset_bytes / (input->parts * input->real_bytes),
        .output_offset = in_place ? 0 : output->offset_bytes / (output->parts * output->real_bytes),
        .times = style.timed ? &times : NULL,
        .store_data = style.store_data};
    const double start = MPI_Wtime();
    call(plan, forward ? TUNEFFT_FORWARD : TUNEFFT_INVERSE, style, from, to, &options);
    const double others = times.pack_seconds + times.copy_seconds + times.exchange_seconds;
    EXPECT(times.transform_seconds + others <= MPI_Wtime() - start);
    EXPECT(style.timed == (times.transform_seconds > 0));

    unsigned char *result = download(style.memory, in_place ? from : to, output->buffer_bytes);
    unsigned char *kept = download(style.memory, from, input->buffer_bytes);
    const double error = error_of(communicator, output, result);
    if (!(error <= bound_of(problem))) {
        fail_at(__FILE__, __LINE__, "the %s error is %.3g, above %.3g",
                forward ? "forward" : "inverse", error, bound_of(problem));
    }
    EXPECT(in_place || memcmp(kept, given, input->buffer_bytes) == 0);
    poison_share(output, result);
    poison_share(in_place ? input : output, result);
    EXPECT(memcmp(result, poison, output->buffer_bytes) == 0);
    array_destroy(style.memory, from);
    array_destroy(style.memory, to);
    free(given);
    free(poison);
    free(result);
    free(kept);
}

void expect_agreement(MPI_Comm communicator, tunefft_mpi_plan *plan, const tunefft_problem *problem,
                      call_style style)
{
    side signal = open_side(communicator, plan, problem, false);
    side spectrum = open_side(communicator, plan, problem, true);
    if (problem->directions != TUNEFFT_INVERSE) {
        run(communicator, plan, problem, true, style, &signal, &spectrum);
    }
    if (problem->directions != TUNEFFT_FORWARD) {
        run(communicator, plan, problem, false, style, &spectrum, &signal);
    }
    free(signal.whole);
    free(spectrum.whole);
}
