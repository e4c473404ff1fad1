/* A plan's callbacks, and the OpenCL C that fits them to tunefft's. */
#ifndef TF_CLFFT_CALLBACKS_H
#define TF_CLFFT_CALLBACKS_H

#include "plan.h"

/* Copies the strings and retains `data`, which may be NULL. */
clfftStatus callback_create(const char *name, const char *source, uint32_t local_bytes, cl_mem data,
                            callback *created);
void callback_clear(callback *unwanted);

/* Whether the two compile to the same. */
bool callback_has_same_code(const callback *a, const callback *b);

/* Describes one side's callback to tunefft. The caller frees `*source`, which is NULL if that side
 * needs no callback. */
clfftStatus callback_adapt(const plan *owner, side which, way going, char **source,
                           tunefft_callback *adapted);

#endif
