/* What the FFTW interface does differently on Windows. It takes the place of behaviour_test.c. */
#include "suite.h"

#include <fftw3.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

START_TEST(strings_and_memory_cross_the_dll)
{
    ck_assert_str_eq(fftwf_version, "fftw-3.3.10-tunefft");
    fftw_complex *memory = fftw_alloc_complex(3);
    ck_assert(memory && (uintptr_t)memory % 128 == 0);
    fftw_free(memory);
}
END_TEST

/* In such a stream each line end is two bytes. */
START_TEST(wisdom_is_read_to_its_end_from_a_stream_of_text)
{
    char path[4096];
    snprintf(path, sizeof path, "%s/wisdom", getenv("TUNEFFT_HOME"));
    FILE *file = fopen(path, "w+t");
    ck_assert_ptr_nonnull(file);
    fftw_export_wisdom_to_file(file);
    fputs("more\n", file);
    rewind(file);
    ck_assert(fftw_import_wisdom_from_file(file));
    char word[16] = "";
    ck_assert_int_eq(fscanf(file, "%15s", word), 1);
    ck_assert_str_eq(word, "more");
    fclose(file);
    ck_assert(fftw_import_wisdom_from_filename(path));
}
END_TEST

TCase *behaviour_tests(void)
{
    TCase *tests = tcase_create("behaviour");
    tcase_add_test(tests, strings_and_memory_cross_the_dll);
    tcase_add_test(tests, wisdom_is_read_to_its_end_from_a_stream_of_text);
    return tests;
}
