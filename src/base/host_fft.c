/* Stockham's algorithm by decimation in frequency for lengths with small factors, and Bluestein's
 * on top of it for the others. */
#include "base/host_fft.h"

#include "base/numbers.h"
#include "base/roots.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_RADIX = 64 };

static tf_complex rounded(tf_root z)
{
    return (tf_complex){(double)z.re, (double)z.im};
}

static tf_complex multiply(tf_complex a, tf_complex b)
{
    return (tf_complex){a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
}

static tf_complex conjugate(tf_complex a)
{
    return (tf_complex){a.re, -a.im};
}

/* All n roots, each the product of two in long double: far fewer sines, and no less accurate. */
static tf_complex *make_roots(uint64_t n)
{
    const uint64_t block = (uint64_t)1 << ((unsigned)tf_log2(n) / 2);
    tf_complex *roots = calloc(n, sizeof *roots);
    tf_root *fine = calloc(block, sizeof *fine);
    for (uint64_t start = 0; roots && fine && start < n; start += block) {
        const tf_root coarse = tf_root_of_unity(start, n);
        for (uint64_t k = 0; k < block && start + k < n; k++) {
            if (start == 0) {
                fine[k] = tf_root_of_unity(k, n);
            }
            roots[start + k] = rounded((tf_root){coarse.re * fine[k].re - coarse.im * fine[k].im,
                                                 coarse.re * fine[k].im + coarse.im * fine[k].re});
        }
    }
    if (!fine) {
        free(roots);
        roots = NULL;
    }
    free(fine);
    return roots;
}

/* The next radix for what is left of a length, or 0 if it has no small factor. */
static uint64_t next_radix(uint64_t rest)
{
    for (uint64_t radix = 2; radix <= MAX_RADIX; radix++) {
        if (rest % radix == 0) {
            return radix;
        }
    }
    return 0;
}

static void butterfly(const tf_complex *from, uint64_t from_step, tf_complex *to, uint64_t to_step,
                      uint64_t radix, const tf_complex *radix_roots, const tf_complex *twiddles)
{
    if (radix == 2) {
        const tf_complex a = from[0];
        const tf_complex b = from[from_step];
        to[0] = (tf_complex){a.re + b.re, a.im + b.im};
        to[to_step] = multiply((tf_complex){a.re - b.re, a.im - b.im}, twiddles[1]);
        return;
    }
    for (uint64_t k = 0; k < radix; k++) {
        tf_complex sum = from[0];
        for (uint64_t j = 1, power = k; j < radix; j++) {
            const tf_complex term = multiply(from[j * from_step], radix_roots[power]);
            sum = (tf_complex){sum.re + term.re, sum.im + term.im};
            power += power + k < radix ? k : k - radix;
        }
        to[k * to_step] = multiply(sum, twiddles[k]);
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
        const uint64_t rest = length / done / radix;
        const uint64_t width = done * inner;
        tf_complex radix_roots[MAX_RADIX];
        tf_complex twiddles[MAX_RADIX];
        for (uint64_t k = 0; k < radix; k++) {
            radix_roots[k] = roots[k * (length / radix)];
        }
        for (uint64_t j = 0; j < rest; j++) {
            for (uint64_t k = 0; k < radix; k++) {
                twiddles[k] = roots[j * k * done];
            }
            for (uint64_t i = 0; i < width; i++) {
                butterfly(from + j * width + i, rest * width, to + j * radix * width + i, width,
                          radix, radix_roots, twiddles);
            }
        }
        tf_complex *result = to;
        to = from;
        from = result;
    }
    if (from != data) {
        memcpy(data, from, length * inner * sizeof *data);
    }
}

tunefft_status tf_chirp_spectrum(uint64_t length, uint64_t padded, tf_complex *spectrum)
{
    memset(spectrum, 0, padded * sizeof *spectrum);
    for (uint64_t k = 0; k < length; k++) {
        const tf_root chirp = tf_chirp(k, length);
        spectrum[k] =
            rounded((tf_root){chirp.re / (long double)padded, -chirp.im / (long double)padded});
        spectrum[k ? padded - k : 0] = spectrum[k];
    }
    return tf_host_fft(spectrum, 1, padded, 1);
}

static tunefft_status bluestein(tf_complex *data, uint64_t outer, uint64_t length, uint64_t inner)
{
    const uint64_t padded = UINT64_C(4) << (unsigned)tf_log2(length);
    tf_complex *roots = make_roots(padded);
    tf_complex *filter = calloc(4 * padded, sizeof *filter);
    const tunefft_status status =
        roots && filter ? tf_chirp_spectrum(length, padded, filter) : TF_OUT_OF_MEMORY();
    for (uint64_t i = 0; status == TUNEFFT_OK && i < outer * inner; i++) {
        tf_complex *chirp = filter + padded;
        tf_complex *work = filter + 2 * padded;
        tf_complex *line = data + i / inner * length * inner + i % inner;
        memset(work, 0, padded * sizeof *work);
        for (uint64_t k = 0; k < length; k++) {
            chirp[k] = i == 0 ? rounded(tf_chirp(k, length)) : chirp[k];
            work[k] = multiply(line[k * inner], chirp[k]);
        }
        stockham(work, work + padded, roots, padded, 1);
        for (uint64_t k = 0; k < padded; k++) {
            work[k] = conjugate(multiply(work[k], filter[k]));
        }
        stockham(work, work + padded, roots, padded, 1);
        for (uint64_t k = 0; k < length; k++) {
            line[k * inner] = multiply(conjugate(work[k]), chirp[k]);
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
