/* What the tests of this folder share. A helper that fails ends the test. */
#ifndef TESTS_STORE_FIXTURE_H
#define TESTS_STORE_FIXTURE_H

#include "base/numbers.h"
#include "runtime/binary_cache.h"
#include "tuner/store/store.h"

#include <check.h>
#include <string.h>

/* TUNEFFT_HOME, and its files, from the test's working folder. */
#define HOME_FOLDER "home"
#define TUNING_FILE HOME_FOLDER "/tuning.db"
#define KERNELS_FILE HOME_FOLDER "/kernels.db"

#define PROBLEM "c2c-f32-1024"
#define RECIPE "direct:1024 [gpu r32.32 w128 t4 pad powers]"

#define VERSION_LINE "# tunefft tuning table version 1"
#define HEADER "vendor\tdevice\tdriver\tsubject\tbatch_class\tvalue\ttime_ns\tbasis"
#define HEAD VERSION_LINE "\n" HEADER "\n"

/* The first cells of a row of `test_device`, and a whole row. */
#define DEVICE_CELLS "Acme\tRocket 9\t'535.10\t"
#define WINNER_ROW DEVICE_CELLS PROBLEM "\t3\t" RECIPE "\t1500\tmeasured"
#define LIMIT_ROW DEVICE_CELLS "local_bytes\t\t232448\t\tprobed"

#define ASSERT_OK(call) ck_assert_msg((call) == TUNEFFT_OK, "%s: %s", #call, tunefft_last_error())
#define ASSERT_CONTAINS(text, part)                                                                \
    ck_assert_msg(strstr(text, part) != NULL, "\"%s\" lacks \"%s\"", text, part)

void add_table_tests(TCase *tests);
void add_store_tests(TCase *tests);
void add_transfer_tests(TCase *tests);
void add_shipped_tests(TCase *tests);
void add_cache_tests(TCase *tests);
void add_fault_tests(TCase *tests);
void add_sharing_tests(TCase *tests);
void add_lock_tests(TCase *tests);
void add_transform_tests(TCase *tests);

void enter_new_folder(void);
void remove_folder(void);

extern const tf_store_device test_device;
extern const tf_winner test_winner;

/* Appends each line to logged_text(). The stores and caches of these tests use it. */
extern const tf_log test_log;
const char *logged_text(void);

tf_store *open_store(const tf_store_device *device);
tf_binary_cache open_cache(const char *build_options, const char *place);

/* Saves `test_winner` for PROBLEM, or looks for it, with a new handle for `test_device`. */
bool save_test_winner(int batch_class);
bool has_test_winner(int batch_class);

/* The same for a binary, whose bytes depend on `source` and their number. A wrong one fails. */
void save_test_binary(const char *source, size_t bytes);
bool has_test_binary(const char *source, size_t bytes);

tunefft_status import_text(const char *table);
void assert_export(const char *expected);

/* Runs statements on a file behind the library's back, and gives the last number they yield. */
int64_t run_sql(const char *path, const char *sql);

bool file_exists(const char *path);
long file_bytes(const char *path);

/* A hash of the contents, or 0 if there is no such file. */
uint64_t file_digest(const char *path);

/* Writes into an existing file. */
void overwrite(const char *path, long offset, const void *bytes, size_t count);

#endif
