/* Child processes: their messages, their shared memory, and each way in which they end. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "child.h"
#include "support/runner.h"

enum { PATIENCE_SECONDS = 120, EXIT_STATUS = 7, SHARED_BYTES = 100 << 20 };

static void echo(system_handle channel)
{
    while (channel_send_text(channel, channel_receive_text(channel))) {
    }
}

static void add_one(system_handle channel)
{
    shared_memory memory;
    char *bytes =
        channel_receive(channel, &memory, sizeof memory) ? shared_memory_map(&memory) : NULL;
    if (bytes) {
        bytes[memory.bytes - 1] = (char)(bytes[0] + 1);
    }
}

static void exit_at_once(system_handle channel)
{
    (void)channel;
    exit(EXIT_STATUS);
}

static void abort_at_once(system_handle channel)
{
    (void)channel;
    abort();
}

static void trap_at_once(system_handle channel)
{
    (void)channel;
    __builtin_trap();
}

static void stall(system_handle channel)
{
    channel_send(channel, "", 1);
    tf_sleep(PATIENCE_SECONDS);
}

static const child_role echoes = {"echoes", echo};
static const child_role adds = {"adds", add_one};
static const child_role exits = {"exits", exit_at_once};
static const child_role aborts = {"aborts", abort_at_once};
static const child_role traps = {"traps", trap_at_once};
static const child_role stalls = {"stalls", stall};

static child must_start(const child_role *role)
{
    child process;
    ck_assert(child_start(&process, role, NULL));
    return process;
}

static void await(const child *process)
{
    const double deadline = tf_seconds() + PATIENCE_SECONDS;
    for (bool is_ready = false; !is_ready; child_await(&process, &is_ready, 1, deadline)) {
        ck_assert(tf_seconds() < deadline);
    }
}

static child_end await_end(child *process)
{
    char byte = 0;
    await(process);
    ck_assert(!channel_receive(process->channel, &byte, 1));
    return child_stop(process);
}

START_TEST(only_the_child_that_answers_is_ready)
{
    static const char text[] = "\xC5\xBC \"\xE6\x97\xA5\" \\";
    child asked = must_start(&echoes);
    child idle = must_start(&echoes);
    ck_assert(channel_send_text(asked.channel, text) && channel_send_text(asked.channel, NULL));
    await(&asked);
    bool is_ready[3];
    child_await((const child *[]){&idle, NULL, &asked}, is_ready, 3, INFINITY);
    ck_assert(!is_ready[0] && !is_ready[1] && is_ready[2]);
    char *answer = (char *)channel_receive_text(asked.channel);
    ck_assert_str_eq(answer, text);
    free(answer);
    ck_assert_ptr_null(channel_receive_text(asked.channel));
    ck_assert_str_eq(child_stop(&asked).crash, "Killed");
    child_stop(&idle);
}
END_TEST

START_TEST(memory_is_shared_both_ways)
{
    shared_memory memory;
    ck_assert(shared_memory_create(&memory, SHARED_BYTES));
    char *bytes = shared_memory_map(&memory);
    ck_assert_ptr_nonnull(bytes);
    bytes[0] = 41;
    child process = must_start(&adds);
    ck_assert(channel_send(process.channel, &memory, sizeof memory));
    await_end(&process);
    ck_assert_int_eq(bytes[SHARED_BYTES - 1], 42);
    shared_memory_release(&memory, bytes);
}
END_TEST

START_TEST(an_exit_is_no_crash)
{
    child process = must_start(&exits);
    const child_end end = await_end(&process);
    ck_assert_str_eq(end.crash, "");
    ck_assert_int_eq(end.status, EXIT_STATUS);
}
END_TEST

START_TEST(a_crash_has_its_cause)
{
    child process = must_start(_i ? &aborts : &traps);
    const child_end end = await_end(&process);
    ck_assert_str_ne(end.crash, "");
    ck_assert_str_ne(end.crash, "Killed");
}
END_TEST

START_TEST(half_a_message_is_given_up)
{
    char message[2];
    child process = must_start(&stalls);
    await(&process);
    ck_assert(!channel_receive(process.channel, message, sizeof message));
    ck_assert_str_eq(child_stop(&process).crash, "Killed");
}
END_TEST

int main(int argc, char **argv)
{
    child_serve(argc, argv,
                (const child_role *[]){&echoes, &adds, &exits, &aborts, &traps, &stalls, NULL});
    TCase *tests = tcase_create("all");
    tcase_add_test(tests, only_the_child_that_answers_is_ready);
    tcase_add_test(tests, memory_is_shared_both_ways);
    tcase_add_test(tests, an_exit_is_no_crash);
    tcase_add_loop_test(tests, a_crash_has_its_cause, 0, 2);
    tcase_add_test(tests, half_a_message_is_given_up);
    Suite *suite = suite_create("children");
    suite_add_tcase(suite, tests);
    return run_suite(suite, CK_NOFORK);
}
