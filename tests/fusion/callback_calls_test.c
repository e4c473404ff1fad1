/* A callback is called exactly once for each element, with its index, and for nothing else. Batches
 * are odd, so that the last work-group or vector is partly empty. */
#include "convolution_case.h"

/* ---- Every algorithm, kind and layout -------------------------------------------------------- */

static const case_row rows[] = {
    /* One pass. */
    {"c2c-f32-60-b7", GAPS | REVERSED, "direct:60 [gpu r12.5 w16 t2 pad]", 0},
    {"c2c-f32-48-b7-inplace", 0, "direct:48 [cpu r8.6 v4 t4 relay-in relay-out]", 0},
    {"c2c-f64-64-b5", PLANAR, "direct:64 [cpu r4.4 v4 t1 spread]", 0},
    {"c2c-f32-4x6x8-b3-inplace", PLANAR | UNSIZED | GPU, NULL, 0},
    {"c2c-f32-1-b5", 0, NULL, 0},
    /* Rader and Bluestein. */
    {"c2c-f32-127-b5", GPU, NULL, 0},
    {"c2c-f32-263-b5", CPU, NULL, 0},
    /* Several passes. */
    {"c2c-f32-4096-b7-inplace", 0, "split:64x64 [gpu r8.8 w64 t8] [gpu r8.8 w64 t8]", 100000},
    {"c2c-f32-29-b5", 0, "bluestein:8x8 [gpu r8 w8 t8] [gpu r8 w8 t8] [gpu r8 w8 t8]", 0},
    {"c2c-f32-4096-b101", 0,
     "split:64x64 [cpu r8.8 v8 t16 relay-out prefetch] [cpu r8.8 v8 t8 chained]", 0},
    {"c2c-f32-64-b3", STAGED, NULL, 0},
    /* Real data, even and odd. */
    {"r2c-f32-120-b7-inplace", GPU, NULL, 0},
    {"c2r-f32-120-b7", GPU, NULL, 0},
    {"r2c-f32-45-b7", CPU | PLANAR, NULL, 0},
    {"c2r-f32-45-b7", CPU | GAPS, NULL, 0},
    {"c2r-f32-64-b7", DOUBTFUL, "direct:64 [gpu r8.4 w8 t2]", 0},
    {"dct2-f32-30-b7", GPU, NULL, 0},
    {"dst1-f32-20-b7-inplace", CPU | FORWARD_ONLY, NULL, 0},

    /* Only in a full run, which also tries each side alone. */
    {"c2c-f32-60-b7", 0, "direct:60 [gpu r12.5 w16 t2 relay-in relay-out]", 0},
    {"c2c-f32-48-b7", COLUMNS, "direct:48 [cpu r8.6 v4 t4]", 0},
    {"c2c-f32-127-b5", 0, "rader:127 [cpu r9.14 v4 t4]", 0},
    {"c2c-f32-127-b5", 0, "rader:127 [gpu r9.14 w16 t2]", 0},
    {"c2c-f64-263-b5-inplace", GPU | GAPS, NULL, 0},
    {"c2c-f32-12x20-b3", CPU | GAPS, NULL, 0},
    {"c2c-f32-250x384", REVERSED, NULL, 0},
    {"c2c-f32-4096-b3-inplace", UNSIZED, "split:64x64 [gpu r8.8 w64 t8] [gpu r8.8 w64 t8]", 0},
    {"c2c-f32-4096-inplace", 0, "split:16x16x16 [gpu r16 w8 t8] [gpu r16 w8 t8] [gpu r16 w8 t8]",
     0},
    {"c2c-f32-4096-b19", DOUBTFUL,
     "split:64x64 [gpu r8.8 w64 t8 pad] [gpu r8.8 w64 t16 pad chained]", 0},
    {"c2c-f64-509-b105", 0,
     "bluestein:32x32 [cpu r8.4 v4 t4] [cpu r8.4 v4 t4 chained] [cpu r8.4 v4 t4 chained]", 0},
    {"c2c-f32-100003", 0, NULL, 0},
    {"c2c-f32-131072-b5-inplace", PLANAR | GPU, NULL, 2200000},
    {"c2c-f64-8x32-b3-inplace", STAGED, NULL, 0},
    {"c2c-f32-64-b3-inplace", STAGED | UNSIZED | PLANAR, NULL, 0},
    {"r2c-f32-64-b3", STAGED, NULL, 0},
    {"c2r-f32-64-b3-inplace", STAGED, NULL, 0},
    {"r2c-f32-1-b5", 0, NULL, 0},
    {"c2r-f32-2-b5", 0, NULL, 0},
    {"r2c-f32-120-b7", CPU, NULL, 0},
    {"c2r-f64-120-b7-inplace", CPU | UNSIZED, NULL, 0},
    {"r2c-f32-45-b7", GPU | REVERSED, NULL, 0},
    {"c2r-f32-45-b7-inplace", GPU, NULL, 0},
    {"r2c-f32-127-b3", GPU, NULL, 0},
    {"c2r-f32-127-b3", GPU, NULL, 0},
    {"c2r-f32-263-b3", CPU, NULL, 0},
    {"r2c-f32-526-b3", CPU, NULL, 0},
    {"c2r-f32-526-b3", GPU, NULL, 0},
    {"r2c-f32-12x10x9", GPU, NULL, 0},
    {"c2r-f32-12x9x10-b3", PLANAR, NULL, 0},
    {"r2c-f32-4000-b99", 0, "split:80x50 [cpu r8.5 v8 t8] [cpu r10.5 v8 t8 chained]", 0},
    {"c2r-f32-3375-b99", DOUBTFUL, "split:75x45 [cpu r9.5 v8 t8] [cpu r15.5 v8 t8 chained]", 0},
    {"r2c-f32-262144-inplace", GPU, NULL, 0},
    {"c2r-f32-262144", GPU, NULL, 0},
    {"r2c-f32-151875", GPU, NULL, 0},
    {"c2r-f32-151875-inplace", GPU, NULL, 0},
    {"r2c-f32-200006", 0, NULL, 0},
    {"c2r-f32-200006", 0, NULL, 0},
    {"c2r-f32-100003", 0, NULL, 0},
    {"dct1-f32-17-b5", GPU | FORWARD_ONLY, NULL, 0},
    {"dct3-f32-127-b5", CPU | GAPS, NULL, 0},
    {"dct4-f32-30-b5-inplace", UNSIZED | FORWARD_ONLY, NULL, 0},
    {"dst4-f64-15-b5", GPU | FORWARD_ONLY, NULL, 0},
    {"dst2-f32-12x9-b3", REVERSED, NULL, 0},
    {"dht-f32-30-b5", FORWARD_ONLY, NULL, 0},
    {"r2hc-f32-30-b5", GPU, NULL, 0},
    {"dct2-f32-131072", GPU, NULL, 0},
};
enum { DEFAULT_ROWS = 18 };

