/* The commands of the tunefft program, and the options that all of them take. */
#ifndef TF_CLI_COMMANDS_H
#define TF_CLI_COMMANDS_H

#include "report.h"

#include <getopt.h>

/* A command's line, once its options are taken out. */
typedef struct command_line {
    const char *device; /* NULL for the default. */
    char *const *arguments;
    int argument_count;
} command_line;

typedef struct command {
    const char *name;
    const char *summary;
    const char *usage;            /* What follows "tunefft NAME". */
    const char *help;             /* Ends with the lines of its own options. */
    const struct option *options; /* Starts with COMMON_OPTIONS. */
    /* Takes one of its own options into `settings`. Reports a bad value. */
    bool (*take_option)(int option, const char *value, void *settings);
    size_t settings_bytes; /* The settings start as zeros. */
    exit_status (*run)(const command_line *line, const void *settings);
} command;

/* clang-format off */
#define COMMON_OPTIONS {"device", required_argument, NULL, 'd'}, {"help", no_argument, NULL, 'h'}
/* clang-format on */

extern const command devices_command;
extern const command explain_command;
extern const command run_command;
extern const command selftest_command;
extern const command store_command;
extern const command sweep_command;
extern const command tune_command;

#endif
