/* A string that grows. Start from {0}; a failed allocation is reported once, at the end. */
#ifndef TF_BASE_TEXT_H
#define TF_BASE_TEXT_H

#include "base/status.h"

#include <stdbool.h>

typedef struct tf_text {
    char *data;
    size_t length;
    size_t capacity;
    bool failed;
} tf_text;

/* Appends. Floating-point conversions follow the locale, so a library must not use them. */
void tf_text_add(tf_text *text, const char *format, ...) TF_PRINTF(2);

/* Hands the string to the caller, who frees it, and empties `text`. */
tunefft_status tf_text_finish(tf_text *text, char **string);

/* If `*cursor` starts with `word`, moves past it. */
bool tf_skip(const char **cursor, const char *word);

/* Whether `text` starts with `word`, if capital letters of ASCII count as small ones. */
bool tf_starts_alike(const char *text, const char *word);

/* A string of the first `length` bytes, which the caller frees, or NULL. */
char *tf_copy_start(const char *text, size_t length);

/* If `*cursor` starts with decimal digits whose value fits, reads them and moves past them. */
bool tf_read_number(const char **cursor, uint64_t *value);

/* Copies a driver's text, with a space for each control character and none at either end. */
void tf_copy_name(char *name, size_t size, const char *text);

#endif
