/* The callbacks of vortex.c, which defines GRID, MODES and VISCOSITY. Each array holds one
 * component after the other, and an element's `entry` says which. */

#define POINT_COUNT ((ulong)GRID * GRID * GRID)
#define MODE_COUNT ((ulong)MODES * MODES * (MODES / 2 + 1))

static float3 wave_vector(tunefft_element at)
{
    return (float3)((float)at.wavenumbers[0], (float)at.wavenumbers[1], (float)at.wavenumbers[2]);
}

static float component(float3 vector, long number)
{
    return number == 0 ? vector.x : number == 1 ? vector.y : vector.z;
}

/* The velocity is q without its part along k, and the vorticity is i k x q. */
float2 velocity_and_vorticity(global const float2 *q, ulong index, global void *data,
                              tunefft_element at)
{
    (void)data;
    q += index % MODE_COUNT;
    const float3 real = (float3)(q[0].x, q[MODE_COUNT].x, q[2 * MODE_COUNT].x);
    const float3 imag = (float3)(q[0].y, q[MODE_COUNT].y, q[2 * MODE_COUNT].y);
    const float3 k = wave_vector(at);
    if (at.entry >= 3) {
        return (float2)(-component(cross(k, imag), at.entry - 3),
                        component(cross(k, real), at.entry - 3));
    }
    const float2 along_k = (float2)(dot(k, real), dot(k, imag)) / max(dot(k, k), 1.0F);
    return q[(ulong)at.entry * MODE_COUNT] - component(k, at.entry) * along_k;
}

float cross_product(global const float *fields, ulong index, global void *data)
{
    (void)data;
    global const float *velocity = fields + index % POINT_COUNT;
    global const float *vorticity = velocity + 3 * POINT_COUNT;
    const ulong next = (index / POINT_COUNT + 1) % 3 * POINT_COUNT;
    const ulong last = (index / POINT_COUNT + 2) % 3 * POINT_COUNT;
    return velocity[next] * vorticity[last] - velocity[last] * vorticity[next];
}

/* One stage of the time step. The scalars are its two weights. */
void advance(global float2 *q, ulong index, global float2 *slopes, float2 product,
             tunefft_element at)
{
    const float3 k = wave_vector(at);
    const float2 slope = product - VISCOSITY * dot(k, k) * q[index];
    slopes[index] = at.scalars[0] * slopes[index] + slope;
    q[index] += at.scalars[1] * slopes[index];
}
