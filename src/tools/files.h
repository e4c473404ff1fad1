/* Whole files in and out. Failures are reported with the path and the cause. */
#ifndef TF_TOOLS_FILES_H
#define TF_TOOLS_FILES_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

/* The bytes of a regular file, or 0 for one that does not tell, such as a pipe. */
uint64_t file_size(FILE *file);

/* The file's bytes and a closing zero, to be released with free(), or NULL. Pipes work too. */
char *file_read(const char *path, size_t limit_bytes, size_t *bytes);

/* Whether the path leads to an open descriptor, as /dev/stdout does. The file behind it belongs to
 * whoever opened it, and is never emptied or replaced. */
bool file_is_descriptor(const char *path);

/* As fopen() with the mode "w" or "a", except that writing to a descriptor goes on from where that
 * stands, or appends if it does. A failure sets errno, and is not reported. */
FILE *file_open_output(const char *path, const char *mode);

/* A file that takes the place of another in one step, so that readers see the old or the new one
 * and a failure leaves the old one. A link is followed. A pipe, a device or a descriptor is written
 * as it is. One replacement may be open at a time. */
typedef struct replacement {
    FILE *file; /* Write here. Errors are checked by replacement_commit(). */
    char *path;
    char *temporary_path;
} replacement;

/* From now on, a signal that ends the program leaves no temporary file. See signals_catch(). */
void replacement_guard(void);

/* After success, the caller ends with replacement_commit(). */
bool replacement_open(const char *path, replacement *output);
bool replacement_commit(replacement *output);

#endif
