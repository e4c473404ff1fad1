/* What the two files cost in openings, locks and waits: on mounts without locks, when another
 * process holds them, and in large jobs. SQLite's system calls are counted, and its waits skipped.
 */
#include "fixture.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sqlite3.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { SHORT_WAIT_MS = 1100, ROUNDS = 5, BINARY_BYTES = 1000 };

static struct {
    int openings;
    int locks;
    int waited_ms;
} counts;

static int lock_error;
static void (*during_wait)(void);

static int count_opening(const char *path, int flags, int mode)
{
    counts.openings++;
    return open(path, flags, mode);
}

static int count_lock(int file, int command, ...)
{
    va_list arguments;
    va_start(arguments, command);
    void *argument = va_arg(arguments, void *);
    va_end(arguments);
    const bool is_lock = command == F_SETLK || command == F_SETLKW || command == F_GETLK;
    counts.locks += is_lock;
    if (is_lock && lock_error) {
        errno = lock_error;
        return -1;
    }
    return fcntl(file, command, argument);
}

static int count_wait(sqlite3_vfs *system, int microseconds)
{
    (void)system;
    counts.waited_ms += microseconds / 1000;
    if (during_wait) {
        during_wait();
    }
    return microseconds;
}

static void replace_call(const char *name, sqlite3_syscall_ptr replacement)
{
    sqlite3_vfs *system = sqlite3_vfs_find(NULL);
    ck_assert_int_eq(system->xSetSystemCall(system, name, replacement), SQLITE_OK);
}

static void start_counting(void)
{
    replace_call("open", (sqlite3_syscall_ptr)count_opening);
    replace_call("fcntl", (sqlite3_syscall_ptr)count_lock);
    sqlite3_vfs_find(NULL)->xSleep = count_wait;
    memset(&counts, 0, sizeof counts);
}

static void fill_files(void)
{
    ck_assert(save_test_winner(3));
    save_test_binary("source", BINARY_BYTES);
    /* Long unused, so that a hit would write. */
    run_sql(KERNELS_FILE, "UPDATE programs SET used_at = 0");
}

static void assert_both_are_read(void)
{
    ck_assert_msg(has_test_winner(3), "%s", logged_text());
    ck_assert_msg(has_test_binary("source", BINARY_BYTES), "%s", logged_text());
}

static void assert_neither_is_written(void)
{
    const uint64_t digests = file_digest(TUNING_FILE) + file_digest(KERNELS_FILE);
    ck_assert(!save_test_winner(4));
    save_test_binary("other", BINARY_BYTES);
    ck_assert_uint_eq(file_digest(TUNING_FILE) + file_digest(KERNELS_FILE), digests);
}

static const int lock_errors[] = {ENOLCK, ENOSYS, EOPNOTSUPP};

START_TEST(mount_without_locks_is_read_without_waiting)
{
    fill_files();
    start_counting();
    lock_error = lock_errors[_i];
    for (int i = 0; i < ROUNDS; i++) {
        assert_both_are_read();
        assert_export(HEAD WINNER_ROW "\n");
    }
    /* Without its daemon, NFS may take long to refuse. */
    ck_assert_int_eq(counts.locks, 2);
    assert_neither_is_written();
    ASSERT_CONTAINS(logged_text(), "tuning.db cannot be written: its file system gives no locks");
    ASSERT_CONTAINS(logged_text(), "kernels.db cannot be written: its file system gives no locks");
    ck_assert_int_eq(import_text(HEAD LIMIT_ROW), TUNEFFT_ERROR_STORE);
    ASSERT_CONTAINS(tunefft_last_error(), strerror(lock_error));
    ck_assert_int_eq(counts.waited_ms, 0);

    lock_error = 0;
    ck_assert(save_test_winner(4));
}
END_TEST

START_TEST(protected_files_need_no_locks)
{
    fill_files();
    ck_assert(chmod(TUNING_FILE, 0444) == 0 && chmod(KERNELS_FILE, 0444) == 0);
    start_counting();
    assert_both_are_read();
    ck_assert_int_eq(counts.locks, 0);
    ck_assert_str_eq(logged_text(), "");
}
END_TEST

static pid_t holder;

/* The other process keeps what `sql` has locked until it is released, or this one ends. */
static void hold(const char *path, const char *sql)
{
    int ready[2];
    int alive[2];
    char byte = 0;
    ck_assert(pipe(ready) == 0 && pipe(alive) == 0);
    holder = fork();
    if (holder == 0) {
        sqlite3 *connection = NULL;
        close(alive[1]);
        _exit(sqlite3_open(path, &connection) || sqlite3_exec(connection, sql, NULL, NULL, NULL) ||
              write(ready[1], &byte, 1) != 1 || read(alive[0], &byte, 1) != 0);
    }
    close(ready[1]);
    ck_assert_int_eq(read(ready[0], &byte, 1), 1);
}

static void release(void)
{
    ck_assert(kill(holder, SIGKILL) == 0 && waitpid(holder, NULL, 0) == holder);
}

static const char *const holds[] = {"BEGIN EXCLUSIVE", "BEGIN IMMEDIATE",
                                    "BEGIN; SELECT count(*) FROM sqlite_master"};

