/* One transaction on a SQLite file, from opening the file to closing it.
 *
 * No connection outlives its transaction. That costs some tens of microseconds, and in return
 * threads share nothing, a process may fork, and a file that was replaced is seen at once.
 *
 * After the first failure every call does nothing, so callers check once, at tf_database_end(). */
#ifndef TF_BASE_DATABASE_H
#define TF_BASE_DATABASE_H

#include "base/numbers.h"

#include <sqlite3.h>
#include <stdbool.h>
#include <stddef.h>

typedef struct tf_database_format {
    int32_t application_id;
    int32_t version;
    const char *schema;   /* Statements that fill a new file. */
    const char *settings; /* Pragmas for each connection. */
    int wait_ms;          /* For other processes to release the file. */
} tf_database_format;

typedef enum tf_database_access {
    TF_DATABASE_READ, /* A missing file is no failure: every query then gives no rows. */
    TF_DATABASE_WRITE /* A missing file is created. */
} tf_database_access;

typedef struct tf_database {
    const char *path;
    sqlite3 *connection;
    sqlite3_stmt *row; /* The latest query, for sqlite3_column_*(). */
    bool empty;
    bool failed;
    bool damaged;       /* The failure lies in the file's contents. */
    char trouble[1024]; /* The path and the cause of the failure. */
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
void tf_database_begin(tf_database *database, const tf_database_format *format, const char *path,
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

#endif
