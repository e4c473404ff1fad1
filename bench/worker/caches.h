/* Temporary folders that stand in for the kernel caches of tunefft and of the drivers, one for each
 * library. A cold plan finds its folder empty, and the user's own caches are left alone. */
#ifndef TF_BENCH_CACHES_H
#define TF_BENCH_CACHES_H

#include "system.h"

#include <stdbool.h>

/* Makes the folder that holds all others, among the temporary files. Reports a failure. */
bool caches_create(char root[PATH_BYTES]);
void caches_remove(const char *root);

/* Points this process's caches at the library's folder. Drivers read the variables once, so it
 * must come before any of them is loaded. */
bool caches_redirect(const char *root, const char *library);

void caches_empty(const char *root, const char *library);

#endif
