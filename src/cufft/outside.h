/* The two libraries that are opened at run time: CUDA's driver, and cuFFT itself. */
#ifndef TFC_OUTSIDE_H
#define TFC_OUTSIDE_H

#include "abi.h"

#include <stdbool.h>
#include <stddef.h>

/* A number for the thread's CUDA context that no other ever has. A thread without one gets the
 * primary context of device 0, as from CUDA's runtime. */
int tfc_find_context(unsigned long long *number);

bool tfc_is_capturing(void *stream);
int tfc_allocate(size_t bytes, void **memory);
void tfc_free(void *memory);

typedef void (*tfc_function)(void);

/* Of NVIDIA's library, if that is loaded or TUNEFFT_CUFFT names it. Otherwise NULL. */
tfc_function tfc_find_original(const char *name);

/* Calls the function of this name there. It must be declared, for its type. */
#define TFC_ORIGINAL(function, ...)                                                                \
    (tfc_find_original(#function)                                                                  \
         ? ((__typeof__(&function))tfc_find_original(#function))(__VA_ARGS__)                      \
         : CUFFT_NOT_SUPPORTED)

/* A line on standard error, if TUNEFFT_LOG asks for those. */
void tfc_log(const char *what, const char *why);

#endif
