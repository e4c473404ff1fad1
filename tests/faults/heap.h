/* Counts the allocations of the static library, of the tests and of SQLite, and fails them where
 * fault.h says. The linker's --wrap leaves those of the driver alone. */
#ifndef TESTS_FAULTS_HEAP_H
#define TESTS_FAULTS_HEAP_H

/* All that is in use on the heap and in the driver, as a line of text to compare. */
typedef struct holdings {
    char text[256];
} holdings;

holdings holdings_now(void);

#endif
