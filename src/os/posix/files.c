/* The programs' files and folders on POSIX. */
#include "tools/report.h"
#include "tools/system.h"

#include <ftw.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_LINKS = 40 }; /* As on Linux. */
enum { OPEN_FOLDERS = 16 };

/* A write past `ulimit -f` then fails like one to a full disk. */
void streams_prepare(void)
{
    signal(SIGXFSZ, SIG_IGN);
}

bool stream_is_terminal(FILE *file)
{
    return isatty(fileno(file));
}

uint64_t file_size(FILE *file)
{
    struct stat facts;
    const bool is_regular = fstat(fileno(file), &facts) == 0 && S_ISREG(facts.st_mode);
    return is_regular ? (uint64_t)facts.st_size : 0;
}

size_t path_folder_length(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? (size_t)(slash + 1 - path) : 0;
}

/* The descriptors of other processes are in the same file system as ours. */
static bool is_among_descriptors(const char *path)
{
    char folder[PATH_BYTES];
    struct stat own;
    struct stat descriptors;
    snprintf(folder, sizeof folder, "%.*s.", (int)path_folder_length(path), path);
    return stat(folder, &own) == 0 && stat("/dev/fd", &descriptors) == 0 &&
           own.st_dev == descriptors.st_dev;
}

/* Unlike realpath(), this stops at a descriptor, which on Linux looks like a link to its file. */
char *file_follow_links(const char *path)
{
    char *name = join_texts(path, "");
    for (int links = 0; links < MAX_LINKS && !is_among_descriptors(name); links++) {
        char target[PATH_BYTES] = "";
        if (readlink(name, target, sizeof target - 1) < 0) {
            break;
        }
        name[*target == '/' ? 0 : path_folder_length(name)] = '\0';
        char *next = join_texts(name, target);
        free(name);
        name = next;
    }
    return name;
}

bool file_is_descriptor(const char *path)
{
    char *name = file_follow_links(path);
    const bool is_descriptor = is_among_descriptors(name);
    free(name);
    return is_descriptor;
}

/* Opening a file again would give it a position of its own, and a socket cannot be opened. A pipe
 * or a terminal is better opened again, since its descriptor may be set not to block. */
static int descriptor_to_share(const char *path)
{
    char *name = file_follow_links(path);
    const int descriptor = (int)strtol(name + path_folder_length(name), NULL, 10);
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

bool file_empty(FILE *file)
{
    struct stat facts;
    if (fstat(fileno(file), &facts) == 0 && !S_ISREG(facts.st_mode)) {
        return true;
    }
    rewind(file);
    return ftruncate(fileno(file), 0) == 0;
}

bool file_is_replaceable(const char *path)
{
    struct stat old;
    return (lstat(path, &old) != 0 || S_ISREG(old.st_mode)) && !is_among_descriptors(path);
}

static mode_t mode_of_new_files(void)
{
    const mode_t mask = umask(0);
    umask(mask);
    return 0666 & ~mask;
}

FILE *file_create_unique(char *pattern, const char *model)
{
    struct stat old;
    const mode_t mode = lstat(model, &old) == 0 ? old.st_mode & 0777 : mode_of_new_files();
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

bool file_sync(FILE *file)
{
    return fsync(fileno(file)) == 0;
}

bool file_rename(const char *from, const char *to)
{
    return rename(from, to) == 0;
}

const char *folder_for_temporaries(void)
{
    const char *folder = tf_environment("TMPDIR");
    return folder ? folder : "/tmp";
}

bool folder_create_unique(char *pattern)
{
    return mkdtemp(pattern) != NULL;
}

/* nftw() passes nothing of its caller's on. */
static _Thread_local void (*visitor)(const char *path, bool is_folder);

static int visit_entry(const char *path, const struct stat *facts, int type, struct FTW *place)
{
    (void)facts;
    (void)place;
    visitor(path, type == FTW_DP || type == FTW_DNR);
    return 0;
}

void folder_walk(const char *path, void (*visit)(const char *path, bool is_folder))
{
    visitor = visit;
    nftw(path, visit_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
}

bool folder_remove(const char *path)
{
    return rmdir(path) == 0;
}
