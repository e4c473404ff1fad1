/* Moves rows between tuning.db and the text table. */
#include "tuner/store/transfer.h"

#include "plan/recipe.h"
#include "tuner/store/schema.h"

#include <stdlib.h>

static tunefft_status finish(tf_database *database)
{
    return tf_database_end(database) ? TUNEFFT_OK
                                     : TF_FAIL(TUNEFFT_ERROR_STORE, "%s", database->trouble);
}

/* A limit has no recipe, and its value in place of the time. Problems are sorted by their text's
 * length first, which puts length 64 before length 128. */
static const char all_rows[] =
    "SELECT recipe, number, depth, vendor, name, driver, subject, batch_class FROM devices JOIN ("
    "  SELECT device, problem AS subject, batch_class, recipe, time_ns AS number, depth"
    "  FROM winners UNION ALL"
    "  SELECT device, name, NULL, NULL, value, NULL FROM limits) ON device = id"
    " ORDER BY vendor, name, driver, recipe IS NOT NULL,"
    "  substr(subject, 1, 7), length(subject), subject, batch_class";

static void export_row(tf_database *database, tf_text *text)
{
    tf_table_row row = {.vendor = tf_database_text(database, 3),
                        .device = tf_database_text(database, 4),
                        .driver = tf_database_text(database, 5),
                        .subject = tf_database_text(database, 6)};
    tf_winner winner;
    const int64_t number = sqlite3_column_int64(database->row, 1);
    if (sqlite3_column_type(database->row, 0) == SQLITE_NULL) {
        row.limit = (uint64_t)number;
    } else if (tf_schema_make_winner(tf_database_text(database, 0), number,
                                     sqlite3_column_int64(database->row, 2), &winner)) {
        row.batch_class = sqlite3_column_int(database->row, 7);
        row.recipe = winner.recipe;
        row.time_ns = winner.time_ns;
        row.depth = winner.depth;
    } else {
        tf_database_report_damage(database, "a winner is out of range");
    }
    tf_table_write_row(text, &row);
}

tunefft_status tf_transfer_export(const char *path, char **table)
{
    tf_text text = {0};
    tf_table_write_head(&text);
    tf_database database;
    tf_database_begin(&database, &tf_tuning_format, path, TF_DATABASE_READ);
    for (bool more = tf_database_query(&database, all_rows, NULL, 0); more;
         more = tf_database_next(&database)) {
        export_row(&database, &text);
    }
    const tunefft_status status = finish(&database);
    if (status != TUNEFFT_OK) {
        free(text.data);
        return status;
    }
    return tf_text_finish(&text, table);
}

static tunefft_status check_row(const tf_table_row *row, void *row_count)
{
    ++*(uint64_t *)row_count;
    const tunefft_status status =
        row->recipe ? tf_recipe_check(row->subject, row->recipe) : TUNEFFT_OK;
    /* What no device supports is the table's fault. The planner's message stays. */
    return status == TUNEFFT_OK || status == TUNEFFT_ERROR_MEMORY ? status : TUNEFFT_ERROR_ARGUMENT;
}

static tunefft_status put_row(const tf_table_row *row, void *database)
{
    tf_schema_put_row(database, row);
    return TUNEFFT_OK;
}

tunefft_status tf_transfer_import(const char *path, const char *table, size_t table_bytes,
                                  uint64_t *row_count)
{
    /* Every line is checked before the file is opened, so a bad table neither creates the file nor
     * keeps others waiting, and the second reading cannot fail. */
    uint64_t checked_rows = 0;
    TF_TRY(tf_table_read(table, table_bytes, check_row, &checked_rows));
    tf_database database;
    tf_database_begin(&database, &tf_tuning_format, path, TF_DATABASE_MANAGE);
    tf_database_verify(&database);
    tf_table_read(table, table_bytes, put_row, &database);
    TF_TRY(finish(&database));
    *row_count = checked_rows;
    return TUNEFFT_OK;
}

tunefft_status tf_transfer_clear(const char *path)
{
    tf_database database;
    tf_database_begin(&database, &tf_tuning_format, path, TF_DATABASE_MANAGE);
    tf_database_verify(&database);
    tf_database_execute(&database, "DELETE FROM trials; DELETE FROM limits;"
                                   "DELETE FROM winners; DELETE FROM devices");
    return finish(&database);
}
