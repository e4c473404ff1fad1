/* kernels.db: compiled programs, kept between processes. It is disposable and bounded in size.
 *
 * Trouble with the file is logged and then looks like a miss. All functions are safe from any
 * thread, and many processes may write at once. */
#ifndef TF_RUNTIME_BINARY_CACHE_H
#define TF_RUNTIME_BINARY_CACHE_H

#include "runtime/runtime.h"

typedef struct tf_binary_cache {
    char *path;
    char *compiler; /* All but the source that a binary depends on. */
    uint64_t limit_bytes;
    tf_log log;
} tf_binary_cache;

/* `folder` may be NULL. Touches no file, and fails only for lack of memory. Close it even then. */
tunefft_status tf_binary_cache_open(const tf_runtime *runtime, const char *folder,
                                    tf_binary_cache *cache);
void tf_binary_cache_close(tf_binary_cache *cache);

/* On a hit, the caller frees `*binary`. */
bool tf_binary_cache_find(const tf_binary_cache *cache, const char *source, unsigned char **binary,
                          size_t *bytes);

bool tf_binary_cache_has(const tf_binary_cache *cache, const char *source);

/* Replaces any binary of the same source. */
void tf_binary_cache_save(const tf_binary_cache *cache, const char *source,
                          const unsigned char *binary, size_t bytes);

#endif
