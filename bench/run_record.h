/* What the CSV file's columns lack, as lines of "KEY: VALUE": the machine, the command, recipes. */
#ifndef TF_BENCH_RUN_RECORD_H
#define TF_BENCH_RUN_RECORD_H

#include "row.h"

#include <stdio.h>

/* Both leave errors in the stream. */
void record_write_header(FILE *file, const settings *options, const machine *host);

/* A line "PROBLEM LIBRARY: NOTE" for each transform that is `ok` and has a note. */
void record_write_notes(FILE *file, const settings *options, const result *outcome);

#endif
