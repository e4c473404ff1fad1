/* Plans that were made for other devices give the right numbers on this one. */
#include "base/numbers.h"
#include "profiles.h"
#include "support/runner.h"
#include "support/verify.h"

#include <stdlib.h>

static const struct {
    profile_id profile;
    uint32_t max_work_items; /* In place of the profile's, unless it is 0. */
    const char *problem;
} samples[] = {
    {NVIDIA, 0, "c2c-f32-1000-b37"},
    {NVIDIA, 0, "c2c-f64-257-b5"},
    {NVIDIA, 0, "c2c-f32-100000-b2"},
    {AMD, 0, "c2c-f32-4096-b3"},
    {AMD, 0, "r2c-f64-360-b21"},
    {AMD, 0, "c2c-f32-719-b3-inplace"},
    {RADEON, 0, "c2c-f64-1000-b3"},
    {INTEL, 0, "c2c-f32-143-b50"},
    {INTEL, 0, "c2r-f32-1215-b4"},
    {INTEL, 0, "c2c-f32-16384-b2-inplace"},
    /* The data alone would fill the local memory. */
    {SMALL, 0, "c2c-f32-2048-b3"},
    {SMALL, 0, "c2c-f64-96-b11"},
    {SMALL, 0, "c2c-f32-2039-b2"},
    /* The profiles have the limits of 32 and 256 work-items. Apple's CPU device may allow one. */
    {SMALL, 1, "c2c-f32-64-b5"},
    {SMALL, 1, "c2c-f32-1024-b3"},
};

static tunefft_context *context;

static void open_device(void)
{
    ck_assert_msg(tunefft_context_create(NULL, &context) == TUNEFFT_OK, "%s", tunefft_last_error());
}

static void close_device(void)
{
    tunefft_context_destroy(context);
}

/* A real device can only run the plans of one that is no larger. */
static void shrink_to_device(tf_facts *facts)
{
    tunefft_device_info info = {.struct_size = sizeof info};
    size_t work_items = 0;
    ck_assert_int_eq(tunefft_context_get_device_info(context, &info), TUNEFFT_OK);
    ck_assert_int_eq(clGetDeviceInfo(info.device, CL_DEVICE_MAX_WORK_GROUP_SIZE, sizeof work_items,
                                     &work_items, NULL),
                     CL_SUCCESS);
    facts->local_bytes = (uint32_t)tf_min(facts->local_bytes, info.local_bytes);
    facts->max_work_items = (uint32_t)tf_min(facts->max_work_items, work_items);
}

START_TEST(a_plan_of_a_profile_is_right)
{
    tf_request request = request_for(&profiles[samples[_i].profile], samples[_i].problem);
    if (samples[_i].max_work_items) {
        request.facts.max_work_items = samples[_i].max_work_items;
    }
    shrink_to_device(&request.facts);
    char *recipe = must_plan_validly(&request, samples[_i].problem);

    transform_case test = case_from_text(samples[_i].problem);
    test.options.recipe = recipe;
    test.seed = (uint64_t)_i;
    const verdict result = verify_case(context, &test);
    free(recipe);
    ck_assert_msg(result.ok, "%s", result.message);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_unchecked_fixture(tests, open_device, close_device);
    tcase_add_loop_test(tests, a_plan_of_a_profile_is_right, 0, TF_COUNT(samples));
}
