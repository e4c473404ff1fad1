/* Buffers in the host's memory. */
#include "adapter.h"

#include <string.h>

enum { PAGE_BYTES = 4096 };

static row_status open_host(const machine *host)
{
    (void)host;
    return ROW_OK;
}

static row_status allocate(size_t bytes, void **buffer)
{
    *buffer = tf_allocate_aligned(PAGE_BYTES, bytes);
    if (!*buffer) {
        return note(ROW_FAILED, "cannot allocate %zu MiB", bytes >> 20U);
    }
    return ROW_OK;
}

static row_status write_buffer(void *buffer, const void *from, size_t bytes)
{
    memcpy(buffer, from, bytes);
    return ROW_OK;
}

static row_status read_buffer(void *buffer, size_t offset_bytes, void *to, size_t bytes)
{
    return write_buffer(to, (const char *)buffer + offset_bytes, bytes);
}

static row_status copy_buffer(void *to, void *from, size_t bytes)
{
    return write_buffer(to, from, bytes);
}

static row_status poison(void *buffer, size_t offset_bytes, size_t bytes)
{
    memset((char *)buffer + offset_bytes, 0xFF, bytes);
    return ROW_OK;
}

static row_status finish(void)
{
    return ROW_OK;
}

const memory_kind host_memory = {.open = open_host,
                                 .allocate = allocate,
                                 .release = tf_free_aligned,
                                 .write = write_buffer,
                                 .read = read_buffer,
                                 .copy = copy_buffer,
                                 .poison = poison,
                                 .finish = finish};
