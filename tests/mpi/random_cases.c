/* Seeded random boxes, batches, kinds, pruning and ways to call agree with serial FFTW. They run on
 * the general kernels, so that a new shape compiles nothing. */
#include "random_cases.h"

#include "../support/random.h"
#include "against_fftw.h"
#include "fftw_reference.h"
#include "test_array.h"

#include <inttypes.h>

enum { MOST_RANKS = 16 };

static uint64_t seed;
static uint64_t draws;

/* All ranks draw the same numbers. */
static uint32_t draw(uint64_t limit)
{
    EXPECT(limit > 0);
    return (uint32_t)(random_at(seed, draws++) % limit);
}

static tunefft_problem draw_problem(void)
{
    tunefft_problem problem = {.struct_size = sizeof problem};
    problem.kind = draw(3) < 2 ? draw(2) : TUNEFFT_DCT1 + draw(11);
    problem.precision = draw(2);
    problem.rank = 2 + (draw(4) > 0);
    problem.axes = draw(3) > 0 ? 0 : 1 + draw((1U << problem.rank) - 1);
    problem.batch = draw(2) ? 1 : 2 + draw(4);
    problem.placement = draw(3) == 0;
    problem.norm = draw(4);
    for (uint32_t axis = 0; axis < problem.rank; axis++) {
        const bool has_own_kind = problem.kind > TUNEFFT_REAL && draw(2) &&
                                  (problem.axes == 0 || (problem.axes >> axis & 1U));
        problem.axis_kinds[axis] = has_own_kind ? TUNEFFT_DCT1 + draw(11) : 0;
        problem.shape[axis] = (problem.kind > TUNEFFT_REAL ? 2 : 1) + draw(11);
    }
    return problem;
}

static void draw_pruning(tunefft_problem *problem, bool is_spectrum)
{
    for (uint32_t axis = 0; axis < problem->rank; axis++) {
        if (is_transformed(problem, axis) && draw(4) > 0) {
            const uint64_t length = 1 + draw(length_of(problem, is_spectrum, axis));
            (is_spectrum ? problem->spectrum_lengths : problem->signal_lengths)[axis] = length;
            (is_spectrum ? problem->spectrum_parts : problem->signal_parts)[axis] =
                draw(is_spectrum && is_halved(problem, axis) ? 2 : 3);
        }
    }
}

/* Cuts the first box into `count`, along the allowed axes only. Some may be empty. */
static void divide(tunefft_mpi_box *boxes, int count, uint32_t rank, uint32_t allowed)
{
    for (int made = 1; made < count; made++) {
        tunefft_mpi_box *old = &boxes[draw((uint64_t)made)];
        uint32_t axis = draw(rank);
        while (!(allowed >> axis & 1U)) {
            axis = axis + 1 < rank ? axis + 1 : 0;
        }
        const uint64_t kept =
            old->shape[axis] > 1 && draw(6) > 0 ? 1 + draw(old->shape[axis] - 1) : 0;
        boxes[made] = *old;
        boxes[made].start[axis] += kept;
        boxes[made].shape[axis] -= kept;
        old->shape[axis] = kept;
    }
}

/* The axes and the fields in any order, with halos between them. */
static void draw_strides(const tunefft_problem *problem, tunefft_mpi_box *box)
{
    const uint32_t count = problem->rank + 1;
    const uint32_t innermost = draw(2) ? problem->rank - 1 : draw(count);
    int64_t stride = 1 + (draw(8) == 0);
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t axis = (innermost + count - i) % count;
        *(axis < problem->rank ? &box->strides[axis] : &box->distance) = stride;
        stride *= (int64_t)((axis < problem->rank ? box->shape[axis] : problem->batch) + draw(3));
    }
}

static tunefft_mpi_box draw_box(const tunefft_problem *problem, bool is_spectrum)
{
    tunefft_mpi_box boxes[MOST_RANKS] = {{.struct_size = sizeof *boxes}};
    for (uint32_t axis = 0; axis < problem->rank; axis++) {
        boxes[0].shape[axis] = length_of(problem, is_spectrum, axis);
    }
    divide(boxes, world.size, problem->rank, 1 + draw((1U << problem->rank) - 1));
    for (int rank = 0; rank < world.size; rank++) {
        if (draw(3) > 0) {
            draw_strides(problem, &boxes[rank]);
        }
    }
    return boxes[((uint32_t)world.rank + draw(MOST_RANKS)) % (uint32_t)world.size];
}

