/* Whole files in and out. Failures are reported with the path and the cause. */
#ifndef TF_CLI_FILES_H
#define TF_CLI_FILES_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

/* The bytes of a regular file, or 0 for one that does not tell, such as a pipe. */
uint64_t file_size(FILE *file);

/* The file's bytes and a closing zero, to be released with free(), or NULL. Pipes work too. */
char *file_read(const char *path, size_t limit_bytes, size_t *bytes);

/* A file that takes the place of another in one step, so that readers see the old or the new one
 * and a failure leaves the old one. A link is followed, and a pipe or device is written as it is.
 */
typedef struct replacement {
    FILE *file; /* Write here. Errors are checked by replacement_commit(). */
    char *path;
    char *temporary_path;
} replacement;

/* After success, the caller ends with replacement_commit(). */
bool replacement_open(const char *path, replacement *output);
bool replacement_commit(replacement *output);

#endif
