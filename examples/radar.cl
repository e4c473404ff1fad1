/* The kernel of radar.c, which defines LENGTH and puts a snippet named "fft" before it. */

/* Hamming's window over the band, which lowers the side lobes of a peak. */
float window(int bin)
{
    return 0.54f + 0.46f * cospi(2.0f * (float)bin / LENGTH);
}

float2 times_conjugate(float2 a, float2 b)
{
    return (float2)(a.x * b.x + a.y * b.y, a.y * b.x - a.x * b.y);
}

/* A peak is a pair of delay and height. */
float2 higher(float2 a, float2 b)
{
    return b.y > a.y ? b : a;
}

/* Work-group g finds the pulse in echo g. */
kernel __attribute__((reqd_work_group_size(fft_WORK_GROUP_SIZE, 1, 1))) void
find_pulse(global const float2 *echoes, global const float2 *pulse_spectrum, global float2 *peaks)
{
    local float2 memory[fft_LOCAL_POINTS];
    float2 values[fft_POINTS_PER_ITEM];
    const int item = (int)get_local_id(0);

    for (int r = 0; r < fft_POINTS_PER_ITEM; r++) {
        const int point = item + r * fft_WORK_GROUP_SIZE;
        values[r] = point < LENGTH ? echoes[get_group_id(0) * LENGTH + (size_t)point] : 0;
    }
    fft_forward(values, memory);
    for (int r = 0; r < fft_POINTS_PER_ITEM; r++) {
        const int bin = item + r * fft_WORK_GROUP_SIZE;
        if (bin < LENGTH) {
            values[r] = times_conjugate(values[r], pulse_spectrum[bin]) * window(bin) / LENGTH;
        }
    }
    fft_inverse(values, memory);

    /* Values past the length are still zero, so they never win. */
    float2 peak = 0;
    for (int r = 0; r < fft_POINTS_PER_ITEM; r++) {
        peak = higher(peak, (float2)((float)(item + r * fft_WORK_GROUP_SIZE), length(values[r])));
    }
    local float2 candidates[fft_WORK_GROUP_SIZE];
    candidates[item] = peak;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (item == 0) {
        for (int other = 1; other < fft_WORK_GROUP_SIZE; other++) {
            peak = higher(peak, candidates[other]);
        }
        peaks[get_group_id(0)] = peak;
    }
}
