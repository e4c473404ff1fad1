/* Runs the benchmark in a folder of its own, and reads what it wrote. */
#ifndef TF_TESTS_BENCH_RUN_H
#define TF_TESTS_BENCH_RUN_H

#include <stdbool.h>

/* Check's fixture: a temporary folder that is the current one, TMPDIR and TUNEFFT_HOME. */
void enter_test_folder(void);
void leave_test_folder(void);

/* Both take arguments separated by spaces, and leave the files "out" and "err". They give the exit
 * status, or minus the signal. The second has the libraries of faulty_libraries.h. */
int run_program(const char *arguments);
int run_with_faults(const char *arguments);

void write_file(const char *path, const char *text);

/* Valid until the next call. */
const char *file_text(const char *path);

/* How many paths match a pattern of the shell. */
int count_paths(const char *pattern);

typedef enum column {
    PROBLEM,
    BATCH,
    LIBRARY,
    VERSION,
    DEVICE,
    STATUS,
    MEDIAN_US,
    MIN_US,
    MAX_US,
    GFLOPS,
    ERROR,
    PLAN_COLD_MS,
    PLAN_WARM_MS,
    ROUNDS_US,
    RECIPE,
    COLUMN_COUNT
} column;

typedef struct csv_row {
    char fields[COLUMN_COUNT][320];
} csv_row;

/* The row of "rows.csv" for a problem and a library. The test fails unless there is exactly one,
 * and unless every row has all columns. */
csv_row find_row(const char *problem, const char *library);

/* The test fails unless the field is a number. */
double figure(const csv_row *found, column which);

#endif
