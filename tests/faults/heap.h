/* Counts the allocations of the static library, of the tests and of SQLite, and fails them where
 * fault.h says. The linker's --wrap leaves those of the driver alone. */
#ifndef TESTS_FAULTS_HEAP_H
#define TESTS_FAULTS_HEAP_H

#include <stddef.h>

typedef struct heap_use {
    size_t bytes;
    long blocks;
} heap_use;

heap_use heap_in_use(void);

#endif
