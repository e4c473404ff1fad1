/* The values of command-line options. Each function reports a bad value under the option's name,
 * such as "--jobs", and returns false. */
#ifndef TF_TOOLS_OPTIONS_H
#define TF_TOOLS_OPTIONS_H

#include "tunefft.h"

#include <stdbool.h>

/* A whole number from 1 to `limit`. */
bool option_count(const char *option, const char *text, uint64_t limit, uint64_t *count);

/* A finite number above zero. */
bool option_seconds(const char *option, const char *text, double *seconds);

/* The index of `text` among `names`, which end with NULL. */
bool option_choice(const char *option, const char *text, const char *const *names, int *index);

/* gpu, cpu, staged or general. */
bool option_family(const char *option, const char *text, tunefft_family *family);

#endif
