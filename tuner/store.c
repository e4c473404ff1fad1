/* One device's view of tuning.db. Each call is one transaction. */
#include "tuner/store.h"

#include "base/paths.h"
#include "tuner/schema.h"
#include "tuner/shipped.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum {
    LIBRARY_RELEASE =
        (TUNEFFT_VERSION_MAJOR * 1000 + TUNEFFT_VERSION_MINOR) * 1000 + TUNEFFT_VERSION_PATCH
};

struct tf_store {
    char *path;
    char *vendor;
    char *name;
    char *driver;
    const char *shipped_table;
    tf_log log;
    atomic_bool verified; /* The whole file has been found sound. */
};

tunefft_status tf_store_create(const tf_store_device *device, const tf_log *log, tf_store **store)
{
    *store = NULL;
    tf_store *created = calloc(1, sizeof *created);
    if (!created) {
        return TF_OUT_OF_MEMORY();
    }
    created->vendor = strdup(device->vendor);
    created->name = strdup(device->name);
    created->driver = strdup(device->driver);
    created->shipped_table = tf_shipped_table(tf_shipped_tables, device->family);
    created->log = *log;
    atomic_init(&created->verified, false);
    if (!created->vendor || !created->name || !created->driver ||
        tf_tuning_path(&created->path) != TUNEFFT_OK) {
        tf_store_destroy(created);
        return TF_OUT_OF_MEMORY();
    }
    *store = created;
    return TUNEFFT_OK;
}

void tf_store_destroy(tf_store *store)
{
    if (store) {
        free(store->path);
        free(store->vendor);
        free(store->name);
        free(store->driver);
        free(store);
    }
}

static tf_store_device device_of(const tf_store *store)
{
    return (tf_store_device){.vendor = store->vendor, .name = store->name, .driver = store->driver};
}

/* Returns the device's number. */
static int64_t begin_reading(const tf_store *store, tf_database *database)
{
    const tf_store_device device = device_of(store);
    tf_database_begin(database, &tf_tuning_format, store->path, TF_DATABASE_READ);
    return tf_schema_find_device(database, &device);
}

/* SQLite would write to a file whose damage lies in other pages, and spoil what could be rescued.
 * Looking reads the whole file, so it is done before the first write only. */
static void begin_writing(tf_store *store, tf_database *database)
{
    tf_database_begin(database, &tf_tuning_format, store->path, TF_DATABASE_WRITE);
    if (!atomic_load(&store->verified)) {
        tf_database_verify(database);
        atomic_store(&store->verified, !database->failed);
    }
}

static bool finish(const tf_store *store, tf_database *database)
{
    const bool succeeded = tf_database_end(database);
    if (!succeeded) {
        tf_log_line(&store->log, "%s", database->trouble);
    }
    return succeeded;
}

static bool save_row(tf_store *store, tf_table_row row)
{
    row.vendor = store->vendor;
    row.device = store->name;
    row.driver = store->driver;
    tf_database database;
    begin_writing(store, &database);
    tf_schema_put_row(&database, &row);
    return finish(store, &database);
}

bool tf_store_find_winner(tf_store *store, const char *problem, int batch_class, tf_winner *winner)
{
    tf_database database;
    const int64_t device = begin_reading(store, &database);
    const bool found = TF_QUERY(&database,
                                "SELECT recipe, time_ns, depth FROM winners"
                                " WHERE device = ? AND problem = ? AND batch_class = ?",
                                TF_NUMBER(device), TF_TEXT(problem), TF_NUMBER(batch_class)) &&
                       tf_schema_read_winner(&database, winner);
    return finish(store, &database) && found;
}

bool tf_store_save_winner(tf_store *store, const char *problem, int batch_class,
                          const tf_winner *winner)
{
    return save_row(store, (tf_table_row){.subject = problem,
                                          .batch_class = batch_class,
                                          .recipe = winner->recipe,
                                          .time_ns = tf_min(winner->time_ns, INT64_MAX),
                                          .depth = winner->depth});
}

bool tf_shipped_find_winner(tf_store *store, const char *problem, int batch_class,
                            tf_winner *winner)
{
    return tf_shipped_table_winner(store->shipped_table, problem, batch_class, winner);
}

bool tf_store_find_limit(tf_store *store, const char *name, uint64_t *value)
{
    tf_database database;
    const int64_t device = begin_reading(store, &database);
    const bool found =
        TF_QUERY(&database, "SELECT value FROM limits WHERE device = ? AND name = ? AND value >= 0",
                 TF_NUMBER(device), TF_TEXT(name));
    if (found) {
        *value = (uint64_t)sqlite3_column_int64(database.row, 0);
    }
    return finish(store, &database) && found;
}

bool tf_store_save_limit(tf_store *store, const char *name, uint64_t value)
{
    return save_row(store, (tf_table_row){.subject = name, .limit = tf_min(value, INT64_MAX)});
}

bool tf_shipped_find_limit(tf_store *store, const char *name, uint64_t *value)
{
    return tf_shipped_table_limit(store->shipped_table, name, value);
}

bool tf_store_find_trial(tf_store *store, const char *subject, const char *candidate,
                         tf_trial_record *record)
{
    tf_database database;
    const int64_t device = begin_reading(store, &database);
    const bool found = TF_QUERY(&database,
                                "SELECT outcome, time_ns FROM trials"
                                " WHERE device = ? AND library = ? AND subject = ?"
                                " AND candidate = ? AND outcome BETWEEN 0 AND ?",
                                TF_NUMBER(device), TF_NUMBER(LIBRARY_RELEASE), TF_TEXT(subject),
                                TF_TEXT(candidate), TF_NUMBER(TUNEFFT_TRIAL_CRASHED));
    if (found) {
        record->outcome = (tunefft_trial_outcome)sqlite3_column_int(database.row, 0);
        record->time_ns = (uint64_t)sqlite3_column_int64(database.row, 1);
    }
    return finish(store, &database) && found;
}

bool tf_store_save_trial(tf_store *store, const char *subject, const char *candidate,
                         const tf_trial_record *record)
{
    const tf_store_device device = device_of(store);
    tf_database database;
    begin_writing(store, &database);
    const int64_t id = tf_schema_add_device(&database, &device);
    TF_QUERY(&database, "INSERT OR REPLACE INTO trials VALUES (?, ?, ?, ?, ?, ?)", TF_NUMBER(id),
             TF_NUMBER(LIBRARY_RELEASE), TF_TEXT(subject), TF_TEXT(candidate),
             TF_NUMBER(record->outcome), TF_NUMBER(record->time_ns));
    return finish(store, &database);
}
