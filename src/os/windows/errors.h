/* The programs report errno, so failures of Windows's own functions are put there. */
#ifndef TF_OS_WINDOWS_ERRORS_H
#define TF_OS_WINDOWS_ERRORS_H

#include <errno.h>
#include <stdbool.h>
#include <windows.h>

/* Passes on whether the latest call succeeded. */
static inline bool note_outcome(BOOL has_succeeded)
{
    if (has_succeeded) {
        return true;
    }
    switch (GetLastError()) {
    case ERROR_FILE_NOT_FOUND:
    case ERROR_PATH_NOT_FOUND:
        errno = ENOENT;
        break;
    case ERROR_ACCESS_DENIED:
    case ERROR_SHARING_VIOLATION:
        errno = EACCES;
        break;
    case ERROR_FILE_EXISTS:
    case ERROR_ALREADY_EXISTS:
        errno = EEXIST;
        break;
    case ERROR_NOT_ENOUGH_MEMORY:
    case ERROR_COMMITMENT_LIMIT:
        errno = ENOMEM;
        break;
    case ERROR_DISK_FULL:
        errno = ENOSPC;
        break;
    default:
        errno = EINVAL;
    }
    return false;
}

#endif
