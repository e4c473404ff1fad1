/* tunefft: transforms inside a kernel of your own. The rules at the top of tunefft.h hold here too.
 *
 * A snippet is OpenCL C that needs nothing else. Put it before your kernel. For the name "fft" and
 * single precision it defines
 *
 *     void fft_forward(float2 *values, local float2 *memory);
 *     void fft_inverse(float2 *values, local float2 *memory);
 *
 * and the constants fft_WORK_GROUP_SIZE, fft_POINTS_PER_ITEM and fft_LOCAL_POINTS. All its other
 * names start with "fft_" too, so snippets with different names can share a program.
 *
 * A work-group of one dimension does one complex transform, without scaling. Before and after the
 * call, `values[r]` of work-item i is point i + r * fft_WORK_GROUP_SIZE. Values past the length are
 * neither read nor written. `memory` has fft_LOCAL_POINTS elements.
 *
 * All work-items must make the call, since it has barriers. It starts and ends with one, so
 * `memory` is yours between calls. */
#ifndef TUNEFFT_SNIPPET_H
#define TUNEFFT_SNIPPET_H

#include "tunefft.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct tunefft_snippet_options {
    size_t struct_size;
    tunefft_precision precision;
    /* Default: the best for this length. Snippets that one kernel calls need the same. */
    uint32_t work_group_size;
    const char *name; /* A letter, then up to 63 more, digits or "_". Default: "fft". */
} tunefft_snippet_options;

typedef struct tunefft_snippet tunefft_snippet;

/* Writes a snippet for the context's device, and compiles nothing. A length that does not fit the
 * device's local and constant memory is refused with TUNEFFT_ERROR_UNSUPPORTED. */
TUNEFFT_API tunefft_status tunefft_snippet_create(tunefft_context *context, uint64_t length,
                                                  const tunefft_snippet_options *options,
                                                  tunefft_snippet **snippet);

/* NULL is accepted. */
TUNEFFT_API tunefft_status tunefft_snippet_destroy(tunefft_snippet *snippet);

typedef struct tunefft_snippet_info {
    size_t struct_size;
    const char *source;
    uint32_t work_group_size;
    uint32_t points_per_item;
    uint64_t local_bytes;
    uint64_t constant_bytes; /* Its tables. All snippets of a program share the device's limit. */
} tunefft_snippet_info;

/* The source lives as long as the snippet. */
TUNEFFT_API tunefft_status tunefft_snippet_get_info(const tunefft_snippet *snippet,
                                                    tunefft_snippet_info *info);

#ifdef __cplusplus
}
#endif

#endif
