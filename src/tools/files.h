/* Whole files in and out. Failures are reported with the path and the cause. */
#ifndef TF_TOOLS_FILES_H
#define TF_TOOLS_FILES_H

#include "system.h"

/* The file's bytes and a closing zero, to be released with free(), or NULL. Pipes work too. */
char *file_read(const char *path, size_t limit_bytes, size_t *bytes);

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