START_TEST(held_file_costs_one_short_wait)
{
    const bool is_tuning = _i % 2 == 0;
    fill_files();
    hold(is_tuning ? TUNING_FILE : KERNELS_FILE, holds[_i / 2]);
    start_counting();
    for (int i = 0; i < ROUNDS; i++) {
        assert_both_are_read();
        ck_assert(save_test_winner(4) != is_tuning);
        save_test_binary("other", BINARY_BYTES);
        ck_assert(has_test_binary("other", BINARY_BYTES) == is_tuning);
    }
    ck_assert_int_gt(counts.waited_ms, 0);
    ck_assert_int_le(counts.waited_ms, SHORT_WAIT_MS);
    ASSERT_CONTAINS(logged_text(), "is locked by another process");

    release();
    ck_assert(save_test_winner(4));
    save_test_binary("other", BINARY_BYTES);
    ck_assert(has_test_binary("other", BINARY_BYTES));
}
END_TEST

static void release_late(void)
{
    if (counts.waited_ms > 3 * SHORT_WAIT_MS) {
        release();
        during_wait = NULL;
    }
}

START_TEST(import_outwaits_a_longer_hold)
{
    fill_files();
    hold(TUNING_FILE, "BEGIN EXCLUSIVE");
    start_counting();
    during_wait = release_late;
    ASSERT_OK(import_text(HEAD LIMIT_ROW));
}
END_TEST

/* SQLite ignores what lies beyond its last page. */
static void grow_tuning_file(void)
{
    ck_assert_int_eq(truncate(TUNING_FILE, file_bytes(TUNING_FILE) + 1), 0);
}

static void write_and_release_late(void)
{
    grow_tuning_file();
    release_late();
}

START_TEST(writer_waits_its_turn_while_others_make_progress)
{
    fill_files();
    hold(TUNING_FILE, "BEGIN EXCLUSIVE");
    start_counting();
    during_wait = write_and_release_late;
    ck_assert(save_test_winner(4));
}
END_TEST

START_TEST(half_written_file_is_not_read_without_a_lock)
{
    fill_files();
    /* The small cache forces uncommitted pages into the file. */
    hold(TUNING_FILE, "PRAGMA cache_size = 1; BEGIN; UPDATE winners SET time_ns = 1;"
                      "INSERT INTO limits VALUES (1, hex(zeroblob(1000000)), 1)");
    release();
    setenv("TUNEFFT_STORE", "read-only", 1);
    char *table = NULL;
    ck_assert_int_eq(tunefft_store_export(&table), TUNEFFT_ERROR_STORE);
    ASSERT_CONTAINS(tunefft_last_error(), "a write is under way or was cut short");
    unsetenv("TUNEFFT_STORE");
    ck_assert(has_test_winner(3));
}
END_TEST

static ssize_t read_amid_writes(int file, void *bytes, size_t count, off_t offset)
{
    grow_tuning_file();
    return pread(file, bytes, count, offset);
}

START_TEST(write_during_an_unlocked_reading_is_noticed)
{
    fill_files();
    setenv("TUNEFFT_STORE", "read-only", 1);
    sqlite3_vfs *system = sqlite3_vfs_find(NULL);
    replace_call(system->xGetSystemCall(system, "pread64") ? "pread64" : "pread",
                 (sqlite3_syscall_ptr)read_amid_writes);
    ck_assert(!has_test_winner(3));
    ASSERT_CONTAINS(logged_text(), "a write is under way");
}
END_TEST

START_TEST(read_only_use_takes_no_locks_and_changes_nothing)
{
    fill_files();
    setenv("TUNEFFT_STORE", "read-only", 1);
    start_counting();
    assert_both_are_read();
    ck_assert_str_eq(logged_text(), "");
    assert_neither_is_written();
    ck_assert_int_eq(tunefft_store_clear(), TUNEFFT_ERROR_STORE);
    ASSERT_CONTAINS(tunefft_last_error(), "TUNEFFT_STORE");
    ck_assert_int_eq(counts.locks, 0);

    overwrite(KERNELS_FILE, 0, "damage", 6);
    ck_assert(!has_test_binary("source", BINARY_BYTES));
    ck_assert(file_exists(KERNELS_FILE));
}
END_TEST

START_TEST(odd_path_is_read_without_a_lock)
{
    setenv("TUNEFFT_HOME", "a%41/b c#/d?e=\xc3\xa9//", 1);
    ck_assert(save_test_winner(3));
    setenv("TUNEFFT_STORE", "read-only", 1);
    ck_assert(has_test_winner(3));
}
END_TEST

static const char *const uses_without_files[] = {"none", "a slip of the pen"};

START_TEST(use_of_no_files_opens_none)
{
    fill_files();
    setenv("TUNEFFT_STORE", uses_without_files[_i], 1);
    start_counting();
    ck_assert(!has_test_winner(3) && !has_test_binary("source", BINARY_BYTES));
    ck_assert((strstr(logged_text(), "TUNEFFT_STORE must be") != NULL) == (_i == 1));
    assert_neither_is_written();
    ck_assert_int_eq(counts.openings, 0);
}
END_TEST

