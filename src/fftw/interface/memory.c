/* Allocation. As FFTW's, it comes from the C library's heap, so either library can free the other's
 * memory, and it needs no device. Pinned memory would be faster, but survives neither free() nor
 * fork(). */
#include "base/os.h"
#include "precision.h"

#include <stdint.h>

/* What OpenCL devices ask of a buffer, and more than any vector of FFTW needs. */
enum { ALIGNMENT_BYTES = 128 };

void *API(malloc)(size_t bytes)
{
    return tf_allocate_aligned(ALIGNMENT_BYTES, bytes ? bytes : 1);
}

real *API(alloc_real)(size_t count)
{
    return count <= SIZE_MAX / sizeof(real) ? API(malloc)(count * sizeof(real)) : NULL;
}

pair *API(alloc_complex)(size_t count)
{
    return count <= SIZE_MAX / sizeof(pair) ? API(malloc)(count * sizeof(pair)) : NULL;
}

void API(free)(void *memory)
{
    tf_free_aligned(memory);
}

int API(alignment_of)(real *address) /* NOLINT(readability-non-const-parameter): FFTW's type. */
{
    return (int)((uintptr_t)address % 16);
}