static void assert_counted(transform_case test, bool loads, bool stores, unsigned traits)
{
    const counted sort = traits & UNSIZED ? COUNTED_UNSIZED : COUNTED;
    test.load = loads ? sort : NOT_COUNTED;
    test.store = stores ? sort : NOT_COUNTED;
    if (traits & DOUBTFUL) {
        tunefft_plan *plan = NULL;
        const tunefft_status status = plan_case(shared_context(), &test, &plan);
        if (status == TUNEFFT_ERROR_UNSUPPORTED || status == TUNEFFT_ERROR_ARGUMENT) {
            test.options.recipe = NULL;
        }
        tunefft_plan_destroy(plan);
    }
    assert_both_launches(&test);
}

START_TEST(both_callbacks_see_each_element_once)
{
    assert_counted(case_from_row(&rows[_i]), true, true, rows[_i].traits);
}
END_TEST

START_TEST(one_callback_alone_sees_each_element_once)
{
    const case_row *row = &rows[_i / 2];
    assert_counted(case_from_row(row), _i % 2 == 0, _i % 2 == 1, row->traits);
}
END_TEST

static const convolution_row convolutions[] = {
    {"r2c-f32-100-b7", TUNEFFT_MODE_VALID, {14}, GPU | GAPS | UNSIZED, 0},
    {"c2c-f32-12x10-b3-inplace", TUNEFFT_MODE_SAME, {3, 4}, CPU, 0},
    /* Only in a full run. */
    {"c2c-f32-64-b7-inplace", TUNEFFT_MODE_CIRCULAR, {0}, GPU, 0},
    {"r2c-f32-127-b7", TUNEFFT_MODE_CIRCULAR, {9}, CPU | CORRELATE, 0},
    {"r2c-f64-11x9x7-b2", TUNEFFT_MODE_FULL, {2, 3, 4}, REVERSED, 0},
    {"c2c-f32-100000-b5", TUNEFFT_MODE_SAME, {301}, GPU | PER_ENTRY, 3000000},
    {"r2c-f32-200000", TUNEFFT_MODE_VALID, {300}, GPU, 0},
};
enum { DEFAULT_CONVOLUTIONS = 2 };

START_TEST(callbacks_of_a_convolution_never_see_its_padding)
{
    assert_counted(convolution_from_row(&convolutions[_i]), true, true, convolutions[_i].traits);
}
END_TEST

void add_tests(TCase *tests)
{
    const bool full = is_full_run();
    tcase_add_loop_test(tests, both_callbacks_see_each_element_once, 0,
                        full ? COUNT(rows) : DEFAULT_ROWS);
    tcase_add_loop_test(tests, callbacks_of_a_convolution_never_see_its_padding, 0,
                        full ? COUNT(convolutions) : DEFAULT_CONVOLUTIONS);
    if (full) {
        tcase_add_loop_test(tests, one_callback_alone_sees_each_element_once, 0, 2 * COUNT(rows));
    }
}
