/* The callback of poisson.c, which defines POINTS. */

void divide(global float *modes, ulong index, global const float *eigenvalues, float mode)
{
    const ulong i = index / POINTS / POINTS;
    const ulong j = index / POINTS % POINTS;
    const ulong k = index % POINTS;
    modes[index] = mode / (eigenvalues[i] + eigenvalues[j] + eigenvalues[k]);
}
