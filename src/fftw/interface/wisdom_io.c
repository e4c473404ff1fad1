/* Moves the text of wisdom to and from strings, files and callbacks. */
#include "base/os.h"
#include "precision.h"
#include "wisdom.h"
#include "wisdom_reader.h"

#include <stdlib.h>
#include <string.h>

static char *read_path(const char *path)
{
    FILE *file = path ? fopen(path, "rb") : NULL;
    if (!file) {
        return NULL;
    }
    char *text = tfw_read_wisdom_file(file);
    fclose(file);
    return text;
}

static int import_and_free(char *text)
{
    const int succeeded = API(import_wisdom_from_string)(text);
    free(text);
    return succeeded;
}

int API(import_wisdom_from_string)(const char *text)
{
    return text && tfw_wisdom_import(PRECISION, text);
}

int API(import_wisdom)(fftw_read_char_func read_char, void *data)
{
    return import_and_free(tfw_read_wisdom(read_char, data));
}

int API(import_wisdom_from_file)(FILE *file)
{
    return file && import_and_free(tfw_read_wisdom_file(file));
}

int API(import_wisdom_from_filename)(const char *path)
{
    return import_and_free(read_path(path));
}

int API(import_system_wisdom)(void)
{
    return API(import_wisdom_from_filename)(SYSTEM_WISDOM);
}

char *API(export_wisdom_to_string)(void)
{
    return tfw_wisdom_export(PRECISION, NULL);
}

void API(export_wisdom)(fftw_write_char_func write_char, void *data)
{
    char *text = API(export_wisdom_to_string)();
    for (const char *next = text; next && *next; next++) {
        write_char(*next, data);
    }
    free(text);
}

void API(export_wisdom_to_file)(FILE *file)
{
    char *text = API(export_wisdom_to_string)();
    if (text) {
        fputs(text, file);
    }
    free(text);
}

int API(export_wisdom_to_filename)(const char *path)
{
    /* Reading a pipe or a terminal would block. */
    char *old = path && tf_look_at_file(path).is_regular ? read_path(path) : NULL;
    char *text = tfw_wisdom_export(PRECISION, old);
    /* The old text lacks the last line end. */
    bool succeeded = text && old && strncmp(text, old, strlen(text) - 1) == 0;
    FILE *file = path && text && !succeeded ? fopen(path, "wb") : NULL;
    if (file) {
        succeeded = fputs(text, file) != EOF;
        succeeded &= fclose(file) == 0;
    }
    free(text);
    free(old);
    return succeeded;
}

void API(forget_wisdom)(void)
{
    tfw_wisdom_forget(PRECISION);
}
