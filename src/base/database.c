/* Opens SQLite files, checks whose they are, and runs statements with bound parameters. */
#include "base/database.h"

#include "base/os.h"
#include "base/status.h"

#include <errno.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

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

static void check(tf_database *database, int code)
{
    switch (code) {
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

static void open_file(tf_database *database, tf_database_access access)
{
    /* Readers too ask for write access, to roll back what a killed writer left. SQLite falls back
     * to reading where the file is protected. */
    int flags = SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX;
    if (access == TF_DATABASE_WRITE) {
        tf_create_folders_for(database->path);
        flags |= SQLITE_OPEN_CREATE;
    }
    const int code = sqlite3_open_v2(database->path, &database->connection, flags, NULL);
    database->empty = code == SQLITE_CANTOPEN && access == TF_DATABASE_READ &&
                      sqlite3_system_errno(database->connection) == ENOENT;
    if (!database->empty) {
        check(database, code);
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

static void check_format(tf_database *database, const tf_database_format *format,
                         tf_database_access access)
{
    const int32_t application_id = read_pragma(database, "PRAGMA application_id");
    const int32_t version = read_pragma(database, "PRAGMA user_version");
    const bool blank =
        application_id == 0 && version == 0 && read_pragma(database, "PRAGMA schema_version") == 0;
    if (blank && access == TF_DATABASE_WRITE) {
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

void tf_database_begin(tf_database *database, const tf_database_format *format, const char *path,
                       tf_database_access access)
{
    *database = (tf_database){.path = path};
    if (*path == '\0') {
        fail(database, "there is no folder for tunefft's files: set HOME or TUNEFFT_HOME");
        return;
    }
    open_file(database, access);
    if (usable(database)) {
        sqlite3_busy_timeout(database->connection, format->wait_ms);
        tf_database_execute(database, format->settings);
        /* A writer takes its lock first: SQLite lets no one wait who already holds a read lock. */
        tf_database_execute(database, access == TF_DATABASE_WRITE ? "BEGIN IMMEDIATE" : "BEGIN");
        check_format(database, format, access);
    }
}

bool tf_database_end(tf_database *database)
{
    tf_database_execute(database, "COMMIT");
    sqlite3_close(database->connection);
    database->connection = NULL;
    return !database->failed;
}
