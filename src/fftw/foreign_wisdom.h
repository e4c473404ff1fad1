/* The wisdom of FFTW itself, which we keep without understanding it. It is a list in parentheses: a
 * head that names the release and the precision, and then a list for each entry. */
#ifndef TFW_FOREIGN_WISDOM_H
#define TFW_FOREIGN_WISDOM_H

#include "base/text.h"
#include "set.h"
#include "tunefft.h"

/* Start from {0}. */
typedef struct tfw_foreign {
    char *head; /* With its opening parenthesis. */
    tfw_set entries;
} tfw_foreign;

/* The length of the list with which the text starts, or 0 if there is no complete one. The
 * functions below take only such a `list`. */
size_t tfw_foreign_length(const char *text);

bool tfw_foreign_has_precision(const char *list, tunefft_precision precision);

/* Both add the entries that `kept` lacks. FFTW cannot read a mixture of releases, so if the heads
 * differ, `kept` stays as it is unless it has no entries. False if memory ran out. */
bool tfw_foreign_add_list(tfw_foreign *kept, const char *list);
bool tfw_foreign_add_kept(tfw_foreign *kept, const tfw_foreign *other);

/* Writes nothing if no list was added. */
void tfw_foreign_write(tfw_foreign *kept, tf_text *text);

/* Whether tfw_foreign_write() may have written the list. That sorts the entries, while FFTW leaves
 * them in the order of their hashes. */
bool tfw_foreign_looks_rewritten(const char *list);

void tfw_foreign_clear(tfw_foreign *kept);

#endif
