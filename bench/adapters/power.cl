/* The callbacks of the power pipeline, as a user would write them:
 *
 *     output[k] = |SUM window[j] input[j] exp(-2 pi i j k / POINTS)|^2
 *
 * Expects real_t, complex_t and POINTS, the size of one transform. */

complex_t load(global const complex_t *input, ulong index, global const real_t *window)
{
    return input[index] * window[index % POINTS];
}

void store(global real_t *output, ulong index, global void *data, complex_t value)
{
    (void)data;
    output[index] = value.x * value.x + value.y * value.y;
}
