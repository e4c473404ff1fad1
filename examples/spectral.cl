/* One step of Ewald's method on a grid of odd length, where each bin with k.z > 0 also stands for
 * its mirror image. Scalar 0 is the square of the Gaussian's width. */
float2 factor(global float *terms, ulong index, float2 value, tunefft_element at)
{
    const float3 k = convert_float3(vload3(0, at.wavenumbers));
    const float influence = index == 0 ? 0 : exp(-at.scalars[0] * dot(k, k)) / dot(k, k);
    terms[index] = (k.z > 0 ? 2.0f : 1.0f) * influence * dot(value, value);
    return influence * value;
}
