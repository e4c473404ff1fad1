/* The text table that the store exports and imports, and that tuner/tables/ holds.
 * docs/reference/store.md describes it. Reading and writing touch nothing but their arguments. */
#ifndef TF_TUNER_TABLE_H
#define TF_TUNER_TABLE_H

#include "base/text.h"
#include "tuner/store/store.h"

/* A winner or a limit of one device. */
typedef struct tf_table_row {
    const char *vendor;
    const char *device;
    const char *driver;
    const char *subject; /* A winner's problem, or a limit's name. */
    const char *recipe;  /* NULL for a limit. Shorter than TF_RECIPE_TEXT_BYTES. */
    int batch_class;
    uint64_t time_ns;
    tf_search_depth depth;
    uint64_t limit;
} tf_table_row;

/* The row's strings are valid during the call. A failure ends the reading. */
typedef tunefft_status (*tf_row_visitor)(const tf_table_row *row, void *data);

/* Visits the rows in order. `bytes` may be anything, and needs no terminator. The message of a
 * failure, the visitor's too, starts with the line's number. Recipes are not looked into. */
tunefft_status tf_table_read(const char *bytes, size_t byte_count, tf_row_visitor visit,
                             void *data);

/* Appends the version line and the header. */
void tf_table_write_head(tf_text *text);

void tf_table_write_row(tf_text *text, const tf_table_row *row);

#endif
