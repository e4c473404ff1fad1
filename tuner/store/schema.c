/* Format 1 of tuning.db. Users keep these files for years: a change to the tables, or to what a
 * problem, a batch class or a recipe means, needs a new version that still reads this one. */
#include "tuner/store/schema.h"

#include <string.h>

tf_database_format tf_tuning_format = {
    .application_id = 0x74666654, /* "tffT" */
    .version = 1,
    .schema = "CREATE TABLE devices ("
              " id INTEGER PRIMARY KEY,"
              " vendor TEXT NOT NULL, name TEXT NOT NULL, driver TEXT NOT NULL,"
              " UNIQUE (vendor, name, driver));"

              "CREATE TABLE winners ("
              " device INTEGER NOT NULL REFERENCES devices,"
              " problem TEXT NOT NULL, batch_class INTEGER NOT NULL,"
              " recipe TEXT NOT NULL, time_ns INTEGER NOT NULL, depth INTEGER NOT NULL,"
              " PRIMARY KEY (device, problem, batch_class)) WITHOUT ROWID;"

              "CREATE TABLE limits ("
              " device INTEGER NOT NULL REFERENCES devices,"
              " name TEXT NOT NULL, value INTEGER NOT NULL,"
              " PRIMARY KEY (device, name)) WITHOUT ROWID;"

              /* `library` says which kernels a trial speaks of: see store.c. */
              "CREATE TABLE trials ("
              " device INTEGER NOT NULL REFERENCES devices,"
              " library INTEGER NOT NULL, subject TEXT NOT NULL, candidate TEXT NOT NULL,"
              " outcome INTEGER NOT NULL, time_ns INTEGER NOT NULL,"
              " PRIMARY KEY (device, library, subject, candidate)) WITHOUT ROWID;",
    /* Every write is synced, since a candidate kernel can take the whole machine down. */
    .settings = "PRAGMA synchronous = NORMAL",
    .wait_ms = 10000,
};

int64_t tf_schema_find_device(tf_database *database, const tf_store_device *device)
{
    /* Drivers pad their names with spaces, which would not survive a spreadsheet. */
    const bool found =
        TF_QUERY(database,
                 "SELECT id FROM devices"
                 " WHERE vendor = trim(?) AND name = trim(?) AND driver = trim(?)",
                 TF_TEXT(device->vendor), TF_TEXT(device->name), TF_TEXT(device->driver));
    return found ? sqlite3_column_int64(database->row, 0) : 0;
}

int64_t tf_schema_add_device(tf_database *database, const tf_store_device *device)
{
    TF_QUERY(database, "INSERT OR IGNORE INTO devices VALUES (NULL, trim(?), trim(?), trim(?))",
             TF_TEXT(device->vendor), TF_TEXT(device->name), TF_TEXT(device->driver));
    return tf_schema_find_device(database, device);
}

void tf_schema_put_row(tf_database *database, const tf_table_row *row)
{
    const tf_store_device device = {
        .vendor = row->vendor, .name = row->device, .driver = row->driver};
    const int64_t id = tf_schema_add_device(database, &device);
    if (row->recipe) {
        TF_QUERY(database, "INSERT OR REPLACE INTO winners VALUES (?, ?, ?, ?, ?, ?)",
                 TF_NUMBER(id), TF_TEXT(row->subject), TF_NUMBER(row->batch_class),
                 TF_TEXT(row->recipe), TF_NUMBER(row->time_ns), TF_NUMBER(row->depth));
    } else {
        TF_QUERY(database, "INSERT OR REPLACE INTO limits VALUES (?, ?, ?)", TF_NUMBER(id),
                 TF_TEXT(row->subject), TF_NUMBER(row->limit));
    }
}

bool tf_schema_make_winner(const char *recipe, int64_t time_ns, int64_t depth, tf_winner *winner)
{
    const size_t length = strlen(recipe);
    if (length >= sizeof winner->recipe || time_ns < 0 || depth < TF_SEARCH_INTERRUPTED ||
        depth > TF_SEARCH_EXHAUSTED) {
        return false;
    }
    memcpy(winner->recipe, recipe, length + 1);
    winner->time_ns = (uint64_t)time_ns;
    winner->depth = (tf_search_depth)depth;
    return true;
}
