/* The signal is SUM a[i] b[j] c[k] over a few terms, with random vectors a, b and c. Its spectrum
 * is the same sum of their spectra, which FFTW computes in long double. */
#include "known_pair.h"

#include "common/real_fftw.h"
#include "report.h"

#include <math.h>
#include <stdlib.h>

enum { SIGNAL, SPECTRUM };

/* A box with three axes, and the side that it is of. */
typedef struct view {
    uint64_t start[3];
    uint64_t shape[3];
    uint64_t strides[3];
    int side;
    uint64_t parts; /* Real numbers per element. */
} view;

typedef struct number {
    long double parts[2];
} number;

/* Uniform in [-1, 1), from the high bits of a linear congruential generator. */
static long double noise(uint64_t *state)
{
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return (long double)(*state >> 11U) * 0x1p-52L - 1;
}

void pair_create(const tunefft_problem *problem, known_pair *pair)
{
    uint64_t state = 1;
    const uint32_t missing = 3 - problem->rank;
    pair->problem = *problem;
    for (int term = 0; term < PAIR_TERMS; term++) {
        for (uint32_t axis = 0; axis < 3; axis++) {
            const uint64_t length = axis < missing ? 1 : problem->shape[axis - missing];
            fftwl_complex *signal = resize_array(NULL, length, sizeof *signal);
            fftwl_complex *spectrum = resize_array(NULL, length, sizeof *spectrum);
            for (uint64_t i = 0; i < length; i++) {
                signal[i][0] = noise(&state);
                signal[i][1] = problem->kind == TUNEFFT_REAL ? 0 : noise(&state);
            }
            const fftwl_iodim64 dimension = {(ptrdiff_t)length, 1, 1};
            fftwl_plan plan = REAL_FFTW(fftwl_plan_guru64_dft)(
                1, &dimension, 0, NULL, signal, spectrum, FFTW_FORWARD, FFTW_ESTIMATE);
            REAL_FFTW(fftwl_execute)(plan);
            REAL_FFTW(fftwl_destroy_plan)(plan);
            pair->factors[SIGNAL][term][axis] = signal;
            pair->factors[SPECTRUM][term][axis] = spectrum;
        }
    }
}

void pair_destroy(known_pair *pair)
{
    for (int term = 0; term < PAIR_TERMS; term++) {
        for (int axis = 0; axis < 3; axis++) {
            free(pair->factors[SIGNAL][term][axis]);
            free(pair->factors[SPECTRUM][term][axis]);
        }
    }
}

static view view_of(const known_pair *pair, const tunefft_mpi_box *box, int side)
{
    const bool is_real = side == SIGNAL && pair->problem.kind == TUNEFFT_REAL;
    const uint32_t missing = 3 - pair->problem.rank;
    view made = {.shape = {1}, .side = side, .parts = is_real ? 1 : 2};
    for (uint32_t axis = missing; axis < 3; axis++) {
        made.start[axis] = box->start[axis - missing];
        made.shape[axis] = box->shape[axis - missing];
        made.strides[axis] = (uint64_t)box->strides[axis - missing];
    }
    return made;
}

/* Gives each term's a[i] b[j] for a row of the view, and returns where the row starts. */
static uint64_t begin_row(const known_pair *pair, const view *share, uint64_t row, number *products)
{
    const uint64_t i = row / share->shape[1];
    const uint64_t j = row % share->shape[1];
    for (int term = 0; term < PAIR_TERMS; term++) {
        const long double *a = pair->factors[share->side][term][0][share->start[0] + i];
        const long double *b = pair->factors[share->side][term][1][share->start[1] + j];
        products[term] = (number){{a[0] * b[0] - a[1] * b[1], a[0] * b[1] + a[1] * b[0]}};
    }
    return i * share->strides[0] + j * share->strides[1];
}

static inline long double part_at(const known_pair *pair, const view *share, const number *products,
                                  uint64_t k, uint64_t part)
{
    long double sum = 0;
    for (int term = 0; term < PAIR_TERMS; term++) {
        const long double *ab = products[term].parts;
        const long double *c = pair->factors[share->side][term][2][share->start[2] + k];
        sum += part == 0 ? ab[0] * c[0] - ab[1] * c[1] : ab[0] * c[1] + ab[1] * c[0];
    }
    return sum;
}

void pair_fill(const known_pair *pair, const tunefft_mpi_box *box, void *input)
{
    const bool forward = pair->problem.directions == TUNEFFT_FORWARD;
    const view share = view_of(pair, box, forward ? SIGNAL : SPECTRUM);
    for (uint64_t row = 0; row < share.shape[0] * share.shape[1]; row++) {
        number products[PAIR_TERMS];
        const uint64_t start = begin_row(pair, &share, row, products);
        for (uint64_t k = 0; k < share.shape[2]; k++) {
            for (uint64_t part = 0; part < share.parts; part++) {
                const uint64_t index = (start + k * share.strides[2]) * share.parts + part;
                const long double value = part_at(pair, &share, products, k, part);
                if (pair->problem.precision == TUNEFFT_F64) {
                    ((double *)input)[index] = (double)value;
                } else {
                    ((float *)input)[index] = (float)value;
                }
            }
        }
    }
}

double pair_error(const known_pair *pair, const tunefft_mpi_box *box, const void *output)
{
    const bool forward = pair->problem.directions == TUNEFFT_FORWARD;
    const view share = view_of(pair, box, forward ? SPECTRUM : SIGNAL);
    long double gain = 1;
    for (uint32_t axis = 0; axis < pair->problem.rank && !forward; axis++) {
        gain *= (long double)pair->problem.shape[axis];
    }
    double error_energy = 0;
    double energy = 0;
    for (uint64_t row = 0; row < share.shape[0] * share.shape[1]; row++) {
        number products[PAIR_TERMS];
        const uint64_t start = begin_row(pair, &share, row, products);
        for (uint64_t k = 0; k < share.shape[2]; k++) {
            for (uint64_t part = 0; part < share.parts; part++) {
                const uint64_t index = (start + k * share.strides[2]) * share.parts + part;
                const long double expected = gain * part_at(pair, &share, products, k, part);
                const double actual = pair->problem.precision == TUNEFFT_F64
                                          ? ((const double *)output)[index]
                                          : ((const float *)output)[index];
                const double difference = (double)(actual - expected);
                error_energy += difference * difference;
                energy += (double)expected * (double)expected;
            }
        }
    }
    double sums[2] = {error_energy, energy};
    MPI_Allreduce(MPI_IN_PLACE, sums, 2, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    return sqrt(sums[0] / sums[1]);
}
