/* Guarded and poisoned memory. */
#include "support/arena.h"

#include <stdlib.h>
#include <string.h>

#include "support/half.h"
#include "support/reference.h"
#include "tunefft_host.h"

/* A multiple of the alignment that any device asks of a sub-buffer. */
enum { GUARD_BYTES = 4096 };

static size_t total_bytes(const arena *memory)
{
    return (size_t)(GUARD_BYTES + memory->used + GUARD_BYTES);
}

int64_t arena_claim(arena *memory, size_t scalar_bytes, int64_t lowest, int64_t end, int64_t skip,
                    int64_t alignment)
{
    if (memory->scalar_bytes == 0 || scalar_bytes < memory->scalar_bytes) {
        memory->scalar_bytes = scalar_bytes;
    }
    const int64_t origin = (memory->used - lowest + alignment - 1) / alignment * alignment + skip;
    memory->used = origin + end;
    return GUARD_BYTES + origin;
}

void arena_poison(arena *memory)
{
    memory->before = allocate(total_bytes(memory), 1);
    memory->after = allocate(total_bytes(memory), 1);
    for (size_t i = 0; i < total_bytes(memory) / memory->scalar_bytes; i++) {
        /* The payload shows a gap that was overwritten with another gap. Two of these halves are
         * also a NaN as a float. */
        const uint32_t payload = (uint32_t)i % 0x3fffffU + 1;
        const uint32_t narrow = 0x7fc00000U | payload;
        const uint64_t wide = 0x7ff8000000000000U | payload;
        const uint16_t half = (uint16_t)(0x7fc0U | payload % 61);
        const void *const poisons[] = {&half, &narrow, &wide};
        memcpy(memory->before + i * memory->scalar_bytes, poisons[memory->scalar_bytes / 4],
               memory->scalar_bytes);
    }
}

void arena_set(arena *memory, size_t scalar_bytes, int64_t place, double value)
{
    const float narrow = (float)value;
    const uint16_t half = scalar_bytes == 2 ? half_from_double(value) : 0;
    const void *const forms[] = {&half, &narrow, &value};
    memcpy(memory->before + place, forms[scalar_bytes / 4], scalar_bytes);
}

static double decode(const unsigned char *bits, size_t scalar_bytes)
{
    union {
        uint16_t half;
        float narrow;
        double wide;
    } scalar = {0};
    memcpy(&scalar, bits, scalar_bytes);
    if (scalar_bytes == 2) {
        return half_to_double(scalar.half);
    }
    return scalar_bytes == 4 ? scalar.narrow : scalar.wide;
}

double arena_get_input(const arena *memory, size_t scalar_bytes, int64_t place)
{
    return decode(memory->before + place, scalar_bytes);
}

double arena_get(const arena *memory, size_t scalar_bytes, int64_t place)
{
    return decode(memory->after + place, scalar_bytes);
}

cl_int arena_upload(arena *memory, memory_kind kind, cl_command_queue queue, bool as_sub_buffer)
{
    cl_int error = device_create(kind, queue, total_bytes(memory), memory->before, &memory->whole);
    memory->kind = kind;
    memory->queue = queue;
    memory->buffer = memory->whole;
    if (error == CL_SUCCESS && as_sub_buffer) {
        const cl_buffer_region region = {GUARD_BYTES, (size_t)memory->used};
        memory->buffer = is_pointer(kind)
                             ? (cl_mem)((char *)memory->whole + GUARD_BYTES)
                             : clCreateSubBuffer(memory->whole, CL_MEM_READ_WRITE,
                                                 CL_BUFFER_CREATE_TYPE_REGION, &region, &error);
        memory->buffer_start = GUARD_BYTES;
    }
    return error;
}

tunefft_status arena_make_array(arena *memory, tunefft_context *pinner)
{
    void *array = pinner ? NULL : allocate(total_bytes(memory), 1);
    const tunefft_status status =
        pinner ? tunefft_host_alloc(pinner, total_bytes(memory), &array) : TUNEFFT_OK;
    if (array) {
        memory->pinner = pinner;
        memory->array = memcpy(array, memory->before, total_bytes(memory));
    }
    return status;
}

cl_int arena_download(arena *memory, cl_command_queue queue)
{
    if (memory->array) {
        memcpy(memory->after, memory->array, total_bytes(memory));
        return CL_SUCCESS;
    }
    return device_read(memory->kind, queue, memory->whole, total_bytes(memory), memory->after);
}

void arena_excuse(arena *memory, size_t bytes, int64_t place)
{
    memcpy(memory->after + place, memory->before + place, bytes);
}

bool arena_find_change(const arena *memory, int64_t *scalar)
{
    if (memcmp(memory->before, memory->after, total_bytes(memory)) == 0) {
        return false;
    }
    size_t byte = 0;
    while (memory->before[byte] == memory->after[byte]) {
        byte++;
    }
    *scalar = (int64_t)(byte / memory->scalar_bytes) - GUARD_BYTES / (int64_t)memory->scalar_bytes;
    return true;
}

void arena_release(arena *memory)
{
    if (memory->buffer != NULL && memory->buffer != memory->whole && !is_pointer(memory->kind)) {
        clReleaseMemObject(memory->buffer);
    }
    device_release(memory->kind, memory->queue, memory->whole);
    if (memory->pinner) {
        tunefft_host_free(memory->pinner, memory->array);
    } else {
        free(memory->array);
    }
    free(memory->before);
    free(memory->after);
    *memory = (arena){0};
}
