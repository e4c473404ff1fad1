/* kernels.db. A hash finds a program, a comparison of the whole key confirms it, and a checksum
 * guards the binary, because drivers crash on damaged ones. */
#include "runtime/binary_cache.h"

#include "base/database.h"
#include "base/os.h"
#include "base/paths.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>

enum { DEFAULT_LIMIT_MIB = 256 };

static tf_database_format kernels_format = {
    .application_id = 0x7466664b, /* "tffK" */
    .version = 1,
    .schema = "CREATE TABLE programs ("
              "  id INTEGER PRIMARY KEY,"
              "  hash INTEGER NOT NULL UNIQUE,"
              "  used_at INTEGER NOT NULL,"
              "  row_bytes INTEGER NOT NULL,"
              "  checksum INTEGER NOT NULL,"
              "  compiler TEXT NOT NULL,"
              "  source TEXT NOT NULL,"
              "  binary BLOB NOT NULL);"
              "CREATE INDEX programs_by_use ON programs (used_at, id, row_bytes);",
    /* Damage from a power cut is detected and costs only compile time, so nothing is synced. */
    .settings = "PRAGMA synchronous = OFF; PRAGMA secure_delete = OFF",
    /* About what compiling costs. */
    .wait_ms = 2000,
};

static uint64_t read_limit_bytes(const tf_log *log)
{
    const char *setting = tf_environment("TUNEFFT_KERNEL_CACHE_MIB");
    uint64_t mib = DEFAULT_LIMIT_MIB;
    if (setting && !(tf_read_number(&setting, &mib) && *setting == '\0')) {
        mib = DEFAULT_LIMIT_MIB;
        tf_log_line(log, "TUNEFFT_KERNEL_CACHE_MIB is not a whole number, and is ignored");
    }
    return tf_min(tf_multiply(mib, 1U << 20U), INT64_MAX);
}

tunefft_status tf_binary_cache_open(const tf_runtime *runtime, const char *folder,
                                    tf_binary_cache *cache)
{
    const tunefft_device_info *device = &runtime->device;
    tf_text text = {0};
    *cache = (tf_binary_cache){.limit_bytes = read_limit_bytes(&runtime->log), .log = runtime->log};
    tf_text_add(&text, "%s\n%s\n%s\n%s\n%s%s", device->platform, device->vendor, device->name,
                device->driver, runtime->quirks.build_options,
                runtime->interface ? runtime->interface : "");
    TF_TRY(tf_text_finish(&text, &cache->compiler));
    return tf_kernels_path(folder, &cache->path);
}

void tf_binary_cache_close(tf_binary_cache *cache)
{
    free(cache->path);
    free(cache->compiler);
}

static uint64_t key_hash(const tf_binary_cache *cache, const char *source)
{
    return 31 * tf_hash(cache->compiler) + tf_hash(source);
}

/* The multiplier is odd, so a change to any one byte changes the sum. */
static uint64_t checksum(const unsigned char *binary, size_t bytes)
{
    uint64_t sum = bytes;
    for (size_t i = 0; i < bytes; i++) {
        sum = sum * 0x9e3779b97f4a7c15U + binary[i];
    }
    return sum;
}

/* Ends the transaction, and removes a damaged file so that the next save starts a new one. */
static void finish(const tf_binary_cache *cache, tf_database *database)
{
    tf_database_end(database);
    if (database->damaged && tf_use_of_files() == TF_FILES_READ_WRITE) {
        tf_log_line(&cache->log, "%s is damaged, and is being replaced", cache->path);
        tf_remove_file(cache->path);
    } else if (*database->trouble) {
        tf_log_line(&cache->log, "%s", database->trouble);
    }
}

/* Copies the binary out of a row that starts with it and its checksum. */
static unsigned char *copy_binary(tf_database *database, size_t *bytes)
{
    const unsigned char *stored = sqlite3_column_blob(database->row, 0);
    *bytes = (size_t)sqlite3_column_bytes(database->row, 0);
    if (!stored || checksum(stored, *bytes) != (uint64_t)sqlite3_column_int64(database->row, 1)) {
        tf_database_report_damage(database, "a binary does not match its checksum");
        return NULL;
    }
    unsigned char *copy = malloc(*bytes);
    return copy ? memcpy(copy, stored, *bytes) : NULL;
}

bool tf_binary_cache_find(const tf_binary_cache *cache, const char *source, unsigned char **binary,
                          size_t *bytes)
{
    *binary = NULL;
    *bytes = 0;
    const tf_value hash = TF_NUMBER(key_hash(cache, source));
    tf_database database;
    tf_database_begin(&database, &kernels_format, cache->path, TF_DATABASE_READ);
    if (TF_QUERY(&database,
                 "SELECT binary, checksum, used_at < strftime('%s') - 600 FROM programs"
                 " WHERE hash = ? AND compiler = ? AND source = ?",
                 hash, TF_TEXT(cache->compiler), TF_TEXT(source))) {
        *binary = copy_binary(&database, bytes);
        /* Use is noted once in ten minutes, so that a job's many processes only read. If the file
         * is busy or read-only the note is lost, and the hit stands. */
        if (!database.is_unlocked && sqlite3_column_int(database.row, 2)) {
            TF_QUERY(&database, "UPDATE programs SET used_at = strftime('%s') WHERE hash = ?",
                     hash);
        }
    }
    finish(cache, &database);
    return *binary != NULL;
}

bool tf_binary_cache_has(const tf_binary_cache *cache, const char *source)
{
    unsigned char *binary = NULL;
    size_t bytes = 0;
    const bool has = tf_binary_cache_find(cache, source, &binary, &bytes);
    free(binary);
    return has;
}

/* Keeps the most recently used programs that fit in `kept_bytes`. */
static void evict(tf_database *database, uint64_t kept_bytes)
{
    TF_QUERY(database,
             "DELETE FROM programs WHERE id IN (SELECT id FROM ("
             "  SELECT id, sum(row_bytes) OVER (ORDER BY used_at DESC, id DESC) AS total"
             "  FROM programs) WHERE total > ?)",
             TF_NUMBER(kept_bytes));
}

void tf_binary_cache_save(const tf_binary_cache *cache, const char *source,
                          const unsigned char *binary, size_t bytes)
{
    const uint64_t row_bytes = strlen(cache->compiler) + strlen(source) + bytes;
    if (bytes == 0 || row_bytes > cache->limit_bytes) {
        return;
    }
    const tf_value hash = TF_NUMBER(key_hash(cache, source));
    const tf_value sum = TF_NUMBER(checksum(binary, bytes));
    tf_database database;
    tf_database_begin(&database, &kernels_format, cache->path, TF_DATABASE_WRITE);
    TF_QUERY(&database, "DELETE FROM programs WHERE hash = ?", hash);
    evict(&database, cache->limit_bytes - row_bytes);
    TF_QUERY(&database, "INSERT INTO programs VALUES (NULL, ?, strftime('%s'), ?, ?, ?, ?, ?)",
             hash, TF_NUMBER(row_bytes), sum, TF_TEXT(cache->compiler), TF_TEXT(source),
             TF_BYTES(binary, bytes));
    finish(cache, &database);
}
