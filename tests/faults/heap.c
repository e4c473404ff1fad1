/* Each block starts with its size, since malloc_usable_size() depends on the heap's history. */
#include "faults/heap.h"

#include "faults/fault.h"

#include <sqlite3.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

void *real_realloc(void *block, size_t bytes) __asm__("__real_realloc");
void real_free(void *block) __asm__("__real_free");

/* CMakeLists.txt has the same list. */
void *wrapped_malloc(size_t bytes) __asm__("__wrap_malloc");
void *wrapped_calloc(size_t count, size_t bytes_each) __asm__("__wrap_calloc");
void *wrapped_realloc(void *block, size_t bytes) __asm__("__wrap_realloc");
char *wrapped_strdup(const char *text) __asm__("__wrap_strdup");
char *wrapped_strndup(const char *text, size_t most) __asm__("__wrap_strndup");
void wrapped_free(void *block) __asm__("__wrap_free");

typedef union header {
    size_t bytes;
    max_align_t alignment;
} header;

static atomic_long live_blocks;
static atomic_size_t live_bytes;

static header *header_of(void *block)
{
    return block ? (header *)block - 1 : NULL;
}

static void *resize(const char *kind, void *block, size_t bytes)
{
    const size_t old_bytes = block ? header_of(block)->bytes : 0;
    header *resized =
        fault_of_call(kind) ? NULL : real_realloc(header_of(block), sizeof *resized + bytes);
    if (!resized) {
        return NULL;
    }
    live_blocks += block == NULL;
    live_bytes += bytes - old_bytes;
    resized->bytes = bytes;
    return resized + 1;
}

void wrapped_free(void *block)
{
    if (block) {
        live_blocks--;
        live_bytes -= header_of(block)->bytes;
        real_free(header_of(block));
    }
}

void *wrapped_realloc(void *block, size_t bytes)
{
    return resize(ALLOCATION, block, bytes);
}

void *wrapped_malloc(size_t bytes)
{
    return resize(ALLOCATION, NULL, bytes);
}

void *wrapped_calloc(size_t count, size_t bytes_each)
{
    void *block = wrapped_malloc(count * bytes_each);
    return block ? memset(block, 0, count * bytes_each) : NULL;
}

char *wrapped_strndup(const char *text, size_t most)
{
    const size_t length = strnlen(text, most);
    char *copy = wrapped_calloc(length + 1, 1);
    return copy ? memcpy(copy, text, length) : NULL;
}

char *wrapped_strdup(const char *text)
{
    return wrapped_strndup(text, strlen(text));
}

static void *sqlite_resize(void *block, int bytes)
{
    return resize(SQLITE_ALLOCATION, block, (size_t)bytes);
}

static void *sqlite_allocate(int bytes)
{
    return sqlite_resize(NULL, bytes);
}

static int sqlite_size(void *block)
{
    return (int)header_of(block)->bytes;
}

/* SQLite takes another allocator only before its first use. */
__attribute__((constructor)) static void adopt_sqlite(void)
{
    sqlite3_mem_methods methods;
    sqlite3_config(SQLITE_CONFIG_GETMALLOC, &methods);
    methods.xMalloc = sqlite_allocate;
    methods.xRealloc = sqlite_resize;
    methods.xSize = sqlite_size;
    methods.xFree = wrapped_free;
    if (sqlite3_config(SQLITE_CONFIG_MALLOC, &methods) != SQLITE_OK || sqlite3_initialize()) {
        abort();
    }
}

heap_use heap_in_use(void)
{
    return (heap_use){live_bytes, live_blocks};
}
