/* Many processes and threads on one pair of files, and processes that die while they write. */
#include "faults.h"
#include "fixture.h"

#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

enum { PROCESSES = 32, THREADS = 8, TRIALS_EACH = 4 };

/* Each record must be there as soon as it is saved, whatever the others are doing. */
static bool save_trials(tf_store *store, int worker)
{
    bool ok = true;
    for (uint64_t i = 0; ok && i < TRIALS_EACH; i++) {
        char candidate[32];
        snprintf(candidate, sizeof candidate, "%d.%d", worker, (int)i);
        tf_trial_record record = {TUNEFFT_TRIAL_OK, i};
        ok = tf_store_save_trial(store, "pass", candidate, &record) &&
             tf_store_find_trial(store, "pass", candidate, &record) && record.time_ns == i;
    }
    return ok;
}

static int wait_for_child(void)
{
    int status = 0;
    ck_assert_int_gt(wait(&status), 0);
    return status;
}

static bool work_in_process(int worker)
{
    char source[32];
    snprintf(source, sizeof source, "source %d", worker % 4);
    save_test_binary(source, 30000);
    has_test_binary(source, 30000); /* A busy cache may miss, but must not be wrong. */
    tf_store *store = open_store(&test_device);
    const bool ok = save_test_winner(worker) && save_trials(store, worker);
    tf_store_destroy(store);
    return ok;
}

START_TEST(processes_create_and_share_the_files)
{
    int start[2];
    ck_assert_int_eq(pipe(start), 0);
    for (int worker = 0; worker < PROCESSES; worker++) {
        if (fork() == 0) {
            char byte = 0;
            close(start[1]);
            _exit(read(start[0], &byte, 1) == 0 && work_in_process(worker) ? 0 : 1);
        }
    }
    close(start[1]);
    for (int worker = 0; worker < PROCESSES; worker++) {
        ck_assert_int_eq(wait_for_child(), 0);
    }
    for (int worker = 0; worker < PROCESSES; worker++) {
        ck_assert(has_test_winner(worker));
    }
    ck_assert_int_eq(run_sql(TUNING_FILE, "SELECT count(*) FROM trials"), PROCESSES * TRIALS_EACH);
    ck_assert_int_eq(run_sql(TUNING_FILE, "SELECT count(*) FROM devices"), 1);
    ck_assert_int_eq(run_sql(KERNELS_FILE, "SELECT count(*) FROM programs"), 4);
}
END_TEST

typedef struct thread_job {
    pthread_t thread;
    tf_store *store;
    int worker;
    bool ok;
} thread_job;

static void *work_in_thread(void *data)
{
    thread_job *job = data;
    job->ok = save_trials(job->store, job->worker);
    return NULL;
}

START_TEST(threads_share_one_handle)
{
    tf_store *store = open_store(&test_device);
    thread_job jobs[THREADS];
    for (int i = 0; i < THREADS; i++) {
        jobs[i] = (thread_job){.store = store, .worker = i};
        ck_assert_int_eq(pthread_create(&jobs[i].thread, NULL, work_in_thread, &jobs[i]), 0);
    }
    for (int i = 0; i < THREADS; i++) {
        pthread_join(jobs[i].thread, NULL);
        ck_assert_msg(jobs[i].ok, "%s", logged_text());
    }
    tf_store_destroy(store);
    ck_assert_int_eq(run_sql(TUNING_FILE, "SELECT count(*) FROM trials"), THREADS * TRIALS_EACH);
}
END_TEST

/* Runs `work` in a process that dies at that write. Returns false if it made fewer writes. */
static bool killed_during(void (*work)(void), int write_number)
{
    if (fork() == 0) {
        die_at_write(write_number);
        work();
        _exit(0);
    }
    const int status = wait_for_child();
    ck_assert(status == 0 || (WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL));
    return status != 0;
}

static void import_two_rows(void)
{
    ASSERT_OK(import_text(HEAD LIMIT_ROW "\nZeta " WINNER_ROW));
}

START_TEST(kill_at_any_write_keeps_what_was_committed)
{
    ck_assert(save_test_winner(3));
    int write_number = 1;
    for (; killed_during(import_two_rows, write_number); write_number++) {
        ck_assert(has_test_winner(3));
        assert_export(HEAD WINNER_ROW "\n");
    }
    ck_assert_int_gt(write_number, 5);
    assert_export(HEAD LIMIT_ROW "\n" WINNER_ROW "\nZeta " WINNER_ROW "\n");
}
END_TEST

START_TEST(kill_while_creating_leaves_a_usable_file)
{
    int write_number = 1;
    for (; killed_during(import_two_rows, write_number); write_number++) {
        assert_export(HEAD);
    }
    ck_assert_int_gt(write_number, 5);
    ck_assert(save_test_winner(3));
}
END_TEST

static void save_second_binary(void)
{
    save_test_binary("second", 20000);
}

START_TEST(kill_at_any_write_keeps_cached_binaries)
{
    save_test_binary("first", 20000);
    int write_number = 1;
    for (; killed_during(save_second_binary, write_number); write_number++) {
        ck_assert(has_test_binary("first", 20000));
        ck_assert(!has_test_binary("second", 20000));
    }
    ck_assert_int_gt(write_number, 5);
    ck_assert(has_test_binary("second", 20000));
}
END_TEST

void add_sharing_tests(TCase *tests)
{
    tcase_add_test(tests, processes_create_and_share_the_files);
    tcase_add_test(tests, threads_share_one_handle);
    tcase_add_test(tests, kill_at_any_write_keeps_what_was_committed);
    tcase_add_test(tests, kill_while_creating_leaves_a_usable_file);
    tcase_add_test(tests, kill_at_any_write_keeps_cached_binaries);
}
