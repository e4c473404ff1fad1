/* Opens SQLite files, checks whose they are, and runs statements with bound parameters. */
#include "base/database.h"

#include "base/os.h"
#include "base/paths.h"
#include "base/text.h"

#include <errno.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A file that stays locked and unchanged for STUCK_MS is not about to be released. */
enum { STUCK_MS = 1000, PAUSE_MS = 10 };

TF_PRINTF(2) static void fail(tf_database *database, const char *format, ...)
{
    if (database->failed) {
        return;
    }
    database->failed = true;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(database->trouble, sizeof database->trouble, format, arguments);
    va_end(arguments);
}

void tf_database_report_damage(tf_database *database, const char *detail)
{
    database->damaged = database->damaged || !database->failed;
    fail(database, "%s is damaged (%s); move or delete it to start afresh", database->path, detail);
}

/* SQLite calls this straight after a failed lock. It takes ENOLCK for a lock that is held. */
static int keeps_waiting(void *data, int attempts)
{
    tf_database *database = data;
    database->lock_error = errno == ENOLCK ? ENOLCK : 0;
    const uint64_t stamp = tf_look_at_file(database->path).stamp;
    database->unchanged_ms = stamp == database->stamp ? database->unchanged_ms : 0;
    database->stamp = stamp;
    if (database->lock_error || stamp == atomic_load(&database->format->refused_stamp) ||
        database->waited_ms >= database->format->wait_ms ||
        (database->unchanged_ms >= STUCK_MS && database->access != TF_DATABASE_MANAGE)) {
        return 0;
    }
    /* Most locks are held for less than one full pause. */
    const int pause_ms = attempts < PAUSE_MS ? attempts + 1 : PAUSE_MS;
    sqlite3_sleep(pause_ms);
    database->waited_ms += pause_ms;
    database->unchanged_ms += pause_ms;
    return 1;
}

static void report_lock(tf_database *database)
{
    database->blocked = true;
    /* A reader that turns into a writer is refused without a wait, which proves nothing. */
    if (database->lock_error || database->waited_ms > 0) {
        atomic_store(&database->format->refused_stamp, tf_look_at_file(database->path).stamp);
    }
    if (database->lock_error) {
        fail(database, "%s cannot be written: its file system gives no locks (%s)", database->path,
             strerror(database->lock_error));
    } else {
        fail(database, "%s is locked by another process", database->path);
    }
}

static void check(tf_database *database, int code)
{
    const int cause = code == SQLITE_IOERR ? sqlite3_extended_errcode(database->connection) : code;
    switch (cause) {
    case SQLITE_IOERR_LOCK:
    case SQLITE_IOERR_CHECKRESERVEDLOCK:
        sqlite3_file_control(database->connection, NULL, SQLITE_FCNTL_LAST_ERRNO,
                             &database->lock_error);
        report_lock(database);
        break;
    case SQLITE_BUSY:
        report_lock(database);
        break;
    case SQLITE_OK:
    case SQLITE_ROW:
    case SQLITE_DONE:
        break;
    case SQLITE_CORRUPT:
    case SQLITE_NOTADB:
    case SQLITE_ERROR: /* The statements are fixed, so the file lacks a table or a column. */
        tf_database_report_damage(database, sqlite3_errmsg(database->connection));
        break;
    default:
        fail(database, "%s: %s", database->path, sqlite3_errmsg(database->connection));
    }
}

static bool usable(const tf_database *database)
{
    return !database->failed && !database->empty;
}

static void finish_query(tf_database *database)
{
    sqlite3_finalize(database->row);
    database->row = NULL;
}

void tf_database_execute(tf_database *database, const char *sql)
{
    finish_query(database);
    if (usable(database)) {
        check(database, sqlite3_exec(database->connection, sql, NULL, NULL, NULL));
    }
}

static int bind_value(sqlite3_stmt *statement, int index, const tf_value *value)
{
    if (value->text) {
        return sqlite3_bind_text(statement, index, value->text, -1, SQLITE_STATIC);
    }
    if (value->bytes) {
        return sqlite3_bind_blob64(statement, index, value->bytes, value->byte_count,
                                   SQLITE_STATIC);
    }
    return sqlite3_bind_int64(statement, index, value->number);
}

bool tf_database_query(tf_database *database, const char *sql, const tf_value *values, int count)
{
    finish_query(database);
    if (usable(database)) {
        check(database, sqlite3_prepare_v2(database->connection, sql, -1, &database->row, NULL));
    }
    for (int i = 0; i < count && usable(database); i++) {
        check(database, bind_value(database->row, i + 1, &values[i]));
    }
    return tf_database_next(database);
}

bool tf_database_next(tf_database *database)
{
    if (!usable(database)) {
        return false;
    }
    const int code = sqlite3_step(database->row);
    check(database, code);
    return code == SQLITE_ROW;
}

const char *tf_database_text(const tf_database *database, int column)
{
    const unsigned char *text = sqlite3_column_text(database->row, column);
    return text ? (const char *)text : "";
}

void tf_database_verify(tf_database *database)
{
    if (tf_database_query(database, "PRAGMA quick_check(1)", NULL, 0) &&
        strcmp(tf_database_text(database, 0), "ok") != 0) {
        tf_database_report_damage(database, "it fails SQLite's integrity check");
    }
}

/* Only a URI can tell SQLite to take no locks. */
static int open_unlocked(tf_database *database)
{
    tf_text uri = {0};
    tf_text_add(&uri, "file:");
    for (const char *next = database->path; *next; next++) {
        tf_text_add(&uri, "%%%02x", (unsigned char)*next);
    }
    tf_text_add(&uri, "?immutable=1");
    const int flags = SQLITE_OPEN_READONLY | SQLITE_OPEN_URI | SQLITE_OPEN_NOMUTEX;
    const int code =
        uri.failed ? SQLITE_NOMEM : sqlite3_open_v2(uri.data, &database->connection, flags, NULL);
    free(uri.data);
    return code;
}

