/* What a CSV file's columns lack, as lines of "KEY: VALUE". Errors stay in the stream. */
#ifndef TF_BENCH_RUN_RECORD_H
#define TF_BENCH_RUN_RECORD_H

#include "tunefft.h"

#include <stdio.h>

void record_write_line(FILE *file, const char *key, const char *value);

/* The date and the command, without its --csv. `arguments` ends with NULL. */
void record_write_command(FILE *file, const char *program, char *const *arguments);

void record_write_device(FILE *file, const tunefft_device_info *device);

#endif
