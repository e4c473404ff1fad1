/* Whole files in and out. */
#include "files.h"

#include "report.h"
#include "signals.h"

#include <errno.h>
#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_LINKS = 40 }; /* As on Linux. */

/* For the signal handler. */
static const char *_Atomic unfinished_path;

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

static size_t folder_length(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? (size_t)(slash + 1 - path) : 0;
}

/* The descriptors of other processes are in the same file system as ours. */
static bool is_among_descriptors(const char *path)
{
    char folder[PATH_MAX];
    struct stat own;
    struct stat descriptors;
    snprintf(folder, sizeof folder, "%.*s.", (int)folder_length(path), path);
    return stat(folder, &own) == 0 && stat("/dev/fd", &descriptors) == 0 &&
           own.st_dev == descriptors.st_dev;
}

/* The name at which the path's links end, which need not exist. Release it with free(). Unlike
 * realpath(), this stops at a descriptor, which on Linux looks like a link to its file. */
static char *follow_links(const char *path)
{
    char *name = join(path, "");
    for (int links = 0; links < MAX_LINKS && !is_among_descriptors(name); links++) {
        char target[PATH_MAX] = "";
        if (readlink(name, target, sizeof target - 1) < 0) {
            break;
        }
        name[*target == '/' ? 0 : folder_length(name)] = '\0';
        char *next = join(name, target);
        free(name);
        name = next;
    }
    return name;
}

bool file_is_descriptor(const char *path)
{
    char *name = follow_links(path);
    const bool is_descriptor = is_among_descriptors(name);
    free(name);
    return is_descriptor;
}

/* Opening a file again would give it a position of its own, and a socket cannot be opened. A pipe
 * or a terminal is better opened again, since its descriptor may be set not to block. */
static int descriptor_to_share(const char *path)
{
    char *name = follow_links(path);
    const int descriptor = (int)strtol(name + folder_length(name), NULL, 10);
    free(name);
    struct stat named;
    struct stat own;
    const bool is_own = stat(path, &named) == 0 && fstat(descriptor, &own) == 0 &&
                        named.st_dev == own.st_dev && named.st_ino == own.st_ino;
    return is_own && (S_ISREG(own.st_mode) || S_ISSOCK(own.st_mode)) ? descriptor : -1;
}

static FILE *open_stream(int descriptor)
{
    FILE *file = descriptor < 0 ? NULL : fdopen(descriptor, "wb");
    if (descriptor >= 0 && !file) {
        close(descriptor);
    }
    return file;
}

FILE *file_open_output(const char *path, const char *mode)
{
    if (!file_is_descriptor(path)) {
        return fopen(path, mode);
    }
    const int descriptor = descriptor_to_share(path);
    return descriptor < 0 ? fopen(path, "a") : open_stream(dup(descriptor));
}

static void remove_unfinished(int number)
{
    const char *path = unfinished_path;
    if (path) {
        unlink(path);
    }
    signals_obey(number);
}

void replacement_guard(void)
{
    signals_catch(remove_unfinished);
    /* A write past `ulimit -f` then fails like one to a full disk. */
    signal(SIGXFSZ, SIG_IGN);
}

static mode_t mode_of_new_files(void)
{
    const mode_t mask = umask(0);
    umask(mask);
    return 0666 & ~mask;
}

static FILE *open_temporary(char *pattern, mode_t mode)
{
    unfinished_path = pattern;
    const int descriptor = mkstemp(pattern);
    if (descriptor < 0) {
        return NULL;
    }
    /* A file system without permissions refuses this, and is no worse for it. */
    (void)fchmod(descriptor, mode);
    FILE *file = open_stream(descriptor);
    if (!file) {
        unlink(pattern);
    }
    return file;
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
    struct stat old;
    *output = (replacement){.path = follow_links(path)};
    const bool exists = lstat(output->path, &old) == 0;
    if ((exists && !S_ISREG(old.st_mode)) || is_among_descriptors(output->path)) {
        output->file = file_open_output(path, "w");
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
