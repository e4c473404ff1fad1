/* Every rank has the whole input and FFTW's whole output, and looks at its own shares of them. */
#include "against_fftw.h"

#include "../support/random.h"

#include <fftw3.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Bytes that no share has hold this, which makes a NaN in either precision. */
enum { POISON = 0xff, OFFSET_BYTES = 48, MARGIN_BYTES = 32 };

/* The signal or the spectrum. */
typedef struct side {
    uint32_t rank;
    uint64_t shape[3];
    uint64_t count;
    uint64_t parts; /* Real numbers per element. */
    uint64_t real_bytes;
    long double *whole;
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
    return box->shape[0] * box->shape[1] * (end->rank == 3 ? box->shape[2] : 1);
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
    EXPECT((*own + 1) * end->parts * end->real_bytes <= box->bytes);
    return index;
}

/* Also checks that each element belongs to exactly one rank. */
static side open_side(MPI_Comm communicator, const tunefft_mpi_plan *plan,
                      const tunefft_problem *problem, bool is_spectrum)
{
    const bool is_real = problem->kind == TUNEFFT_REAL;
    side end = {.rank = problem->rank,
                .count = 1,
                .parts = is_real && !is_spectrum ? 1 : 2,
                .real_bytes = problem->precision == TUNEFFT_F64 ? 8 : 4};
    for (uint32_t axis = 0; axis < end.rank; axis++) {
        const bool is_halved = is_real && is_spectrum && axis == end.rank - 1;
        end.shape[axis] = is_halved ? problem->shape[axis] / 2 + 1 : problem->shape[axis];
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

static long double points_of(const tunefft_problem *problem)
{
    const uint64_t *shape = problem->shape;
    return (long double)(shape[0] * shape[1] * (problem->rank == 3 ? shape[2] : 1));
}

static long double scale_of(const tunefft_problem *problem, bool forward)
{
    const long double n = points_of(problem);
    const long double by_norm[][2] = {{1 / n, 1}, {1, 1 / n}, {1 / sqrtl(n), 1 / sqrtl(n)}, {1, 1}};
    const double given = forward ? problem->forward_scale : problem->inverse_scale;
    return given != 0 ? given : by_norm[problem->norm][forward];
}

/* The spectrum of a real problem is not made Hermitian: FFTW ignores the same parts as NumPy. */
static void make_reference(const tunefft_problem *problem, bool forward, side *input, side *output)
{
    static uint64_t seed;
    seed++;
    const uint64_t reals = input->count * input->parts;
    for (uint64_t i = 0; i < reals; i++) {
        const double sample = random_to_sample(random_at(seed, i));
        input->whole[i] = input->real_bytes == 4 ? (float)sample : sample;
    }
    void *from =
        memcpy(allocate(reals * sizeof(long double), 0), input->whole, reals * sizeof(long double));
    void *to = output->whole;
    const int rank = (int)problem->rank;
    const int n[] = {(int)problem->shape[0], (int)problem->shape[1], (int)problem->shape[2]};
    fftwl_plan plan = NULL;
    if (problem->kind == TUNEFFT_COMPLEX) {
        plan = fftwl_plan_dft(rank, n, from, to, forward ? -1 : 1, FFTW_ESTIMATE);
    } else {
        plan = forward ? fftwl_plan_dft_r2c(rank, n, from, to, FFTW_ESTIMATE)
                       : fftwl_plan_dft_c2r(rank, n, from, to, FFTW_ESTIMATE);
    }
    EXPECT(plan);
    fftwl_execute(plan);
    fftwl_destroy_plan(plan);
    free(from);
    for (uint64_t i = 0; i < output->count * output->parts; i++) {
        output->whole[i] *= scale_of(problem, forward);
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
    double sums[2] = {0};
    for (uint64_t i = 0, own = 0; i < volume(output, &output->box); i++) {
        const uint64_t index = locate(output, &output->box, i, &own);
        for (uint64_t part = 0; part < output->parts; part++) {
            const uint64_t at = own * output->parts + part;
            const long double expected = output->whole[index * output->parts + part];
            const double actual =
                output->real_bytes == 4 ? ((const float *)share)[at] : ((const double *)share)[at];
            sums[0] += (double)((actual - expected) * (actual - expected));
            sums[1] += (double)(expected * expected);
        }
    }
    MPI_Allreduce(MPI_IN_PLACE, sums, 2, MPI_DOUBLE, MPI_SUM, communicator);
    return sqrt(sums[0] / sums[1]);
}

static double bound_of(const tunefft_problem *problem)
{
    uint64_t rest = (uint64_t)points_of(problem);
    for (uint64_t factor = 2; factor <= 13; factor++) {
        while (rest % factor == 0) {
            rest /= factor;
        }
    }
    const double epsilon = problem->precision == TUNEFFT_F64 ? 0x1p-52 : 0x1p-23;
    return (rest > 1 ? 2 : 1) * epsilon * sqrt(log2(fmax((double)points_of(problem), 16)));
}

/* The write is left pending: the transform has to wait for it. */
static cl_mem upload(const unsigned char *image, uint64_t bytes)
{
    cl_mem buffer = new_buffer(CL_MEM_READ_WRITE, bytes);
    EXPECT(!buffer ||
           !clEnqueueWriteBuffer(world.queue, buffer, CL_FALSE, 0, bytes, image, 0, NULL, NULL));
    return buffer;
}

static unsigned char *download(cl_mem buffer, uint64_t bytes)
{
    unsigned char *image = allocate(bytes, 0);
    EXPECT(!buffer ||
           !clEnqueueReadBuffer(world.queue, buffer, CL_TRUE, 0, bytes, image, 0, NULL, NULL));
    return image;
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
    make_reference(problem, forward, input, output);
    unsigned char *given = image_of(input);
    unsigned char *poison = allocate(output->buffer_bytes, POISON);
    cl_mem from = upload(given, input->buffer_bytes);
    cl_mem to = in_place ? NULL : upload(poison, output->buffer_bytes);

    tunefft_mpi_times times = {.struct_size = sizeof times};
    const tunefft_mpi_transform_options options = {
        .struct_size = sizeof options,
        .input_offset = input->offset_bytes / (input->parts * input->real_bytes),
        .output_offset = in_place ? 0 : output->offset_bytes / (output->parts * output->real_bytes),
        .times = style.timed ? &times : NULL};
    const double start = MPI_Wtime();
    EXPECT_OK(tunefft_mpi_transform(plan, forward ? TUNEFFT_FORWARD : TUNEFFT_INVERSE, world.queue,
                                    from, to, &options));
    const double others = times.pack_seconds + times.copy_seconds + times.exchange_seconds;
    EXPECT(times.transform_seconds + others <= MPI_Wtime() - start);
    EXPECT(style.timed == (times.transform_seconds > 0));

    unsigned char *result = download(in_place ? from : to, output->buffer_bytes);
    unsigned char *kept = download(from, input->buffer_bytes);
    const double error = error_of(communicator, output, result);
    if (!(error <= bound_of(problem))) {
        fail_at(__FILE__, __LINE__, "the %s error is %.3g, above %.3g",
                forward ? "forward" : "inverse", error, bound_of(problem));
    }
    const uint64_t margin = style.with_offsets ? MARGIN_BYTES : 0;
    EXPECT(in_place || memcmp(kept, given, input->buffer_bytes) == 0);
    EXPECT(memcmp(result, poison, output->offset_bytes) == 0);
    EXPECT(memcmp(result + output->buffer_bytes - margin, poison, margin) == 0);
    free_buffer(from);
    free_buffer(to);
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