static void open_file(tf_database *database)
{
    /* Readers too ask for write access, to roll back what a killed writer left. SQLite falls back
     * to reading where the file is protected. */
    int flags = SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX;
    if (database->access != TF_DATABASE_READ) {
        tf_create_folders_for(database->path, 0755);
        flags |= SQLITE_OPEN_CREATE;
    }
    const int code = database->is_unlocked
                         ? open_unlocked(database)
                         : sqlite3_open_v2(database->path, &database->connection, flags, NULL);
    check(database, code);
}

/* A writer keeps a journal for as long as the file is not whole, and changes the stamp before it
 * removes that. Whatever else an unlocked reader has found in such a file means nothing. */
static void check_for_writer(tf_database *database)
{
    const char *name = database->is_unlocked && database->connection
                           ? sqlite3_db_filename(database->connection, "main")
                           : NULL;
    if (!name) {
        return;
    }
    char journal[4096];
    snprintf(journal, sizeof journal, "%s-journal", name);
    if (tf_look_at_file(journal).bytes > 0 ||
        tf_look_at_file(database->path).stamp != database->stamp) {
        database->failed = database->damaged = false;
        database->blocked = true;
        fail(database, "%s cannot be read without a lock: a write is under way or was cut short",
             database->path);
    }
}

static int32_t read_pragma(tf_database *database, const char *sql)
{
    return tf_database_query(database, sql, NULL, 0) ? sqlite3_column_int(database->row, 0) : 0;
}

static void create_tables(tf_database *database, const tf_database_format *format)
{
    char stamp[96];
    snprintf(stamp, sizeof stamp,
             "PRAGMA application_id = %" PRId32 "; PRAGMA user_version = %" PRId32,
             format->application_id, format->version);
    tf_database_execute(database, stamp);
    tf_database_execute(database, format->schema);
}

static void check_format(tf_database *database)
{
    const tf_database_format *format = database->format;
    const int32_t application_id = read_pragma(database, "PRAGMA application_id");
    const int32_t version = read_pragma(database, "PRAGMA user_version");
    const bool blank =
        application_id == 0 && version == 0 && read_pragma(database, "PRAGMA schema_version") == 0;
    if (blank && database->access != TF_DATABASE_READ) {
        create_tables(database, format);
    } else if (blank) {
        database->empty = true;
    } else if (application_id != format->application_id) {
        fail(database, "%s holds other data, and is left alone", database->path);
    } else if (version != format->version) {
        fail(database, "%s has format %" PRId32 ", and this tunefft knows only format %" PRId32,
             database->path, version, format->version);
    }
}

static void start(tf_database *database, bool is_unlocked)
{
    database->is_unlocked = is_unlocked;
    open_file(database);
    check_for_writer(database);
    if (usable(database)) {
        sqlite3_busy_handler(database->connection, keeps_waiting, database);
        tf_database_execute(database, database->format->settings);
        /* A writer takes its lock first: SQLite lets no one wait who already holds a read lock. */
        tf_database_execute(database,
                            database->access == TF_DATABASE_READ ? "BEGIN" : "BEGIN IMMEDIATE");
        check_format(database);
    }
}

static void close_file(tf_database *database)
{
    finish_query(database);
    sqlite3_close(database->connection);
    database->connection = NULL;
}

/* Of the two ways to read, with a lock and without, each serves where the other is blocked. */
static void start_reading(tf_database *database, bool may_lock)
{
    const tf_file_state file = tf_look_at_file(database->path);
    if (file.is_missing) {
        database->empty = true;
        return;
    }
    const bool was_refused =
        file.stamp != 0 && file.stamp == atomic_load(&database->format->refused_stamp);
    database->stamp = file.stamp;
    start(database, !may_lock || file.is_protected || was_refused);
    if (database->blocked && may_lock) {
        close_file(database);
        database->failed = database->blocked = database->empty = false;
        if (database->is_unlocked) {
            *database->trouble = '\0';
        }
        start(database, !database->is_unlocked);
    }
}

void tf_database_begin(tf_database *database, tf_database_format *format, const char *path,
                       tf_database_access access)
{
    *database = (tf_database){.format = format, .path = path, .access = access};
    const tf_file_use use = tf_use_of_files();
    if (use == TF_FILES_UNKNOWN) {
        fail(database, "%s is not used: TUNEFFT_STORE must be read-write, read-only or none", path);
    } else if (use != TF_FILES_READ_WRITE && access != TF_DATABASE_READ) {
        fail(database, "%s is not written: TUNEFFT_STORE forbids it", path);
    } else if (use == TF_FILES_NONE) {
        database->empty = true;
    } else if (*path == '\0') {
        fail(database, "there is no folder for tunefft's files: set HOME or TUNEFFT_HOME");
    } else if (access == TF_DATABASE_READ) {
        start_reading(database, use == TF_FILES_READ_WRITE);
    } else {
        start(database, false);
    }
}

bool tf_database_end(tf_database *database)
{
    tf_database_execute(database, "COMMIT");
    check_for_writer(database);
    close_file(database);
    if (!database->failed && database->access != TF_DATABASE_READ) {
        atomic_fetch_add(&database->format->write_count, 1);
    }
    return !database->failed;
}

/* The count shows this process's own writes even where the file system's clock is coarse. */
uint64_t tf_database_revision(tf_database_format *format, const char *path)
{
    return tf_use_of_files() == TF_FILES_READ_WRITE
               ? tf_look_at_file(path).stamp + atomic_load(&format->write_count)
               : 0;
}
