/* One parameter of a recipe, and the values that `tunefft sweep` gives it. */
#ifndef TF_CLI_VARIATION_H
#define TF_CLI_VARIATION_H

#include "searcher.h"

enum { MAX_VALUES = 64, VALUE_BYTES = 48, ALL_KERNELS = -1 };

typedef struct variation {
    const struct parameter *parameter;
    const char *name;
    int count;
    char values[MAX_VALUES][VALUE_BYTES];
} variation;

/* Reads PARAMETER[=V1,V2,...]. These functions report a failure. */
bool variation_parse(const char *text, variation *found);

/* Checks that the chosen kernel, or some kernel, has the parameter. If no values were given, it
 * gets the usual ones and the recipe's own. `summary` is that of the kernel's pass. */
bool variation_complete(variation *varied, const char *recipe, int kernel, const char *summary);

/* Gives the parameter one of its values, and leaves the rest of the recipe as it is. */
bool variation_apply(const variation *varied, int value, int kernel, recipe_text *recipe);

#endif
