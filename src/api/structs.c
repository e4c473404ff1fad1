/* Passes structs that start with their own size across the interface. */
#include "api/handles.h"

#include <string.h>

/* Far beyond any future struct. A larger size is a field that was never set. */
enum { MAX_STRUCT_BYTES = 1 << 16 };

static tunefft_status get_size(const void *user, const char *name, size_t needed, size_t *size)
{
    memcpy(size, user, sizeof *size);
    if (*size < needed || *size > MAX_STRUCT_BYTES) {
        return TF_FAIL(TUNEFFT_ERROR_ARGUMENT,
                       "%s: struct_size is %zu; set it to the sizeof of the struct, %zu", name,
                       *size, needed);
    }
    return TUNEFFT_OK;
}

tunefft_status tf_read_struct(const void *user, const char *name, void *copy, size_t bytes)
{
    memset(copy, 0, bytes);
    if (!user) {
        return TUNEFFT_OK;
    }
    size_t size = 0;
    TF_TRY(get_size(user, name, bytes, &size));
    for (size_t i = bytes; i < size; i++) {
        if (((const unsigned char *)user)[i] != 0) {
            return TF_FAIL(TUNEFFT_ERROR_ARGUMENT,
                           "%s: struct_size covers a field that is set, but that tunefft %s lacks",
                           name, tunefft_version());
        }
    }
    memcpy(copy, user, bytes);
    return TUNEFFT_OK;
}

tunefft_status tf_write_struct(void *user, const char *name, const void *filled, size_t bytes)
{
    size_t size = 0;
    TF_TRY(get_size(user, name, bytes, &size));
    memset(user, 0, size);
    memcpy(user, filled, bytes);
    memcpy(user, &size, sizeof size);
    return TUNEFFT_OK;
}
