/* One transaction on a SQLite file, from opening the file to closing it.
 *
 * No connection outlives its transaction. That costs some tens of microseconds, and in return
 * threads share nothing, a process may fork, and a file that was replaced is seen at once.
 *
 * A reader that cannot or need not have a lock goes without. What it reads is sound unless a write
 * is under way, and then the transaction fails.
 *
 * After the first failure every call does nothing, so callers check once, at tf_database_end(). */
#ifndef TF_BASE_DATABASE_H
#define TF_BASE_DATABASE_H

#include "base/numbers.h"

#include <sqlite3.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>

/* A kind of file, and what this process has seen of it. */
typedef struct tf_database_format {
    int32_t application_id;
    int32_t version;
    const char *schema;             /* Statements that fill a new file. */
    const char *settings;           /* Pragmas for each connection. */
    int wait_ms;                    /* The longest wait for a file that others keep writing. */
    _Atomic uint64_t refused_stamp; /* The file's, when a lock on it was last refused. */
    _Atomic uint64_t write_count;
} tf_database_format;

typedef enum tf_database_access {
    TF_DATABASE_READ,  /* A missing file is no failure: every query then gives no rows. */
    TF_DATABASE_WRITE, /* A missing file is created. */
    TF_DATABASE_MANAGE /* A write that the user has asked for: it is worth all of `wait_ms`. */
} tf_database_access;

typedef struct tf_database {
    tf_database_format *format;
    const char *path;
    tf_database_access access;
    sqlite3 *connection;
    sqlite3_stmt *row; /* The latest query, for sqlite3_column_*(). */
    uint64_t stamp;    /* The file's, at the start or during the latest wait. */
    int waited_ms;
    int unchanged_ms; /* The part of that time since the stamp last changed. */
    int lock_error;   /* The errno of a lock that the system could not give. */
    bool is_unlocked;
    bool empty;
    bool failed;
    bool damaged;       /* The failure lies in the file's contents. */
    bool blocked;       /* It lies in a lock or, without one, in another's write. */
    char trouble[1024]; /* The path and the cause of the failure, or of a lock's. Else "". */
} tf_database;

/* A parameter of a statement: text, else bytes, else a number. */
typedef struct tf_value {
    const char *text;
    const void *bytes;
    size_t byte_count;
    int64_t number;
} tf_value;

#define TF_TEXT(string) ((tf_value){.text = (string)})
#define TF_BYTES(pointer, count) ((tf_value){.bytes = (pointer), .byte_count = (count)})
#define TF_NUMBER(integer) ((tf_value){.number = (int64_t)(integer)})

/* Refuses a file of another application or version, and leaves it as it is. `path` is borrowed. */
void tf_database_begin(tf_database *database, tf_database_format *format, const char *path,
                       tf_database_access access);

/* Runs one statement and says whether it gave a row. Strings and bytes are borrowed until the next
 * statement or the end of the transaction. */
bool tf_database_query(tf_database *database, const char *sql, const tf_value *values, int count);

#define TF_QUERY(database, sql, ...)                                                               \
    tf_database_query(database, sql, (const tf_value[]){__VA_ARGS__},                              \
                      TF_COUNT(((const tf_value[]){__VA_ARGS__})))

/* Moves on to the next row, and says whether there is one. */
bool tf_database_next(tf_database *database);

/* A column of the present row. Never NULL. */
const char *tf_database_text(const tf_database *database, int column);

/* Runs statements that have neither parameters nor rows. */
void tf_database_execute(tf_database *database, const char *sql);

/* Reads the whole file, and fails if its structure is damaged. */
void tf_database_verify(tf_database *database);

/* Fails because the file holds something that the library would not have written. */
void tf_database_report_damage(tf_database *database, const char *detail);

/* Commits and returns true, or after any failure rolls back and returns false. */
bool tf_database_end(tf_database *database);

/* A number that changes when the file does. It opens nothing, and where the file is declared to be
 * read-only it does not even look. */
uint64_t tf_database_revision(tf_database_format *format, const char *path);

#endif
