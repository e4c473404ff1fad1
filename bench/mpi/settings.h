/* The command line of tunefft-mpi-bench. */
#ifndef TF_BENCH_MPI_SETTINGS_H
#define TF_BENCH_MPI_SETTINGS_H

#include "report.h"
#include "tunefft_mpi.h"

enum { MAX_ROUNDS = 1000 };

typedef struct settings {
    char **arguments; /* All but the program's name. */
    char **problems;
    int problem_count;
    tunefft_mpi_plan_options plan;
    const char *device;
    const char *csv;
    uint64_t rounds;
    double fftw_limit_seconds;
    bool append;
    bool inverse;
    bool without_fftw;
    bool help;
} settings;

/* Reports what is wrong. It can be called once in a process. */
exit_status settings_parse(int argc, char **argv, settings *options);

void settings_print_help(void);

/* The problem of a text that settings_parse() has accepted: in one direction, and unscaled. */
tunefft_problem settings_problem(const settings *options, const char *text);

#endif
