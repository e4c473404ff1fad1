/* Puts a struct at the end of a page that is followed by a forbidden one. */
#define _DEFAULT_SOURCE /* For MAP_ANONYMOUS. */
#include "old_struct.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

void *old_struct(const void *fields, size_t bytes)
{
    const size_t page = (size_t)sysconf(_SC_PAGESIZE);
    char *pages = mmap(NULL, 2 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (bytes > page || pages == MAP_FAILED || mprotect(pages + page, page, PROT_NONE) != 0) {
        abort();
    }
    char *copy = pages + page - bytes;
    memcpy(copy, fields, bytes);
    memcpy(copy, &bytes, sizeof bytes);
    return copy;
}
