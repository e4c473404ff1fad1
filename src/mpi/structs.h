/* Structs that start with their own size, under the rules of tunefft.h. */
#ifndef TFM_STRUCTS_H
#define TFM_STRUCTS_H

#include "status.h"

/* Checks the size of the user's struct against ours, `bytes`. NULL passes. */
tunefft_status tfm_check_struct(const void *user, const char *name, size_t bytes);

/* NULL gives zeros, and so does a failure. */
tunefft_status tfm_read_struct(const void *user, const char *name, void *copy, size_t bytes);

/* Writes nothing to NULL. */
tunefft_status tfm_write_struct(void *user, const char *name, const void *filled, size_t bytes);

#endif
