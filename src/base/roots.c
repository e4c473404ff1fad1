/* Every angle is brought into the first octant in integers, before anything is rounded. */
#include "base/roots.h"

#include <math.h>

static const long double quarter_pi = 0.785398163397448309615660845819875721L;

tf_root tf_root_of_unity(uint64_t k, uint64_t n)
{
    const uint64_t eighths = 8 * (k % n);
    const uint64_t octant = eighths / n;
    /* In odd octants the angle is measured back from their end. */
    const uint64_t rest = octant % 2 ? n - eighths % n : eighths % n;
    const long double angle = quarter_pi * (long double)rest / (long double)n;
    const long double near = cosl(angle);
    const long double far = sinl(angle);

    const uint64_t nearest_axis = (octant + 1) / 2;
    const long double cosine = nearest_axis % 2 ? far : near;
    const long double sine = nearest_axis % 2 ? near : far;
    return (tf_root){octant >= 2 && octant < 6 ? -cosine : cosine, octant < 4 ? -sine : sine};
}

tf_root tf_chirp(uint64_t k, uint64_t n)
{
    __extension__ const unsigned __int128 square = (unsigned __int128)k * k;
    return tf_root_of_unity((uint64_t)(square % (2 * n)), 2 * n);
}
