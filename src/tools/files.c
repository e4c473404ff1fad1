/* Whole files in and out. */
#include "files.h"

#include "report.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

/* For the signal handler. */
static const char *_Atomic unfinished_path;

/* Reads to the end, after which a byte is left free, or to the first byte past the limit. */
static char *read_bytes(FILE *file, size_t limit_bytes, size_t *bytes)
{
    char *text = NULL;
    size_t room = 0;
    for (*bytes = 0; *bytes == room && room <= limit_bytes;) {
        room = 2 * room + BUFSIZ < limit_bytes ? 2 * room + BUFSIZ : limit_bytes + 1;
        text = resize_array(text, room, 1);
        *bytes += fread(text + *bytes, 1, room - *bytes, file);
    }
    return text;
}

char *file_read(const char *path, size_t limit_bytes, size_t *bytes)
{
    FILE *file = fopen(path, "rb");
    if (!file) {
        report_error("cannot read %s: %s", path, strerror(errno));
        return NULL;
    }
    char *text = file_size(file) <= limit_bytes ? read_bytes(file, limit_bytes, bytes) : NULL;
    bool ok = true;
    if (ferror(file)) {
        ok = FAIL("cannot read %s: %s", path, strerror(errno));
    } else if (!text || *bytes > limit_bytes) {
        ok = FAIL("%s is longer than the limit of %zu bytes", path, limit_bytes);
    }
    fclose(file);
    if (!ok) {
        free(text);
        return NULL;
    }
    text[*bytes] = '\0';
    return text;
}

static void remove_unfinished(int number)
{
    const char *path = unfinished_path;
    if (path) {
        tf_remove_file(path);
    }
    signals_obey(number);
}

void replacement_guard(void)
{
    signals_catch(remove_unfinished);
}

static void release(replacement *output)
{
    unfinished_path = NULL;
    free(output->path);
    free(output->temporary_path);
    *output = (replacement){0};
}

bool replacement_open(const char *path, replacement *output)
{
    *output = (replacement){.path = file_follow_links(path)};
    if (file_is_replaceable(output->path)) {
        output->temporary_path = join_texts(output->path, ".XXXXXX");
        unfinished_path = output->temporary_path;
        output->file = file_create_unique(output->temporary_path, output->path);
    } else {
        output->file = file_open_output(path, "w");
    }
    if (!output->file) {
        report_error("cannot write %s: %s", path, strerror(errno));
        release(output);
        return false;
    }
    return true;
}

bool replacement_commit(replacement *output)
{
    const char *temporary = output->temporary_path;
    bool ok = fflush(output->file) == 0 && !ferror(output->file) &&
              (!temporary || file_sync(output->file));
    ok = fclose(output->file) == 0 && ok;
    ok = ok && (!temporary || file_rename(temporary, output->path));
    if (!ok) {
        report_error("cannot write %s: %s", output->path, strerror(errno));
        if (temporary) {
            tf_remove_file(temporary);
        }
    }
    release(output);
    return ok;
}
