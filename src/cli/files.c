/* Whole files in and out. */
#include "files.h"

#include "report.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

uint64_t file_size(FILE *file)
{
    struct stat facts;
    const bool is_regular = fstat(fileno(file), &facts) == 0 && S_ISREG(facts.st_mode);
    return is_regular ? (uint64_t)facts.st_size : 0;
}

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

static char *join(const char *start, const char *end)
{
    const size_t bytes = strlen(start) + strlen(end) + 1;
    char *joined = resize_array(NULL, bytes, 1);
    snprintf(joined, bytes, "%s%s", start, end);
    return joined;
}

static mode_t mode_of_new_files(void)
{
    const mode_t mask = umask(0);
    umask(mask);
    return 0666 & ~mask;
}

static FILE *open_temporary(char *pattern, mode_t mode)
{
    const int descriptor = mkstemp(pattern);
    if (descriptor < 0) {
        return NULL;
    }
    /* A file system without permissions refuses this, and is no worse for it. */
    (void)fchmod(descriptor, mode);
    FILE *file = fdopen(descriptor, "wb");
    if (!file) {
        close(descriptor);
        unlink(pattern);
    }
    return file;
}

static void release(replacement *output)
{
    free(output->path);
    free(output->temporary_path);
    *output = (replacement){0};
}

bool replacement_open(const char *path, replacement *output)
{
    struct stat old;
    const bool exists = stat(path, &old) == 0;
    char *target = realpath(path, NULL);
    *output = (replacement){.path = target ? target : join(path, "")};
    if (exists && !S_ISREG(old.st_mode)) {
        output->file = fopen(path, "wb");
    } else {
        output->temporary_path = join(output->path, ".XXXXXX");
        output->file = open_temporary(output->temporary_path,
                                      exists ? old.st_mode & 0777 : mode_of_new_files());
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
              (!temporary || fsync(fileno(output->file)) == 0);
    ok = fclose(output->file) == 0 && ok;
    ok = ok && (!temporary || rename(temporary, output->path) == 0);
    if (!ok) {
        report_error("cannot write %s: %s", output->path, strerror(errno));
        if (temporary) {
            unlink(temporary);
        }
    }
    release(output);
    return ok;
}
