/* Writing and reading the library's own text forms. */
#include "base/text.h"

#include "base/numbers.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool reserve(tf_text *text, size_t extra_bytes)
{
    if (text->length + extra_bytes < text->capacity) {
        return true;
    }
    const size_t capacity = 2 * (text->length + extra_bytes) + 64;
    char *data = realloc(text->data, capacity);
    if (data) {
        text->data = data;
        text->capacity = capacity;
    }
    return data != NULL;
}

/* It mostly fits at the first try. Printing into too little room is slow. */
void tf_text_add(tf_text *text, const char *format, ...)
{
    for (size_t room = 0; !text->failed;) {
        text->failed = !reserve(text, room);
        va_list arguments;
        va_start(arguments, format);
        const int length = text->failed
                               ? 0
                               : vsnprintf(text->data + text->length, text->capacity - text->length,
                                           format, arguments);
        va_end(arguments);
        room = (size_t)length;
        text->failed = text->failed || length < 0;
        if (!text->failed && text->length + room < text->capacity) {
            text->length += room;
            return;
        }
    }
}

tunefft_status tf_text_finish(tf_text *text, char **string)
{
    tf_text_add(text, "%s", "");
    const tf_text finished = *text;
    *text = (tf_text){0};
    if (finished.failed) {
        free(finished.data);
        *string = NULL;
        return TF_OUT_OF_MEMORY();
    }
    *string = finished.data;
    return TUNEFFT_OK;
}

bool tf_skip(const char **cursor, const char *word)
{
    const size_t length = strlen(word);
    if (strncmp(*cursor, word, length) != 0) {
        return false;
    }
    *cursor += length;
    return true;
}

static int to_small(char letter)
{
    return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter;
}

bool tf_starts_alike(const char *text, const char *word)
{
    for (; *word && to_small(*text) == to_small(*word); word++) {
        text++;
    }
    return !*word;
}

char *tf_copy_start(const char *text, size_t length)
{
    char *copy = malloc(length + 1);
    if (copy) {
        memcpy(copy, text, length);
        copy[length] = '\0';
    }
    return copy;
}

bool tf_read_number(const char **cursor, uint64_t *value)
{
    const char *end = *cursor;
    uint64_t number = 0;
    for (; *end >= '0' && *end <= '9'; end++) {
        number = tf_add(tf_multiply(number, 10), (uint64_t)(*end - '0'));
    }
    if (end == *cursor || number == TF_TOO_LARGE) {
        return false;
    }
    *cursor = end;
    *value = number;
    return true;
}

void tf_copy_name(char *name, size_t size, const char *text)
{
    size_t length = 0;
    for (; *text && length < size - 1; text++) {
        const bool is_blank = (unsigned char)*text <= ' ' || *text == 0x7f;
        if (!is_blank) {
            name[length++] = *text;
        } else if (length > 0) {
            name[length++] = ' ';
        }
    }
    while (length > 0 && name[length - 1] == ' ') {
        length--;
    }
    name[length] = '\0';
}
