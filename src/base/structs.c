/* Passes structs that start with their own size across the interface. */
#include "base/status.h"

#include <string.h>

/* Far beyond any future struct. A larger size is a field that was never set. */
enum { MAX_STRUCT_BYTES = 1 << 16 };

static size_t size_of(const void *user)
{
    size_t size = 0;
    memcpy(&size, user, sizeof size);
    return size;
}

tunefft_status tf_check_struct(const void *user, const char *name, size_t bytes)
{
    if (user && (size_of(user) < bytes || size_of(user) > MAX_STRUCT_BYTES)) {
        return TF_REFUSE("%s: struct_size is %zu; set it to the sizeof of the struct, %zu", name,
                         size_of(user), bytes);
    }
    return TUNEFFT_OK;
}

tunefft_status tf_read_grown_struct(const void *user, const char *name, void *copy, size_t bytes,
                                    size_t first_bytes)
{
    memset(copy, 0, bytes);
    if (!user) {
        return TUNEFFT_OK;
    }
    TF_TRY(tf_check_struct(user, name, size_of(user) >= first_bytes ? first_bytes : bytes));
    for (size_t i = bytes; i < size_of(user); i++) {
        if (((const unsigned char *)user)[i] != 0) {
            return TF_REFUSE("%s: struct_size covers a field that is set, but that this version of "
                             "tunefft lacks",
                             name);
        }
    }
    memcpy(copy, user, size_of(user) < bytes ? size_of(user) : bytes);
    return TUNEFFT_OK;
}

tunefft_status tf_read_struct(const void *user, const char *name, void *copy, size_t bytes)
{
    return tf_read_grown_struct(user, name, copy, bytes, bytes);
}

tunefft_status tf_write_struct(void *user, const char *name, const void *filled, size_t bytes)
{
    return tf_write_grown_struct(user, name, filled, bytes, bytes);
}

tunefft_status tf_write_grown_struct(void *user, const char *name, const void *filled, size_t bytes,
                                     size_t first_bytes)
{
    if (user) {
        const size_t size = size_of(user);
        TF_TRY(tf_check_struct(user, name, size >= first_bytes ? first_bytes : bytes));
        memset(user, 0, size);
        memcpy(user, filled, size < bytes ? size : bytes);
        memcpy(user, &size, sizeof size);
    }
    return TUNEFFT_OK;
}
