/* The folder of each test, sample data, and ways to look at files without the library. */
#include "fixture.h"

#include <ftw.h>
#include <limits.h>
#include <sqlite3.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

const tf_store_device test_device = {"Acme", "Rocket 9", "535.10", "acme", ""};
const tf_winner test_winner = {RECIPE, 1500, TF_SEARCH_MEASURED};

static char folder[PATH_MAX];
static char log_text[16384];

void enter_new_folder(void)
{
    const char *parent = getenv("TMPDIR");
    snprintf(folder, sizeof folder, "%s/tunefft-store-XXXXXX", parent ? parent : "/tmp");
    ck_assert_ptr_nonnull(mkdtemp(folder));
    ck_assert_int_eq(chdir(folder), 0);
    setenv("TUNEFFT_HOME", HOME_FOLDER, 1);
    unsetenv("TUNEFFT_STORE");
    unsetenv("TUNEFFT_KERNEL_CACHE");
    unsetenv("TUNEFFT_KERNEL_CACHE_MIB");
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place)
{
    (void)status, (void)type, (void)place;
    return remove(path);
}

void remove_folder(void)
{
    chmod(HOME_FOLDER, 0700);
    ck_assert_int_eq(nftw(folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS), 0);
}

static void append_to_log(const char *line, void *user_data)
{
    (void)user_data;
    const size_t length = strlen(log_text);
    snprintf(log_text + length, sizeof log_text - length, "%s\n", line);
}

const tf_log test_log = {append_to_log, NULL};

const char *logged_text(void)
{
    return log_text;
}

tf_store *open_store(const tf_store_device *device)
{
    tf_store *store = NULL;
    ASSERT_OK(tf_store_create(device, &test_log, &store));
    return store;
}

tf_binary_cache open_cache(const char *build_options, const char *place)
{
    const tf_runtime runtime = {.quirks.build_options = build_options, .log = test_log};
    tf_binary_cache cache;
    ASSERT_OK(tf_binary_cache_open(&runtime, place, &cache));
    return cache;
}

bool save_test_winner(int batch_class)
{
    tf_store *store = open_store(&test_device);
    const bool saved = tf_store_save_winner(store, PROBLEM, batch_class, &test_winner);
    tf_store_destroy(store);
    return saved;
}

bool has_test_winner(int batch_class)
{
    tf_store *store = open_store(&test_device);
    tf_winner winner;
    const bool found = tf_store_find_winner(store, PROBLEM, batch_class, &winner);
    tf_store_destroy(store);
    return found && strcmp(winner.recipe, test_winner.recipe) == 0 &&
           winner.time_ns == test_winner.time_ns && winner.depth == test_winner.depth;
}

static unsigned char *make_binary(const char *source, size_t bytes)
{
    unsigned char *binary = malloc(bytes);
    ck_assert_ptr_nonnull(binary);
    const uint64_t seed = tf_hash(source);
    for (size_t i = 0; i < bytes; i++) {
        binary[i] = (unsigned char)((seed * (i + 1)) >> 56U);
    }
    return binary;
}

void save_test_binary(const char *source, size_t bytes)
{
    tf_binary_cache cache = open_cache("compiler", NULL);
    unsigned char *binary = make_binary(source, bytes);
    tf_binary_cache_save(&cache, source, binary, bytes);
    free(binary);
    tf_binary_cache_close(&cache);
}

bool has_test_binary(const char *source, size_t bytes)
{
    tf_binary_cache cache = open_cache("compiler", NULL);
    unsigned char *binary = NULL;
    size_t found_bytes = 0;
    const bool found = tf_binary_cache_find(&cache, source, &binary, &found_bytes);
    tf_binary_cache_close(&cache);
    unsigned char *expected = make_binary(source, bytes);
    const bool right = !found || (found_bytes == bytes && memcmp(binary, expected, bytes) == 0);
    free(expected);
    free(binary);
    ck_assert_msg(right, "the cache gave a wrong binary for \"%s\"", source);
    return found;
}

tunefft_status import_text(const char *table)
{
    return tunefft_store_import(table, strlen(table), NULL);
}

void assert_export(const char *expected)
{
    char *table = NULL;
    ASSERT_OK(tunefft_store_export(&table));
    ck_assert_str_eq(table, expected);
    free(table);
}

static int keep_number(void *number, int count, char **values, char **names)
{
    (void)count, (void)names;
    *(int64_t *)number = values[0] ? strtoll(values[0], NULL, 10) : 0;
    return 0;
}

int64_t run_sql(const char *path, const char *sql)
{
    sqlite3 *connection = NULL;
    int64_t number = 0;
    ck_assert_int_eq(sqlite3_open(path, &connection), SQLITE_OK);
    ck_assert_msg(sqlite3_exec(connection, sql, keep_number, &number, NULL) == SQLITE_OK, "%s: %s",
                  sql, sqlite3_errmsg(connection));
    sqlite3_close(connection);
    return number;
}

bool file_exists(const char *path)
{
    return access(path, F_OK) == 0;
}

long file_bytes(const char *path)
{
    struct stat status;
    ck_assert_int_eq(stat(path, &status), 0);
    return (long)status.st_size;
}

uint64_t file_digest(const char *path)
{
    FILE *file = fopen(path, "rb");
    if (!file) {
        return 0;
    }
    uint64_t digest = 1;
    for (int byte = getc(file); byte != EOF; byte = getc(file)) {
        digest = digest * 1000003 + (uint64_t)byte;
    }
    fclose(file);
    return digest;
}

void overwrite(const char *path, long offset, const void *bytes, size_t count)
{
    FILE *file = fopen(path, "r+b");
    ck_assert_ptr_nonnull(file);
    const bool written = fseek(file, offset, SEEK_SET) == 0 && fwrite(bytes, count, 1, file) == 1;
    ck_assert(fclose(file) == 0 && written);
}
