/* One device's view of tuning.db. Look-ups go to a copy of its rows, which one transaction reads.
 * A write goes to that copy, and to the file in a transaction of its own. */
#include "tuner/store/store.h"

#include "base/os.h"
#include "base/paths.h"
#include "tuner/store/rows.h"
#include "tuner/store/schema.h"
#include "tuner/store/shipped.h"

#include <stdlib.h>
#include <string.h>

/* A trial's `library` is this plus its fingerprint. Lower ones are the releases that 1.0 wrote. */
#define FIRST_FINGERPRINT (INT64_C(1) << 32U)

struct tf_store {
    char *path;
    char *vendor;
    char *name;
    char *bare_name; /* Without the interface if there is one, and else without the product. */
    const char *interface;
    char *driver;
    const char *shipped_table;
    tf_log log;
    atomic_bool verified; /* The whole file has been found sound. */
    tf_mutex lock;        /* For all that follows. */
    tf_rows rows;
    bool is_checked; /* The file has been looked at since the last refresh. */
    bool is_read;
    uint64_t revision; /* The file's, when it was read. */
};

tunefft_status tf_store_create(const tf_store_device *device, const tf_log *log, tf_store **store)
{
    *store = NULL;
    tf_store *created = calloc(1, sizeof *created);
    if (!created) {
        return TF_OUT_OF_MEMORY();
    }
    tf_mutex_create(&created->lock);
    created->vendor = strdup(device->vendor);
    tf_text name = {0};
    tf_text_add(&name, "%s", device->name);
    if (device->product && *device->product) {
        tf_text_add(&name, " (%s)", device->product);
    }
    created->interface = device->interface;
    created->bare_name = strdup(device->interface && !name.failed ? name.data : device->name);
    if (device->interface) {
        tf_text_add(&name, " (%s)", device->interface);
    }
    created->driver = strdup(device->driver);
    created->shipped_table = tf_shipped_table(tf_shipped_tables, device->family);
    created->log = *log;
    atomic_init(&created->verified, false);
    if (tf_text_finish(&name, &created->name) != TUNEFFT_OK || !created->vendor ||
        !created->bare_name || !created->driver || tf_tuning_path(&created->path) != TUNEFFT_OK) {
        tf_store_destroy(created);
        return TF_OUT_OF_MEMORY();
    }
    *store = created;
    return TUNEFFT_OK;
}

void tf_store_destroy(tf_store *store)
{
    if (store) {
        tf_rows_clear(&store->rows);
        tf_mutex_destroy(&store->lock);
        free(store->path);
        free(store->vendor);
        free(store->name);
        free(store->bare_name);
        free(store->driver);
        free(store);
    }
}

static tf_store_device device_of(const tf_store *store)
{
    return (tf_store_device){.vendor = store->vendor, .name = store->name, .driver = store->driver};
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
    if (*database->trouble) {
        tf_log_line(&store->log, "%s", database->trouble);
    }
    return succeeded;
}

/* Of another interface's rows, no time counts, and no search. Returns false for lack of memory. */
static bool read_rows(tf_database *database, const tf_store_device *device, bool is_foreign,
                      tf_rows *rows)
{
    /* The columns are the fields of a tf_row. Damage ends the reading, so trials come last. */
    static const char *const queries[] = {
        "SELECT batch_class, problem, recipe, time_ns, depth * (1 - ?5), ?5 FROM winners"
        " WHERE device = ?4 AND batch_class >= 0",
        "SELECT ?1, name, '', value, 0, 0 FROM limits WHERE device = ?4 AND value >= 0 AND ?5 >= 0",
        "SELECT ?2, subject, candidate, time_ns, outcome, library - ?3 FROM trials"
        " WHERE device = ?4 AND library >= ?3 AND ?5 = 0"};
    const tf_value id = TF_NUMBER(tf_schema_find_device(database, device));
    for (int i = 0; i < TF_COUNT(queries); i++) {
        for (bool more =
                 TF_QUERY(database, queries[i], TF_NUMBER(TF_ROW_LIMIT), TF_NUMBER(TF_ROW_TRIAL),
                          TF_NUMBER(FIRST_FINGERPRINT), id, TF_NUMBER(is_foreign));
             more; more = tf_database_next(database)) {
            const tf_row row = {sqlite3_column_int(database->row, 0),
                                tf_database_text(database, 1),
                                tf_database_text(database, 2),
                                sqlite3_column_int64(database->row, 3),
                                sqlite3_column_int64(database->row, 4),
                                (uint32_t)sqlite3_column_int64(database->row, 5)};
            if (!tf_rows_add(rows, &row)) {
                return false;
            }
        }
    }
    return true;
}

/* If the file cannot be read now, the old rows stay and the next refresh tries again. Damage will
 * not heal, so there the rows that came before it count as the whole. */
