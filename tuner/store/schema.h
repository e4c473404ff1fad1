/* The layout of tuning.db, and the statements that the store shares with import and export. */
#ifndef TF_TUNER_SCHEMA_H
#define TF_TUNER_SCHEMA_H

#include "base/database.h"
#include "tuner/store/table.h"

extern tf_database_format tf_tuning_format;

/* The device's number in the other tables. Finding gives 0, which no row has, if it is unknown. */
int64_t tf_schema_find_device(tf_database *database, const tf_store_device *device);
int64_t tf_schema_add_device(tf_database *database, const tf_store_device *device);

/* Stores a winner or a limit, in place of any with the same key. */
void tf_schema_put_row(tf_database *database, const tf_table_row *row);

/* Takes a winner from its three columns, unless they hold what no release would have written. */
bool tf_schema_make_winner(const char *recipe, int64_t time_ns, int64_t depth, tf_winner *winner);

#endif
