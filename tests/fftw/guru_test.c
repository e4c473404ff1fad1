/* Guru problems against FFTW in long double: the corners of the interface, and random ones. */
#include "guru_case.h"
#include "suite.h"

#include <fftw3.h>
#include <stdlib.h>

static const guru_case cases[] = {
    {"a transpose in place", R2R, .loop_rank = 2, .loops = {{5, 7, 1}, {7, 1, 5}}, .reals = 40},
    {"rank 0, real to complex", R2C, .loop_rank = 1, .loops = {{5, 1, 1}}, .reals = 20, .out = {6}},
    {"rank 0, complex to real", C2R, true, true, .loop_rank = 1, .loops = {{5, 1, 2}}, .reals = 30,
     .in = {0, 6}, .out = {12}},
    {"no transforms", C2C, .rank = 1, .dims = {{8, 1, 1}}, .loop_rank = 1, .loops = {{0, 8, 8}},
     .reals = 32, .out = {16}},
    {"one input for the whole batch", C2C, true, .rank = 1, .dims = {{8, 1, 1}}, .loop_rank = 1,
     .loops = {{3, 0, 8}}, .reals = 120, .out = {64}},
    {"all input strides 0", R2C, .rank = 1, .dims = {{4, 0, 1}}, .reals = 16, .out = {8}},
    {"outputs that coincide", C2C, true, .rank = 1, .dims = {{8, 1, 1}}, .loop_rank = 1,
     .loops = {{3, 0, 0}}, .reals = 120, .out = {64}},
    {"strides of 0 on axes of 1", C2C, .is_backward = true, .rank = 3,
     .dims = {{1, 0, 0}, {8, 1, 1}, {1, 0, 0}}, .loop_rank = 1, .loops = {{1, 0, 0}}, .reals = 32,
     .out = {16}},
    {"a halved axis of 1", R2C, .rank = 2, .dims = {{4, 1, 1}, {1, 0, 0}}, .reals = 16, .out = {6}},
    {"split parts that are interleaved and swapped", C2C, .is_split = true, .rank = 1,
     .dims = {{8, 2, 2}}, .reals = 32, .in = {1, 0}, .out = {17, 16}},
    {"split parts side by side, 3 apart", C2C, .is_split = true, .rank = 1, .dims = {{8, 3, 3}},
     .reals = 24, .in = {0, 1}, .out = {0, 1}},
    {"split, with only the real part in place", R2C, .is_split = true, .rank = 1,
     .dims = {{8, 1, 1}}, .reals = 16, .out = {0, 9}},
    {"complex numbers at an odd real", C2C, .rank = 1, .dims = {{8, 1, 1}}, .reals = 36, .in = {1},
     .out = {19}},
    {"one point, which some kinds scale", R2R, .rank = 3, .dims = {{1, 0, 0}, {1, 0, 0}, {1, 0, 0}},
     .kinds = {FFTW_REDFT01, FFTW_RODFT11, FFTW_RODFT01}, .reals = 2, .out = {1}},
    {"ten loops that merge", C2C, true, .rank = 1, .dims = {{8, 1, 1}}, .loop_rank = 10,
     .loops = {{2, 8, 8},
               {2, 4096, 4096},
               {2, 16, 16},
               {2, 32, 32},
               {2, 64, 64},
               {2, 128, 128},
               {2, 256, 256},
               {2, 512, 512},
               {2, 2048, 2048},
               {2, 1024, 1024}},
     .reals = 16384},
    {"nine loops that do not", R2R, .rank = 1, .dims = {{4, 1, 1}}, .loop_rank = 9,
     .loops = {{2, 4, 1024},
               {2, 8, 512},
               {2, 16, 256},
               {2, 32, 128},
               {2, 64, 64},
               {2, 128, 32},
               {2, 256, 16},
               {2, 512, 8},
               {2, 1024, 4}},
     .kinds = {FFTW_REDFT10}, .reals = 4096, .out = {2048}},
    {"nine axes, complex to real", C2R, true, .rank = 9,
     .dims = {{3, 256, 384},
              {2, 128, 192},
              {2, 64, 96},
              {2, 32, 48},
              {2, 16, 24},
              {2, 8, 12},
              {2, 4, 6},
              {2, 2, 3},
              {3, 1, 1}},
     .reals = 2688, .out = {1536}},
    /* The rest cost more kernels, and run only in the full suite. */
    {"nine axes, real to complex", R2C, .rank = 9,
     .dims = {{3, 384, 256},
              {2, 192, 128},
              {2, 96, 64},
              {2, 48, 32},
              {2, 24, 16},
              {2, 12, 8},
              {2, 6, 4},
              {2, 3, 2},
              {3, 1, 1}},
     .loop_rank = 1, .loops = {{2, 1152, 768}}, .reals = 5376, .out = {2304}},
    {"nine axes, backward in place", C2C, .is_backward = true, .rank = 9,
     .dims = {{3, 256, 256},
              {2, 128, 128},
              {2, 64, 64},
              {2, 32, 32},
              {2, 16, 16},
              {2, 8, 8},
              {2, 4, 4},
              {2, 2, 2},
              {2, 1, 1}},
     .reals = 1536},
    {"nine axes of nine kinds", R2R, .rank = 9,
     .dims = {{3, 256, 256},
              {2, 128, 128},
              {2, 64, 64},
              {2, 32, 32},
              {2, 16, 16},
              {2, 8, 8},
              {2, 4, 4},
              {2, 2, 2},
              {2, 1, 1}},
     .kinds = {1, 3, 4, 5, 6, 7, 8, 9, 10}, .reals = 768},
    {"several passes, padded in place", R2C, true, .rank = 2,
     .dims = {{3, 262146, 131073}, {262144, 1, 1}}, .reals = 786438},
};

enum { FULL_ONLY_CASES = 4, RANDOM_CASES = 12, FULL_RANDOM_CASES = 160 };

START_TEST(fixed_problem_agrees)
{
    check_guru_case(&cases[_i]);
}
END_TEST

START_TEST(random_problem_agrees)
{
    const guru_case problem = random_guru_case((uint64_t)_i);
    check_guru_case(&problem);
}
END_TEST

TCase *guru_tests(void)
{
    const bool is_full = getenv("TUNEFFT_TEST_FULL") != NULL;
    const int count = (int)(sizeof cases / sizeof *cases);
    TCase *tests = tcase_create("guru");
    tcase_add_loop_test(tests, fixed_problem_agrees, 0, count - (is_full ? 0 : FULL_ONLY_CASES));
    tcase_add_loop_test(tests, random_problem_agrees, 0,
                        is_full ? FULL_RANDOM_CASES : RANDOM_CASES);
    return tests;
}
