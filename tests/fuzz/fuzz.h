/* What the fuzz targets share. Each defines libFuzzer's entry point. */
#ifndef TESTS_FUZZ_FUZZ_H
#define TESTS_FUZZ_FUZZ_H

#include "tunefft.h"

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t count);

/* Ends the process as a crash, so that libFuzzer keeps the input. The message goes to standard
 * output, since standard error is closed against the noise of refusals. */
#define REQUIRE(condition)                                                                         \
    do {                                                                                           \
        if (!(condition)) {                                                                        \
            printf("%s:%d: %s does not hold. The latest message: %s\n", __FILE__, __LINE__,        \
                   #condition, tunefft_last_error());                                              \
            fflush(stdout);                                                                        \
            abort();                                                                               \
        }                                                                                          \
    } while (0)

/* The input up to its first zero byte. The caller frees it. */
static inline char *text_of(const uint8_t *bytes, size_t count)
{
    char *text = strndup((const char *)bytes, count);
    REQUIRE(text);
    return text;
}

/* Ends the text after its first line, and returns the rest. */
static inline char *cut_first_line(char *text)
{
    char *end = text + strcspn(text, "\n");
    char *rest = *end ? end + 1 : end;
    *end = '\0';
    return rest;
}

#endif
