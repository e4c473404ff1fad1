/* kernels.db: compiled programs, kept between processes. It is disposable and bounded in size.
 *
 * Trouble with the file is logged and then looks like a miss. All functions are safe from any
 * thread, and many processes may write at once. */
#ifndef TF_RUNTIME_BINARY_CACHE_H
#define TF_RUNTIME_BINARY_CACHE_H

#include "base/log.h"

#include <stdbool.h>

typedef struct tf_binary_cache tf_binary_cache;

/* `compiler` names all but the source that a binary depends on: device, driver and build options.
 * `folder` may be NULL. Copies its arguments and touches no file. Fails only for lack of memory. */
tunefft_status tf_binary_cache_create(const char *compiler, const char *folder, const tf_log *log,
                                      tf_binary_cache **cache);
void tf_binary_cache_destroy(tf_binary_cache *cache);

/* On a hit, the caller frees `*binary`. */
bool tf_binary_cache_find(tf_binary_cache *cache, const char *source, unsigned char **binary,
                          size_t *bytes);

/* Replaces any binary of the same source. */
void tf_binary_cache_save(tf_binary_cache *cache, const char *source, const unsigned char *binary,
                          size_t bytes);

#endif
