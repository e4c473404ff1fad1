/* Memory between two guard zones, with host copies of it from before and after a transform. Places
 * count bytes from the start of the first guard zone.
 *
 * Use: arena_claim() for each plane, arena_poison(), arena_set(), arena_upload(), the transform,
 * arena_download(), arena_get() and arena_excuse(), arena_find_change(), arena_release(). */
#ifndef TESTS_SUPPORT_ARENA_H
#define TESTS_SUPPORT_ARENA_H

#include "support/device_memory.h"

/* Start from zeros. */
typedef struct arena {
    size_t scalar_bytes; /* Of the smallest that was claimed: 2, 4 or 8. */
    int64_t used;        /* The bytes between the guard zones. */
    unsigned char *before;
    unsigned char *after;

    memory_kind kind;
    cl_command_queue queue;
    cl_mem whole;
    cl_mem buffer;        /* For the library: `whole`, or a sub-buffer without the guard zones. */
    int64_t buffer_start; /* The place of its first byte. */

    unsigned char *array; /* Instead of those, on the host. */
    tunefft_context *pinner;
} arena;

/* Appends `skip` unused bytes and a plane that reaches from `lowest` up to, but without, `end`
 * around its origin. Returns the origin's place, which is `skip` past a multiple of `alignment`. */
int64_t arena_claim(arena *memory, size_t scalar_bytes, int64_t lowest, int64_t end, int64_t skip,
                    int64_t alignment);

/* Creates the host copies, full of NaNs that differ from place to place. */
void arena_poison(arena *memory);

/* These write an input, read it as it was rounded, and read an output. */
void arena_set(arena *memory, size_t scalar_bytes, int64_t place, double value);
double arena_get_input(const arena *memory, size_t scalar_bytes, int64_t place);
double arena_get(const arena *memory, size_t scalar_bytes, int64_t place);

cl_int arena_upload(arena *memory, memory_kind kind, cl_command_queue queue, bool as_sub_buffer);

/* Instead of that. The array is pinned unless `pinner` is NULL. */
tunefft_status arena_make_array(arena *memory, tunefft_context *pinner);

cl_int arena_download(arena *memory, cl_command_queue queue);

/* Forgets a change to bytes that the transform was allowed to write. */
void arena_excuse(arena *memory, size_t bytes, int64_t place);

/* Finds the first scalar whose bits have changed, counted from the end of the first guard zone. */
bool arena_find_change(const arena *memory, int64_t *scalar);

void arena_release(arena *memory);

#endif
