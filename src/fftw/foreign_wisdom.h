/* The wisdom of FFTW itself, which we keep without understanding it. It is a list in parentheses: a
 * first line that names the release and the precision, and then a line for each entry. */
#ifndef TFW_FOREIGN_WISDOM_H
#define TFW_FOREIGN_WISDOM_H

#include <stdbool.h>
#include <stddef.h>

/* The length of the list with which the text starts, or 0 if there is no complete one. */
size_t tfw_foreign_length(const char *text);

bool tfw_foreign_has_entries(const char *list);

/* Adds the entries that `*kept` lacks. FFTW cannot read a mixture of releases, so if the first
 * lines differ, `*kept` stays as it is unless it has no entries. It is NULL or from malloc(). */
void tfw_foreign_merge(char **kept, const char *list, size_t length);

#endif
