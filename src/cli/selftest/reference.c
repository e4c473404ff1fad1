/* The self-test's transforms on the host. */
#include "reference.h"

#include "report.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

enum { LARGEST_RADIX = 32 };

static const double quarter_turn = 1.57079632679489661923;

/* exp(-2 pi i k / n). The angle is first brought within an eighth of a turn, in integers. */
static point root_of_unity(size_t k, size_t n)
{
    const size_t quarters = (4 * k + n / 2) / n;
    const double angle = quarter_turn * ((double)(4 * k) - (double)(quarters * n)) / (double)n;
    point root = {cos(angle), -sin(angle)};
    for (size_t i = 0; i < quarters; i++) {
        root = (point){root.im, -root.re};
    }
    return root;
}

typedef struct sum {
    double total, lost;
} sum;

/* Knuth's two-sum, which finds exactly what the addition has rounded away. */
static void add(sum *so_far, double term)
{
    const double total = so_far->total + term;
    const double taken = total - so_far->total;
    so_far->lost += (so_far->total - (total - taken)) + (term - taken);
    so_far->total = total;
}

static point product(point a, point b)
{
    return (point){a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
}

typedef struct root_table {
    size_t order;
    point *roots;
} root_table;

/* SUM terms[j] * roots[(first + j * step) mod order], where `first` and `step` are below the order.
 */
static point weighted_sum(const root_table *table, const point *terms, size_t count, size_t first,
                          size_t step)
{
    sum re = {0};
    sum im = {0};
    for (size_t j = 0, index = first; j < count; j++) {
        const point term = product(terms[j], table->roots[index]);
        add(&re, term.re);
        add(&im, term.im);
        index += step;
        index -= index < table->order ? 0 : table->order;
    }
    return (point){re.total + re.lost, im.total + im.lost};
}

static size_t radix_of(size_t length)
{
    for (size_t radix = LARGEST_RADIX; radix > 1; radix--) {
        if (length % radix == 0) {
            return radix;
        }
    }
    return length;
}

/* Cooley and Tukey's, with each twiddle folded into the root beside it. `terms` is scratch. */
static void dft(const root_table *table, const point *input, size_t stride, size_t length,
                point *terms, point *output)
{
    if (length == 1) {
        *output = *input;
        return;
    }
    const size_t radix = radix_of(length);
    const size_t part = length / radix;
    for (size_t j = 0; j < radix; j++) {
        dft(table, input + j * stride, stride * radix, part, terms, output + j * part);
    }
    for (size_t first = 0; first < part; first++) {
        for (size_t j = 0; j < radix; j++) {
            terms[j] = output[first + j * part];
        }
        for (size_t k = first; k < length; k += part) {
            output[k] = weighted_sum(table, terms, radix, 0, k * (table->order / length));
        }
    }
}

static bool is_cosine(tunefft_kind kind)
{
    return kind >= TUNEFFT_DCT1 && kind <= TUNEFFT_DCT4;
}

/* Of the sequence that a cosine transform takes as periodic, and otherwise the length itself. */
static size_t period_of(tunefft_kind kind, size_t length)
{
    return is_cosine(kind) ? 2 * (length - (kind == TUNEFFT_DCT1)) : length;
}

/* y[k] = 2 SUM x[j] cos(2 pi (j + a/2) (k + b/2) / period), where a point that is its own mirror
 * image counts half. The table's order is four periods. */
static void dct(tunefft_kind kind, const root_table *table, const point *input, size_t stride,
                size_t length, point *terms, point *output)
{
    const size_t a = kind == TUNEFFT_DCT2 || kind == TUNEFFT_DCT4;
    const size_t b = kind == TUNEFFT_DCT3 || kind == TUNEFFT_DCT4;
    for (size_t j = 0; j < length; j++) {
        const bool is_own_image = (j == 0 && a == 0) || (j == length - 1 && kind == TUNEFFT_DCT1);
        terms[j] = (point){(is_own_image ? 1 : 2) * input[j * stride].re, 0};
    }
    for (size_t k = 0; k < length; k++) {
        output[k] = weighted_sum(table, terms, length, a * (2 * k + b), 2 * (2 * k + b));
        output[k].im = 0;
    }
}

static void transform_axis(tunefft_kind kind, size_t points, size_t length, size_t stride,
                           point *data)
{
    root_table table = {.order = period_of(kind, length) * (is_cosine(kind) ? 4 : 1)};
    table.roots = resize_array(NULL, table.order + 2 * length, sizeof(point));
    point *terms = table.roots + table.order;
    point *line = terms + length;
    for (size_t k = 0; k < table.order; k++) {
        table.roots[k] = root_of_unity(k, table.order);
    }
    for (size_t i = 0; i < points / length; i++) {
        point *first = data + i / stride * stride * length + i % stride;
        if (is_cosine(kind)) {
            dct(kind, &table, first, stride, length, terms, line);
        } else {
            dft(&table, first, stride, length, terms, line);
        }
        for (size_t k = 0; k < length; k++) {
            first[k * stride] = line[k];
        }
    }
    free(table.roots);
}

size_t reference_points(const tunefft_problem *problem)
{
    size_t points = 1;
    for (uint32_t axis = 0; axis < problem->rank; axis++) {
        points *= (size_t)problem->shape[axis];
    }
    return points;
}

void reference_transform(const tunefft_problem *problem, point *data)
{
    const size_t points = reference_points(problem);
    size_t stride = points;
    for (uint32_t axis = 0; axis < problem->rank; axis++) {
        const size_t length = (size_t)problem->shape[axis];
        stride /= length;
        transform_axis(problem->kind, points, length, stride, data);
    }
}

/* The inverse is the forward transform between two conjugations. */
void reference_convolve(const tunefft_problem *problem, const point *spectrum, point *data)
{
    const size_t points = reference_points(problem);
    reference_transform(problem, data);
    for (size_t k = 0; k < points; k++) {
        data[k] = product(data[k], spectrum[k]);
        data[k].im = -data[k].im;
    }
    reference_transform(problem, data);
    for (size_t j = 0; j < points; j++) {
        data[j] = (point){data[j].re / (double)points, -data[j].im / (double)points};
    }
}

void reference_filter(size_t length, const point *taps, size_t tap_count, point *data)
{
    /* With the zeros around it and reversed, the input serves as a table of roots. */
    const size_t last = length + (tap_count - 1) / 2 - 1;
    root_table table = {.order = length + 2 * tap_count};
    table.roots = resize_array(NULL, table.order, sizeof(point));
    for (size_t i = 0; i < table.order; i++) {
        table.roots[i] = i <= last && last - i < length ? data[last - i] : (point){0, 0};
    }
    for (size_t j = 0; j < length; j++) {
        data[j] = weighted_sum(&table, taps, tap_count, length - 1 - j, 1);
    }
    free(table.roots);
}

double reference_bound(const tunefft_problem *problem)
{
    double points = 1;
    bool has_large_prime = false;
    for (uint32_t axis = 0; axis < problem->rank; axis++) {
        size_t rest = period_of(problem->kind, (size_t)problem->shape[axis]);
        points *= (double)rest;
        for (size_t factor = 2; factor <= 13; factor++) {
            while (rest % factor == 0) {
                rest /= factor;
            }
        }
        has_large_prime = has_large_prime || rest > 1;
    }
    const double epsilon = problem->precision == TUNEFFT_F64 ? DBL_EPSILON : FLT_EPSILON;
    return (has_large_prime ? 2 : 1) * epsilon * sqrt(log2(fmax(points, 16)));
}
