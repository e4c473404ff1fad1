/* Finds the functions of FFTW itself, if the program has loaded it, as it has under LD_PRELOAD.
 * This library never loads it. */
#ifndef TFW_ORIGINAL_H
#define TFW_ORIGINAL_H

#include "tunefft.h"

typedef void (*tfw_function)(void);

/* `name` has no prefix: "execute". NULL if there is none. */
tfw_function tfw_find_original(tunefft_precision precision, const char *name);

/* For a plan that is not ours. If nothing else could have made it, the process ends. */
tfw_function tfw_need_original(tunefft_precision precision, const char *name);

#endif
