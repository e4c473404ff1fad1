/* Guarded and poisoned device buffers. */
#include "support/arena.h"

#include <stdlib.h>
#include <string.h>

#include "support/half.h"
#include "support/reference.h"

/* In bytes, a multiple of the alignment that any device asks of a sub-buffer. */
enum { GUARD_SCALARS = 1024 };

static int64_t total_scalars(const arena *memory)
{
    return GUARD_SCALARS + memory->used + GUARD_SCALARS;
}

static size_t bytes(const arena *memory, int64_t scalars)
{
    return (size_t)scalars * memory->scalar_bytes;
}

int64_t arena_claim(arena *memory, int64_t lowest, int64_t highest, int64_t skip, int64_t alignment)
{
    const int64_t origin = (memory->used - lowest + alignment - 1) / alignment * alignment + skip;
    memory->used = origin + highest + 1;
    return GUARD_SCALARS + origin;
}

void arena_poison(arena *memory)
{
    const int64_t count = total_scalars(memory);
    memory->before = allocate((uint64_t)count, memory->scalar_bytes);
    memory->after = allocate((uint64_t)count, memory->scalar_bytes);
    for (int64_t i = 0; i < count; i++) {
        /* The payload shows a gap that was overwritten with another gap. */
        const uint32_t payload = (uint32_t)i % 0x3fffffU + 1;
        const uint32_t narrow = 0x7fc00000U | payload;
        const uint64_t wide = 0x7ff8000000000000U | payload;
        const uint16_t half = (uint16_t)(0x7e00U | payload % 0x1ffU);
        const void *const poisons[] = {&half, &narrow, &wide};
        memcpy(memory->before + bytes(memory, i), poisons[memory->scalar_bytes / 4],
               memory->scalar_bytes);
    }
}

double arena_set(arena *memory, int64_t position, double value)
{
    if (memory->scalar_bytes == sizeof(double)) {
        return ((double *)memory->before)[position] = value;
    }
    if (memory->scalar_bytes == sizeof(uint16_t)) {
        return half_to_double(((uint16_t *)memory->before)[position] = half_from_double(value));
    }
    return ((float *)memory->before)[position] = (float)value;
}

cl_int arena_upload(arena *memory, cl_context context, bool as_sub_buffer)
{
    cl_int error = CL_SUCCESS;
    memory->whole = clCreateBuffer(context, CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR,
                                   bytes(memory, total_scalars(memory)), memory->before, &error);
    memory->buffer = memory->whole;
    if (error == CL_SUCCESS && as_sub_buffer) {
        const cl_buffer_region region = {bytes(memory, GUARD_SCALARS), bytes(memory, memory->used)};
        memory->buffer = clCreateSubBuffer(memory->whole, CL_MEM_READ_WRITE,
                                           CL_BUFFER_CREATE_TYPE_REGION, &region, &error);
        memory->buffer_start = GUARD_SCALARS;
    }
    return error;
}

cl_int arena_download(arena *memory, cl_command_queue queue)
{
    return clEnqueueReadBuffer(queue, memory->whole, CL_TRUE, 0,
                               bytes(memory, total_scalars(memory)), memory->after, 0, NULL, NULL);
}

double arena_get(const arena *memory, int64_t position)
{
    if (memory->scalar_bytes == sizeof(double)) {
        return ((const double *)memory->after)[position];
    }
    if (memory->scalar_bytes == sizeof(uint16_t)) {
        return half_to_double(((const uint16_t *)memory->after)[position]);
    }
    return ((const float *)memory->after)[position];
}

void arena_excuse(arena *memory, int64_t position)
{
    const size_t start = bytes(memory, position);
    memcpy(memory->after + start, memory->before + start, memory->scalar_bytes);
}

bool arena_find_change(const arena *memory, int64_t *scalar)
{
    if (memcmp(memory->before, memory->after, bytes(memory, total_scalars(memory))) == 0) {
        return false;
    }
    size_t byte = 0;
    while (memory->before[byte] == memory->after[byte]) {
        byte++;
    }
    *scalar = (int64_t)(byte / memory->scalar_bytes) - GUARD_SCALARS;
    return true;
}

void arena_release(arena *memory)
{
    if (memory->buffer != NULL && memory->buffer != memory->whole) {
        clReleaseMemObject(memory->buffer);
    }
    if (memory->whole != NULL) {
        clReleaseMemObject(memory->whole);
    }
    free(memory->before);
    free(memory->after);
    *memory = (arena){0};
}
