/* The callbacks of spectrogram.c, which defines FRAME and HOP. */

float load(global const short *samples, ulong index, global const float *window)
{
    const ulong frame = index / FRAME;
    const ulong point = index % FRAME;
    return window[point] * samples[frame * HOP + point];
}

void store(global float *power, ulong index, global void *data, float2 bin)
{
    (void)data;
    power[index] = dot(bin, bin);
}