static void read_file(tf_store *store, uint64_t revision)
{
    const tf_store_device device = device_of(store);
    tf_store_device bare = device;
    bare.name = store->bare_name;
    tf_rows rows = {0};
    tf_database database;
    tf_database_begin(&database, &tf_tuning_format, store->path, TF_DATABASE_READ);
    const bool had_memory = (strcmp(bare.name, device.name) == 0 ||
                             read_rows(&database, &bare, store->interface != NULL, &rows)) &&
                            read_rows(&database, &device, false, &rows);
    store->is_read = (finish(store, &database) || database.damaged) && had_memory;
    store->revision = revision;
    tf_rows_clear(store->is_read ? &store->rows : &rows);
    if (store->is_read) {
        store->rows = rows;
    }
}

/* The rows are the caller's until it unlocks the store. */
static tf_rows *lock_rows(tf_store *store)
{
    tf_lock(&store->lock);
    if (!store->is_checked) {
        const uint64_t revision = tf_database_revision(&tf_tuning_format, store->path);
        if (!store->is_read || revision != store->revision) {
            read_file(store, revision);
        }
        store->is_checked = true;
    }
    return &store->rows;
}

void tf_store_refresh(tf_store *store)
{
    tf_lock(&store->lock);
    store->is_checked = false;
    tf_unlock(&store->lock);
}

/* This comes after the write to the file, so that no reading in between can drop the row. */
static void remember(tf_store *store, tf_row row)
{
    tf_rows_add(lock_rows(store), &row);
    tf_unlock(&store->lock);
}

/* Fills in the numbers of the row that has this key. */
static bool recall(tf_store *store, tf_row *row)
{
    const tf_row *found = tf_rows_find(lock_rows(store), row);
    if (found) {
        row->number = found->number;
        row->state = found->state;
        row->fingerprint = found->fingerprint;
    }
    tf_unlock(&store->lock);
    return found != NULL;
}

static bool save_row(tf_store *store, tf_table_row row)
{
    row.vendor = store->vendor;
    row.device = store->name;
    row.driver = store->driver;
    tf_database database;
    begin_writing(store, &database);
    tf_schema_put_row(&database, &row);
    const bool saved = finish(store, &database);
    remember(store, row.recipe ? (tf_row){row.batch_class, row.subject, row.recipe,
                                          (int64_t)row.time_ns, row.depth}
                               : (tf_row){TF_ROW_LIMIT, row.subject, "", (int64_t)row.limit, 0});
    return saved;
}

bool tf_store_find_winner(tf_store *store, const char *problem, int batch_class, tf_winner *winner)
{
    const tf_row *row =
        tf_rows_find(lock_rows(store), &(tf_row){.kind = batch_class, .subject = problem});
    const bool found = row && tf_schema_make_winner(row->text, row->number, row->state, winner);
    winner->is_borrowed = found && row->fingerprint != 0;
    tf_unlock(&store->lock);
    if (row && !found) {
        tf_log_line(&store->log, "%s is damaged (a winner is out of range)", store->path);
    }
    return found;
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
    return tf_shipped_table_winner(store->shipped_table, store->interface, problem, batch_class,
                                   winner);
}

bool tf_store_find_limit(tf_store *store, const char *name, uint64_t *value)
{
    tf_row row = {.kind = TF_ROW_LIMIT, .subject = name};
    const bool found = recall(store, &row);
    *value = (uint64_t)row.number;
    return found;
}

bool tf_store_save_limit(tf_store *store, const char *name, uint64_t value)
{
    return save_row(store, (tf_table_row){.subject = name, .limit = tf_min(value, INT64_MAX)});
}

bool tf_shipped_find_limit(tf_store *store, const char *name, const char *driver, uint64_t *value)
{
    return tf_shipped_table_limit(store->shipped_table, name, driver, value);
}

bool tf_store_find_trial(tf_store *store, const char *subject, const char *candidate,
                         tf_trial_record *record)
{
    tf_row row = {.kind = TF_ROW_TRIAL, .subject = subject, .text = candidate};
    const bool found = recall(store, &row) && (uint64_t)row.state <= TUNEFFT_TRIAL_CRASHED;
    if (found) {
        *record = (tf_trial_record){(tunefft_trial_outcome)row.state, (uint64_t)row.number,
                                    row.fingerprint};
    }
    return found;
}

bool tf_store_save_trial(tf_store *store, const char *subject, const char *candidate,
                         const tf_trial_record *record)
{
    const tf_store_device device = device_of(store);
    tf_database database;
    begin_writing(store, &database);
    const int64_t id = tf_schema_add_device(&database, &device);
    TF_QUERY(
        &database,
        "DELETE FROM trials WHERE device = ? AND library >= ? AND subject = ? AND candidate = ?",
        TF_NUMBER(id), TF_NUMBER(FIRST_FINGERPRINT), TF_TEXT(subject), TF_TEXT(candidate));
    TF_QUERY(&database, "INSERT INTO trials VALUES (?, ?, ?, ?, ?, ?)", TF_NUMBER(id),
             TF_NUMBER(FIRST_FINGERPRINT + record->fingerprint), TF_TEXT(subject),
             TF_TEXT(candidate), TF_NUMBER(record->outcome), TF_NUMBER(record->time_ns));
    const bool saved = finish(store, &database);
    remember(store, (tf_row){TF_ROW_TRIAL, subject, candidate, (int64_t)record->time_ns,
                             record->outcome, record->fingerprint});
    return saved;
}
