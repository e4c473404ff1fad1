/* What the suites of this folder share: one context, and assertions. */
#ifndef TESTS_TRANSFORMS_HARNESS_H
#define TESTS_TRANSFORMS_HARNESS_H

#include <string.h>

#include "support/runner.h"
#include "support/verify.h"
#include "support/workload.h"

#define ASSERT_OK(call) ck_assert_msg((call) == TUNEFFT_OK, "%s: %s", #call, tunefft_last_error())
#define ASSERT_CL(call) ck_assert_int_eq((call), CL_SUCCESS)

/* The call must fail with that status, and its message must name `argument`. */
#define ASSERT_REFUSED(call, status, argument)                                                     \
    do {                                                                                           \
        const tunefft_status refusal = (call);                                                     \
        ck_assert_msg(refusal != TUNEFFT_OK, "a bad '%s' was accepted", argument);                 \
        ck_assert_msg(refusal == (status) && strstr(tunefft_last_error(), argument) != NULL,       \
                      "wanted status %d naming '%s', got %d: %s", status, argument, refusal,       \
                      tunefft_last_error());                                                       \
    } while (0)

/* Whether TUNEFFT_TEST_FULL asks for the larger tables. */
bool is_full_run(void);

/* On the device that the library picks, made at first use. */
tunefft_context *shared_context(void);
cl_context shared_opencl_context(void);
cl_command_queue shared_queue(void);
tunefft_device_info shared_device(void);

/* Whether that device is a CPU, and not one that imitates a GPU. */
bool is_planned_as_cpu(void);

/* Out of order if that is asked for and the device can do it. */
cl_command_queue create_queue(cl_context context, bool out_of_order);

/* Cases for tests that are not about the transform itself. All use the same two, whose kernels the
 * driver then has in its cache. The second is too long for any chip, and so needs scratch. */
transform_case short_case(void);
transform_case scratch_case(void);

/* For tests with thousands of transforms. Its recipe makes it need scratch. */
transform_case tiny_scratch_case(void);

/* A table of shapes is run in several variants of family, precision and placement: all eight in a
 * full run, else one of each family, with the rest changing from row to row. `index` counts
 * through the variants of one row after another, and a row is like "8x8-b3". */
int variant_count(void);
transform_case variant_of(tunefft_kind kind, const char *const *rows, int index);

/* These end the test if they fail. */
void assert_passed(verdict result);
void assert_case(const transform_case *test);
void assert_right_at_any_offset(transform_case test); /* And with half of its batch. */
tunefft_plan *must_plan(tunefft_context *context, const transform_case *test);
tunefft_plan_info must_get_info(const tunefft_plan *plan, tunefft_direction direction);
cl_mem must_create_buffer(uint64_t bytes, const void *contents);
void must_create_workload(workload *work, cl_command_queue queue, const transform_case *test);

/* Where TUNEFFT_TEST_SMALL_DEVICE does not excuse their lack, the test fails. */
void skip_without_general_kernels(void);

/* These judge a workload and release it. */
void assert_transformed(workload *work, cl_command_queue queue);
void assert_untouched(workload *work, cl_command_queue queue);

#endif
