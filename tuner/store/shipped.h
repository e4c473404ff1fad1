/* The tables of tuner/tables/, which the build embeds. */
#ifndef TF_TUNER_SHIPPED_H
#define TF_TUNER_SHIPPED_H

#include "base/embedded.h"
#include "tuner/store/store.h"

extern const tf_embedded_file tf_shipped_tables[];

/* The text of FAMILY.tsv among `tables`, or NULL. */
const char *tf_shipped_table(const tf_embedded_file *tables, const char *family);

/* Look-ups that ignore which device a row was measured on. `table` may be NULL. store.h
 * describes `driver`. */
bool tf_shipped_table_winner(const char *table, const char *interface, const char *problem,
                             int batch_class, tf_winner *winner);
bool tf_shipped_table_limit(const char *table, const char *name, const char *driver,
                            uint64_t *value);

#endif
