/* The queue of tunefft_queue.h on OpenCL. tests/mpi/ runs it on CUDA and HIP, and with transforms.
 */
#include "support/runner.h"
#include "tunefft_queue.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define OK(call) ck_assert_msg((call) == TUNEFFT_OK, "%s", tunefft_last_error())
#define REFUSED(call, words)                                                                       \
    ck_assert_msg((call) != TUNEFFT_OK && strstr(tunefft_last_error(), words), "%s",               \
                  tunefft_last_error())

static const char source[] =
    "kernel void add(global uint *data, ulong term) { data[get_global_id(0)] += (uint)term; }";

/* The context is gone by the time that the queues are used. */
static void open_queues(tunefft_queue **queues, int count, void **last_handle)
{
    tunefft_context *context = NULL;
    OK(tunefft_context_create(NULL, &context));
    for (int i = 0; i < count; i++) {
        OK(tunefft_queue_create(context, &queues[i], last_handle));
    }
    tunefft_context_destroy(context);
}

START_TEST(a_queue_copies_what_the_one_that_it_follows_has_computed)
{
    tunefft_queue *queues[2];
    tunefft_kernel *kernel = NULL;
    tunefft_place data;
    void *handle = NULL;
    void *pinned = NULL;
    open_queues(queues, 2, &handle);
    OK(tunefft_queue_allocate(queues[0], 16, (uint32_t[]){1, 2, 3, 4}, &data));
    OK(tunefft_queue_pin(queues[0], 12, &pinned));
    OK(tunefft_queue_load(queues[0], source, "add", &kernel));
    OK(tunefft_queue_launch(queues[1], kernel, 3, 1, &data, 1, &(uint64_t){10}, 1));
    OK(tunefft_queue_follow(queues[0], handle, _i));
    data.offset = 4;
    OK(tunefft_queue_copy(queues[0], &data, pinned, 12, 1));
    for (int is_done = 0; !is_done;) {
        OK(tunefft_queue_flush(queues[0], &is_done));
    }
    OK(tunefft_queue_wait(queues[0]));
    const uint32_t *found = pinned;
    ck_assert(found[0] == 12 && found[1] == 13 && found[2] == 4);
    OK(tunefft_queue_destroy(queues[1]));
    OK(tunefft_queue_destroy(queues[0]));
}
END_TEST

START_TEST(a_header_that_has_changed_is_read_again)
{
    char path[512];
    char text[1024];
    ck_assert_ptr_nonnull(getenv("TUNEFFT_HOME"));
    snprintf(path, sizeof path, "%s/value.h", getenv("TUNEFFT_HOME"));
    snprintf(text, sizeof text, "#include \"%s\"\nkernel void set(global int *x) { *x = VALUE; }",
             path);
    tunefft_queue *queue = NULL;
    tunefft_place data;
    open_queues(&queue, 1, NULL);
    OK(tunefft_queue_allocate(queue, sizeof(int), NULL, &data));
    for (int value = 1; value <= 2; value++) {
        FILE *header = fopen(path, "w");
        ck_assert_ptr_nonnull(header);
        fprintf(header, "#define VALUE %d\n", value);
        fclose(header);
        tunefft_kernel *kernel = NULL;
        int found = 0;
        OK(tunefft_queue_load(queue, text, "set", &kernel));
        OK(tunefft_queue_launch(queue, kernel, 1, 1, &data, 1, NULL, 0));
        OK(tunefft_queue_copy(queue, &data, &found, sizeof found, 1));
        OK(tunefft_queue_wait(queue));
        ck_assert_int_eq(found, value);
    }
    OK(tunefft_queue_destroy(queue));
}
END_TEST

START_TEST(wrong_arguments_are_refused)
{
    tunefft_queue *queue = NULL;
    tunefft_queue *foreign = NULL;
    tunefft_kernel *kernel = NULL;
    tunefft_place data;
    void *foreign_handle = NULL;
    uint64_t numbers[32] = {0};
    open_queues(&queue, 1, NULL);
    open_queues(&foreign, 1, &foreign_handle);
    OK(tunefft_queue_allocate(queue, 16, NULL, &data));
    OK(tunefft_queue_load(queue, source, "add", &kernel));
    REFUSED(tunefft_queue_launch(queue, kernel, 0, 1, &data, 1, numbers, 1), "groups must be");
    REFUSED(tunefft_queue_launch(queue, kernel, 1, 1, &data, 1, numbers, 32), "more than 32");
    REFUSED(tunefft_queue_launch(foreign, kernel, 1, 1, &data, 1, numbers, 1), "kernel is not");
    REFUSED(tunefft_queue_measure(foreign, &data, numbers), "another context");
    REFUSED(tunefft_queue_follow(queue, foreign_handle, 0), "another context");
    REFUSED(tunefft_queue_copy(queue, &(tunefft_place){0}, numbers, 1, 1), "base is NULL");
    data.offset = 1;
    REFUSED(tunefft_queue_copy(queue, &data, numbers, 16, 1), "too few for 16");
    REFUSED(tunefft_queue_wait(NULL), "queue is NULL");
    OK(tunefft_queue_destroy(foreign));
    OK(tunefft_queue_destroy(queue));
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_queue_copies_what_the_one_that_it_follows_has_computed, 0, 2);
    tcase_add_test(tests, a_header_that_has_changed_is_read_again);
    tcase_add_test(tests, wrong_arguments_are_refused);
}
