/* Stockham's algorithm by decimation in frequency for lengths with small factors, and Bluestein's
 * on top of it for the others. */
#include "base/host_fft.h"

#include "base/chirp.h"
#include "base/compiler.h"
#include "base/numbers.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_RADIX = 64 };

static tf_complex add_scaled(tf_complex a, tf_complex b, double factor)
{
    return (tf_complex){a.re + b.re * factor, a.im + b.im * factor};
}

/* Each root and its conjugate. */
static tf_complex *make_roots(uint64_t n)
{
    tf_complex *roots = malloc(n * sizeof *roots);
    for (uint64_t k = 0; roots && 2 * k <= n; k++) {
        const tf_complex root = tf_root_of_unity(k, n);
        roots[k ? n - k : 0] = tf_complex_conjugate(root);
        roots[k] = root;
    }
    return roots;
}

/* The next radix for what is left of a length, or 0 if it has no small factor. */
static uint64_t next_radix(uint64_t rest)
{
    for (uint64_t radix = rest % 4 ? 2 : 4; radix <= MAX_RADIX; radix++) {
        if (rest % radix == 0) {
            return radix;
        }
    }
    return 0;
}

/* Inputs j and radix - j enter as their sum and difference, which serve outputs k and radix - k. */
static TF_ALWAYS_INLINE void butterfly(const tf_complex *restrict from, uint64_t from_step,
                                       tf_complex *restrict to, uint64_t to_step, uint64_t radix,
                                       const tf_complex *roots, const tf_complex *twiddles)
{
    TF_UNROLL(5)
    for (uint64_t k = 0; 2 * k <= radix; k++) {
        tf_complex even = from[0];
        tf_complex odd = {0, 0};
        if (radix % 2 == 0) {
            even = add_scaled(even, from[radix / 2 * from_step], k % 2 ? -1 : 1);
        }
        TF_UNROLL(5)
        for (uint64_t j = 1; 2 * j < radix; j++) {
            const tf_complex a = from[j * from_step];
            const tf_complex b = from[(radix - j) * from_step];
            even = add_scaled(even, add_scaled(a, b, 1), k ? roots[j * k % radix].re : 1);
            odd = add_scaled(odd, add_scaled(a, b, -1), roots[j * k % radix].im);
        }
        const tf_complex turned = {-odd.im, odd.re};
        const bool has_mirror = k > 0 && 2 * k < radix;
        even = k > 0 && !has_mirror ? tf_complex_multiply(even, twiddles[k]) : even;
        to[k * to_step] =
            has_mirror ? tf_complex_multiply(add_scaled(even, turned, 1), twiddles[k]) : even;
        if (has_mirror) {
            to[(radix - k) * to_step] =
                tf_complex_multiply(add_scaled(even, turned, -1), twiddles[radix - k]);
        }
    }
}

/* The stage after those that have done `done` of the length. */
static TF_ALWAYS_INLINE void run_stage(const tf_complex *from, tf_complex *to,
                                       const tf_complex *roots, uint64_t length, uint64_t inner,
                                       uint64_t done, uint64_t radix)
{
    const uint64_t rest = length / done / radix;
    const uint64_t width = done * inner;
    tf_complex radix_roots[MAX_RADIX];
    tf_complex twiddles[MAX_RADIX];
    for (uint64_t k = 0; k < radix; k++) {
        radix_roots[k] = roots[k * (length / radix)];
    }
    for (uint64_t j = 0; j < rest; j++) {
        TF_UNROLL(5)
        for (uint64_t k = 0; k < radix; k++) {
            twiddles[k] = roots[j * k * done];
        }
        for (uint64_t i = 0; i < width; i++) {
            butterfly(from + j * width + i, rest * width, to + j * radix * width + i, width, radix,
                      radix_roots, twiddles);
        }
    }
}

/* Transforms data[length][inner], using `spare` of the same size. */
static void stockham(tf_complex *data, tf_complex *spare, const tf_complex *roots, uint64_t length,
                     uint64_t inner)
{
    tf_complex *from = data;
    tf_complex *to = spare;
    for (uint64_t done = 1, radix = 0; done < length; done *= radix) {
        radix = next_radix(length / done);
        /* The usual radices get loops of their own, which the compiler unrolls. */
        switch (radix) {
        case 3:
            run_stage(from, to, roots, length, inner, done, 3);
            break;
        case 4:
            run_stage(from, to, roots, length, inner, done, 4);
            break;
        case 5:
            run_stage(from, to, roots, length, inner, done, 5);
            break;
        default:
            run_stage(from, to, roots, length, inner, done, radix);
        }
        tf_complex *result = to;
        to = from;
        from = result;
    }
    if (from != data) {
        memcpy(data, from, length * inner * sizeof *data);
    }
}

static tunefft_status bluestein(tf_complex *data, uint64_t outer, uint64_t length, uint64_t inner)
{
    const uint64_t padded = UINT64_C(4) << (unsigned)tf_log2(length);
    tf_complex *roots = make_roots(padded);
    tf_complex *filter = calloc(4 * padded, sizeof *filter);
    const tunefft_status status =
        roots && filter ? tf_chirp_spectrum(length, 1, padded, filter) : TF_OUT_OF_MEMORY();
    for (uint64_t i = 0; status == TUNEFFT_OK && i < outer * inner; i++) {
        tf_complex *chirp = filter + padded;
        tf_complex *work = filter + 2 * padded;
        tf_complex *line = data + i / inner * length * inner + i % inner;
        memset(work, 0, padded * sizeof *work);
        for (uint64_t k = 0; k < length; k++) {
            chirp[k] = i == 0 ? tf_chirp(k, length) : chirp[k];
            work[k] = tf_complex_multiply(line[k * inner], chirp[k]);
        }
        stockham(work, work + padded, roots, padded, 1);
        for (uint64_t k = 0; k < padded; k++) {
            work[k] = tf_complex_conjugate(tf_complex_multiply(work[k], filter[k]));
        }
        stockham(work, work + padded, roots, padded, 1);
        for (uint64_t k = 0; k < length; k++) {
            line[k * inner] = tf_complex_multiply(tf_complex_conjugate(work[k]), chirp[k]);
        }
    }
    free(filter);
    free(roots);
    return status;
}

tunefft_status tf_host_fft(tf_complex *data, uint64_t outer, uint64_t length, uint64_t inner)
{
    if (length <= 1 || inner == 0) {
        return TUNEFFT_OK;
    }
    for (uint64_t rest = length, radix = 0; rest > 1; rest /= radix) {
        radix = next_radix(rest);
        if (radix == 0) {
            return bluestein(data, outer, length, inner);
        }
    }
    tf_complex *roots = make_roots(length);
    tf_complex *spare = calloc(length * inner, sizeof *spare);
    const tunefft_status status = roots && spare ? TUNEFFT_OK : TF_OUT_OF_MEMORY();
    for (uint64_t i = 0; status == TUNEFFT_OK && i < outer; i++) {
        stockham(data + i * length * inner, spare, roots, length, inner);
    }
    free(spare);
    free(roots);
    return status;
}