static tunefft_origin origin_of_plan(tunefft_context *context, tunefft_effort effort)
{
    const tunefft_problem problem = {sizeof problem, .rank = 1, .shape = {4}};
    const tunefft_plan_options options = {sizeof options, .effort = effort, .budget_seconds = 1e-9};
    tunefft_plan_info info = {.struct_size = sizeof info};
    tunefft_plan *plan = NULL;
    ASSERT_OK(tunefft_plan_create(context, &problem, &options, &plan));
    ASSERT_OK(tunefft_plan_get_info(plan, TUNEFFT_FORWARD, &info));
    tunefft_plan_destroy(plan);
    return info.origin;
}

static const char *const uses_without_writes[] = {"read-only", "none"};

START_TEST(context_keeps_what_it_tunes_and_creates_nothing)
{
    tunefft_context *context = NULL;
    setenv("TUNEFFT_STORE", uses_without_writes[_i], 1);
    ASSERT_OK(tunefft_context_create(NULL, &context));
    ck_assert_int_eq(origin_of_plan(context, TUNEFFT_ESTIMATE), TUNEFFT_ORIGIN_MODEL);
    origin_of_plan(context, TUNEFFT_MEASURE);
    ck_assert_int_eq(origin_of_plan(context, TUNEFFT_ESTIMATE), TUNEFFT_ORIGIN_STORE);
    ck_assert(!file_exists(HOME_FOLDER));
    tunefft_context_destroy(context);
}
END_TEST

static void import_in_child(const char *table)
{
    int status = 0;
    if (fork() == 0) {
        _exit(import_text(table) != TUNEFFT_OK);
    }
    ck_assert(wait(&status) > 0 && status == 0);
}

START_TEST(context_reads_the_store_once_and_again_after_a_change)
{
    tunefft_context *context = NULL;
    tunefft_device_info device = {.struct_size = sizeof device};
    setenv("TUNEFFT_KERNEL_CACHE_MIB", "0", 1);
    ck_assert(save_test_winner(3));
    ASSERT_OK(tunefft_context_create(NULL, &context));
    ASSERT_OK(tunefft_context_get_device_info(context, &device));
    start_counting();
    for (int i = 0; i < ROUNDS; i++) {
        ck_assert_int_eq(origin_of_plan(context, TUNEFFT_ESTIMATE), TUNEFFT_ORIGIN_MODEL);
    }
    /* The kernel cache is looked for too, once. */
    ck_assert_int_le(counts.openings, strstr(device.platform, "Portable") ? 3 : 5);

    char table[2048];
    snprintf(table, sizeof table,
             HEAD "%s\t%s\t%s\tc2c-f32-4\t0\tdirect:4 [gpu r4 w4 t4]\t1\tmeasured", device.vendor,
             device.name, device.driver);
    import_in_child(table);
    ck_assert_int_eq(origin_of_plan(context, TUNEFFT_ESTIMATE), TUNEFFT_ORIGIN_STORE);
    ASSERT_OK(tunefft_store_clear());
    ck_assert_int_eq(origin_of_plan(context, TUNEFFT_ESTIMATE), TUNEFFT_ORIGIN_MODEL);
    ASSERT_OK(import_text(table));
    ck_assert_int_eq(origin_of_plan(context, TUNEFFT_ESTIMATE), TUNEFFT_ORIGIN_STORE);
    tunefft_context_destroy(context);
}
END_TEST

START_TEST(one_bad_row_hides_no_other)
{
    ck_assert(save_test_winner(3) && save_test_winner(4));
    run_sql(TUNING_FILE, "UPDATE winners SET depth = 7 WHERE batch_class = 3; DROP TABLE trials");
    ck_assert(!has_test_winner(3) && has_test_winner(4));
}
END_TEST

void add_lock_tests(TCase *tests)
{
    tcase_add_loop_test(tests, mount_without_locks_is_read_without_waiting, 0,
                        TF_COUNT(lock_errors));
    tcase_add_test(tests, protected_files_need_no_locks);
    tcase_add_loop_test(tests, held_file_costs_one_short_wait, 0, 2 * TF_COUNT(holds));
    tcase_add_test(tests, import_outwaits_a_longer_hold);
    tcase_add_test(tests, writer_waits_its_turn_while_others_make_progress);
    tcase_add_test(tests, half_written_file_is_not_read_without_a_lock);
    tcase_add_test(tests, write_during_an_unlocked_reading_is_noticed);
    tcase_add_test(tests, read_only_use_takes_no_locks_and_changes_nothing);
    tcase_add_test(tests, odd_path_is_read_without_a_lock);
    tcase_add_loop_test(tests, use_of_no_files_opens_none, 0, TF_COUNT(uses_without_files));
    tcase_add_loop_test(tests, context_keeps_what_it_tunes_and_creates_nothing, 0,
                        TF_COUNT(uses_without_writes));
    tcase_add_test(tests, context_reads_the_store_once_and_again_after_a_change);
    tcase_add_test(tests, one_bad_row_hides_no_other);
}