static void expect_own_box(const tunefft_mpi_box *given, const tunefft_mpi_box *found,
                           uint32_t rank)
{
    for (uint32_t axis = 0; given && found->bytes > 0 && axis < rank; axis++) {
        EXPECT(found->start[axis] == given->start[axis] &&
               found->shape[axis] == given->shape[axis]);
        EXPECT(given->strides[axis] == 0 || found->strides[axis] == given->strides[axis]);
    }
    EXPECT(!given || found->bytes == 0 || given->distance == 0 ||
           found->distance == given->distance);
}

static const char callbacks[] =
    "float2 load(global const float2 *input, ulong index, global void *data)\n"
    "{ return 4 * input[index]; }\n"
    "void store(global float2 *output, ulong index, global const float *data, float2 value)\n"
    "{ output[index] = *data * value; }\n";

static void run_case(bool mpi_reads_device)
{
    static const float store_factor = -0.5F;
    const tunefft_callback callback = {sizeof callback, callbacks, .element_bytes = 8};
    tunefft_problem problem = draw_problem();
    const bool is_pruned = seed % 3 == 0;
    if (is_pruned) {
        const uint32_t sides = 1 + draw(3);
        for (uint32_t side = 0; side < 2; side++) {
            if (sides >> side & 1U) {
                draw_pruning(&problem, side);
            }
        }
        problem.placement = draw(3);
    }
    tunefft_mpi_box boxes[2];
    boxes[0] = draw_box(&problem, false);
    boxes[1] = draw_box(&problem, true);
    tunefft_mpi_plan_options options = {.struct_size = sizeof options, .effort = TUNEFFT_INSTANT};
    options.decomposition = problem.rank == 3 ? draw(3) : TUNEFFT_MPI_AUTOMATIC;
    options.transposed = draw(2);
    options.chunk_bytes = draw(2) ? 0 : 1 + draw(1000);
    options.signal = draw(5) > 0 ? &boxes[0] : NULL;
    options.spectrum = draw(4) > 0 ? &boxes[1] : NULL;
    options.memory = draw(3);
    options.route = draw(2);
    if (!world.opencl) {
        options.memory = TUNEFFT_MPI_NATIVE;
        options.route = mpi_reads_device && !options.route ? TUNEFFT_MPI_DIRECT : options.route;
    } else if (options.memory == TUNEFFT_MPI_SVM && !has_shared_memory()) {
        options.memory = TUNEFFT_MPI_BUFFERS;
    }
    call_style style = {.memory = options.memory};
    style.with_offsets = draw(2);
    style.started = draw(2);
    style.timed = !style.started && draw(4) == 0;
    if (problem.kind == TUNEFFT_COMPLEX && problem.precision == TUNEFFT_F32 &&
        options.memory != TUNEFFT_MPI_HOST) {
        options.load = options.store = &callback;
        style.callback_factor = 4 * store_factor;
        style.store_data = array_create(style.memory, &store_factor, sizeof store_factor);
    }
    describe("seed %" PRIu64 ": kind %u of %" PRIu64 "x%" PRIu64 "x%" PRIu64
             ", axes %u, batch %" PRIu64 ", placement %u%s",
             seed, problem.kind, problem.shape[0], problem.shape[1], problem.shape[2], problem.axes,
             problem.batch, problem.placement, is_pruned ? ", pruned" : "");

    tunefft_mpi_plan *plan = NULL;
    tunefft_mpi_box found[2] = {{.struct_size = sizeof *found}, {.struct_size = sizeof *found}};
    EXPECT_OK(tunefft_mpi_plan_create(MPI_COMM_WORLD, world.context, &problem, &options, &plan));
    EXPECT_OK(tunefft_mpi_plan_get_boxes(plan, world.rank, &found[0], &found[1]));
    expect_own_box(options.signal, &found[0], problem.rank);
    expect_own_box(options.spectrum, &found[1], problem.rank);
    expect_agreement(MPI_COMM_WORLD, plan, &problem, style);
    EXPECT_OK(tunefft_mpi_plan_destroy(plan));
    array_destroy(style.memory, style.store_data);
}

void run_random_cases(uint64_t count, bool mpi_reads_device)
{
    EXPECT(world.size <= MOST_RANKS);
    const uint64_t first = (uint64_t)world.size * 1000000;
    for (seed = first; seed < first + count; seed++) {
        draws = 0;
        run_case(mpi_reads_device);
    }
}
