/* A device buffer between two guard zones, with host copies of it from before and after a
 * transform. Positions count scalars from the start of the first guard zone.
 *
 * Use: arena_claim() for each plane, arena_poison(), arena_set(), arena_upload(), the transform,
 * arena_download(), arena_get() and arena_excuse(), arena_find_change(), arena_release(). */
#ifndef TESTS_SUPPORT_ARENA_H
#define TESTS_SUPPORT_ARENA_H

#include <stdbool.h>

#include "tunefft.h"

typedef struct arena {
    size_t scalar_bytes; /* 2, 4 or 8. Set this, and leave the rest zero. */
    int64_t used;        /* The scalars between the guard zones. */
    unsigned char *before;
    unsigned char *after;
    cl_mem whole;
    cl_mem buffer;        /* For the library: `whole`, or a sub-buffer without the guard zones. */
    int64_t buffer_start; /* The position of its first scalar. */
} arena;

/* Appends `skip` unused scalars and a plane that reaches from `lowest` to `highest` around its
 * origin. Returns the position of the origin, which is `skip` past a multiple of `alignment`. */
int64_t arena_claim(arena *memory, int64_t lowest, int64_t highest, int64_t skip,
                    int64_t alignment);

/* Creates the host copies, full of NaNs that differ from place to place. */
void arena_poison(arena *memory);

/* Stores an input, and returns it as rounded to the arena's precision. */
double arena_set(arena *memory, int64_t position, double value);

cl_int arena_upload(arena *memory, cl_context context, bool as_sub_buffer);
cl_int arena_download(arena *memory, cl_command_queue queue);

/* Reads an output. */
double arena_get(const arena *memory, int64_t position);

/* Forgets a change to a scalar that the transform was allowed to write. */
void arena_excuse(arena *memory, int64_t position);

/* Finds the first scalar whose bits have changed, counted from the end of the first guard zone. */
bool arena_find_change(const arena *memory, int64_t *scalar);

void arena_release(arena *memory);

#endif
