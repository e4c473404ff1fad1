/* Seeded random guru problems: axes in any order in memory, with gaps and negative strides. */
#include "guru_case.h"

#include "support/random.h"

#include <fftw3.h>
#include <inttypes.h>
#include <stdio.h>

/* The reals that a side spans, and where its first element lies among them. */
typedef struct span {
    size_t reals;
    size_t origin;
} span;

static guru_dim *dim_at(guru_case *problem, int axis)
{
    return axis < problem->rank ? &problem->dims[axis] : &problem->loops[axis - problem->rank];
}

static span lay_out(random_stream *stream, guru_case *problem, bool is_input)
{
    const int count = problem->rank + problem->loop_rank;
    const bool is_complex = problem->kind == C2C || problem->kind == (is_input ? C2R : R2C);
    const bool is_halved = is_complex && problem->kind != C2C;
    int order[2 * MAX_DIMS] = {0};
    for (int i = 0; i < count; i++) {
        const int other = (int)random_between(stream, 0, (uint64_t)i);
        order[i] = order[other];
        order[other] = i;
    }
    ptrdiff_t extent = random_chance(stream, 25) ? 2 : 1;
    ptrdiff_t origin = 0;
    for (int i = 0; i < count; i++) {
        guru_dim *dim = dim_at(problem, order[i]);
        const ptrdiff_t length =
            is_halved && order[i] == problem->rank - 1 ? dim->n / 2 + 1 : dim->n;
        const bool is_reversed = random_chance(stream, 20);
        *(is_input ? &dim->is : &dim->os) = is_reversed ? -extent : extent;
        origin += is_reversed ? (length - 1) * extent : 0;
        extent = extent * length + random_chance(stream, 30);
    }
    const ptrdiff_t width = is_complex && !problem->is_split ? 2 : 1;
    return (span){(size_t)(extent * width), (size_t)(origin * width)};
}

static void choose_lengths(random_stream *stream, guru_case *problem)
{
    /* These and their neighbours, which DCT-I and DST-I use, have no prime factor above 13. */
    static const ptrdiff_t lengths[] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 12, 15, 21, 25, 64};
    for (int i = 0; i < problem->rank; i++) {
        problem->dims[i].n = lengths[random_between(stream, 0, problem->rank < 3 ? 13 : 8)];
        problem->kinds[i] = (int)random_between(stream, FFTW_R2HC, FFTW_RODFT11);
        problem->dims[i].n += problem->dims[i].n == 1 && problem->kinds[i] == FFTW_REDFT00;
    }
    for (int i = 0; i < problem->loop_rank; i++) {
        problem->loops[i].n = (ptrdiff_t)random_between(stream, 1, 4);
    }
}

guru_case random_guru_case(uint64_t seed)
{
    static const int ranks[] = {0, 1, 1, 1, 1, 2, 2, 3};
    static char name[32];
    snprintf(name, sizeof name, "seed %" PRIu64, seed);
    random_stream stream = {seed};
    guru_case problem = {.name = name, .kind = (guru_kind)(seed % 4)};
    problem.is_single = random_chance(&stream, 50);
    problem.is_split = problem.kind != R2R && random_chance(&stream, 40);
    problem.is_backward = random_chance(&stream, 50);
    problem.rank = ranks[random_between(&stream, 0, 7)];
    problem.loop_rank = (int)random_between(&stream, 0, 3);
    choose_lengths(&stream, &problem);

    const span in = lay_out(&stream, &problem, true);
    const span out = lay_out(&stream, &problem, false);
    /* In place, the two sides start at the same real and differ in all else. */
    const size_t room = 2 * (in.reals + out.reals);
    const bool in_place = random_chance(&stream, 35);
    for (size_t part = 0; part < 2; part++) {
        problem.in[part] = part * room + in.origin + out.origin;
        problem.out[part] = problem.in[part] + (in_place ? 0 : 2 * room);
    }
    problem.reals = 4 * room;
    return problem;
}
