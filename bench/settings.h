/* The command line. */
#ifndef TF_BENCH_SETTINGS_H
#define TF_BENCH_SETTINGS_H

#include "common/machine.h"
#include "suite.h"

enum { MAX_LIBRARIES = 16, MAX_ROUNDS = 99 };

struct adapter;

typedef struct settings {
    char *const *arguments; /* After the program's name. They end with NULL. */
    bool help;
    suite problems;
    const struct adapter *libraries[MAX_LIBRARIES];
    size_t library_count;
    bool libraries_named;
    const char *csv_path;
    const char *device;
    const char *recipe;
    const char *baseline_path;
    const char *mkl_path;
    bool inverse;
    bool in_place;
    bool graph;
    double budget_seconds;

    /* These are zero until settings_fit_machine(), unless they were given. */
    uint64_t rounds;
    double round_seconds;
    double fftw_limit_seconds;
    double timeout_seconds;
} settings;

/* `known` ends with NULL. Reports a failure. The caller releases `problems`. */
exit_status settings_parse(int argc, char **argv, const struct adapter *const *known,
                           settings *options);

void settings_print_help(const struct adapter *const *known);

/* Fills in the defaults that depend on the device. */
void settings_fit_machine(settings *options, const machine *host);

/* A worker's copy lacks what only the parent uses: the arguments, the problems, the libraries, the
 * CSV file and the device's name. A new pointer in the struct needs a line in both. */
bool settings_send(system_handle channel, const settings *options);
bool settings_receive(system_handle channel, settings *options);

#endif
