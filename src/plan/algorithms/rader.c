/* "rader:LENGTH": a prime length N as a convolution of length N - 1, in one pass. Where N - 1 is
 * smooth, that is half of Bluestein's work. A real length may also be twice such a prime.
 *
 * There is no form of several passes. Its two permutations would go through device memory one
 * element at a time, and on an H100 that costs more than it saves over Bluestein's. */
#include "base/roots.h"
#include "plan/algorithms/algorithm.h"
#include "plan/factors.h"

enum { MIN_PRIME = 17, MAX_PRIME = 1 << 24 };

static uint64_t power_modulo(uint64_t base, uint64_t exponent, uint64_t modulus)
{
    uint64_t power = 1;
    for (; exponent > 0; exponent /= 2) {
        power = exponent % 2 ? power * base % modulus : power;
        base = base * base % modulus;
    }
    return power;
}

static bool generates(uint64_t candidate, uint64_t prime)
{
    for (uint64_t rest = prime - 1; rest > 1; rest /= tf_smallest_factor(rest)) {
        if (power_modulo(candidate, (prime - 1) / tf_smallest_factor(rest), prime) == 1) {
            return false;
        }
    }
    return true;
}

/* With g a number whose powers give all of 1 .. N - 1, input p of the convolution is element g^p,
 * and output q is element g^-q. So the filter is exp(-2 pi i g^-q / N). */
static tunefft_status make_filter(const tf_shape *shape, tf_complex *spectrum, uint32_t *powers,
                                  uint32_t *logarithms)
{
    const uint64_t prime = shape->axes[0].length;
    const uint64_t length = prime - 1;
    uint64_t generator = 1;
    while (!generates(generator, prime)) {
        generator++;
    }
    for (uint64_t p = 0, power = 1; p < length; p++, power = power * generator % prime) {
        const uint64_t q = (length - p) % length;
        const tf_complex root = tf_root_of_unity(power, prime);
        powers[p] = (uint32_t)power;
        logarithms[power] = (uint32_t)q;
        spectrum[q] = (tf_complex){root.re / (double)length, root.im / (double)length};
    }
    return tf_host_fft(spectrum, 1, length, 1);
}

static const tf_method method = {"rader",
                                 {TF_MAP_PERMUTE, TF_MAP_UNPERMUTE},
                                 .gathers_last = true,
                                 .keeps_zero = true,
                                 .pads = true,
                                 .convolves = true,
                                 .make_filter = make_filter};

void tf_use_rader(tf_shape *pass)
{
    if (pass->kind != TF_C2C && pass->axes[0].length % 2 == 0) {
        tf_shape_pair_reals(pass);
    } else {
        tf_shape_promote_reals(pass);
    }
    pass->method = &method;
    pass->padded_length = pass->axes[0].length - 1;
}

bool tf_rader_applies(uint64_t prime)
{
    return prime >= MIN_PRIME && prime <= MAX_PRIME &&
           tf_is_smooth(prime - 1, TF_MAX_PRIME_RADIX) && tf_smallest_factor(prime) == prime;
}

static int list_steps(const tf_shape *job, uint64_t max_points, int choices, tf_step *steps)
{
    (void)choices;
    tf_shape pass = *job;
    tf_use_rader(&pass);
    steps[0] = (tf_step){.count = 1, .lengths = {job->axes[0].length}};
    return job->rank == 1 && pass.axes[0].length <= max_points &&
           tf_rader_applies(pass.axes[0].length);
}

static bool add_passes(const tf_shape *job, const tf_step *step, tf_shapes *passes)
{
    tf_shape pass = *job;
    tf_use_rader(&pass);
    return step->count == 1 && step->lengths[0] == job->axes[0].length &&
           tf_rader_applies(pass.axes[0].length) && tf_shapes_add(passes, &pass);
}

const tf_algorithm tf_rader = {"rader", list_steps, .add_passes = add_passes};
