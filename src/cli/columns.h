/* Prints tab-separated text on standard output with its columns aligned. */
#ifndef TF_CLI_COLUMNS_H
#define TF_CLI_COLUMNS_H

#include "base/text.h"

#include <stdio.h>

/* `alignment` has an 'r' for each column that is aligned to the right; it may be shorter than a
 * row. A line without a tab is printed as it is. */
void columns_print(const char *text, const char *alignment);

/* The same for the text that `write` makes. */
void columns_print_from(void (*write)(tf_text *rows, const void *data), const void *data,
                        const char *alignment);

#endif
