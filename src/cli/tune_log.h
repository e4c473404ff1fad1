/* What `tunefft tune` tells: progress on standard error, the trace file, and the closing table. */
#ifndef TF_CLI_TUNE_LOG_H
#define TF_CLI_TUNE_LOG_H

#include "base/compiler.h"
#include "searcher.h"

#include <stdio.h>

typedef enum tuning_end {
    TUNING_INTERRUPTED,
    TUNING_FAILED,
    TUNING_NOT_STORED,
    TUNING_BUDGET_SPENT,
    TUNING_COMPLETE
} tuning_end;

/* What has become of one problem, over all the processes that searched it. */
typedef struct tuning {
    suite_entry entry; /* With its batch. */
    double start_seconds;
    double before_us; /* These two are 0 while unknown. */
    double after_us;
    uint32_t tried;
    uint32_t rejected;
    recipe_text winner;
    tuning_end end;
} tuning;

typedef struct tune_log {
    FILE *trace; /* NULL if none was asked for. */
    const char *trace_path;
    tuning *tunings; /* Those that have begun. */
    size_t count;
    size_t expected_count;
    double progress_seconds; /* When progress was last shown. */
    bool line_is_open;       /* A terminal shows a line that the next one overwrites. */
} tune_log;

/* `trace_path` may be NULL. Reports a failure, which leaves nothing to close. */
bool tune_log_open(tune_log *log, size_t problem_count, const char *trace_path);

/* Starts the next problem, to which the following calls refer. */
tuning *tune_log_begin(tune_log *log, suite_entry entry);

/* Counts and shows a candidate that has an outcome. */
void tune_log_trial(tune_log *log, const tunefft_trial *trial);

/* Shows a line about the problem. */
void tune_log_note(tune_log *log, const char *format, ...) TF_PRINTF(2);

void tune_log_end(tune_log *log);

/* Prints the table. False, and reported, if the trace could not be written. */
bool tune_log_close(tune_log *log);

#endif
