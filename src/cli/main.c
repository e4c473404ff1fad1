/* The tunefft program: finds the command, reads its options and runs it. */
#include "builders.h"
#include "commands.h"
#include "files.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const command *const commands[] = {
    &devices_command, &run_command,   &tune_command,     &explain_command,
    &sweep_command,   &store_command, &selftest_command, NULL};

static void print_overview(FILE *file)
{
    fputs("Usage: tunefft COMMAND [OPTION...] [ARGUMENT...]\n\n"
          "Fast Fourier transforms on OpenCL devices.\n\n",
          file);
    for (const command *const *next = commands; *next; next++) {
        fprintf(file, "  %-10s%s\n", (*next)->name, (*next)->summary);
    }
    fputs(
        "\n'tunefft COMMAND --help' describes a command. 'tunefft --version' gives the version.\n",
        file);
}

static void print_help(const command *chosen)
{
    printf("Usage: tunefft %s %s\n\n%s"
           "  --device DEVICE   an index from 'tunefft devices', or part of a name. For tune,\n"
           "                    explain, sweep and selftest also cuda:N or hip:N\n"
           "  --help            show this text\n",
           chosen->name, chosen->usage, chosen->help);
}

static exit_status parse_and_run(const command *chosen, int argc, char **argv, void *settings)
{
    command_line line = {0};
    for (int option; (option = getopt_long(argc, argv, "h", chosen->options, NULL)) != -1;) {
        if (option == 'h') {
            print_help(chosen);
            return STATUS_OK;
        }
        if (option == 'd') {
            line.device = optarg;
        } else if (option == '?' || !chosen->take_option(option, optarg, settings)) {
            return STATUS_WRONG_CALL;
        }
    }
    line.arguments = argv + optind;
    line.argument_count = argc - optind;
    return chosen->run(&line, settings);
}

/* argv[0] is the command's name. */
static exit_status dispatch(const command *chosen, int argc, char **argv)
{
    static char program[] = "tunefft";
    argv[0] = program; /* getopt_long() starts its messages with it. */
    void *settings = resize_array(NULL, 1, chosen->settings_bytes);
    memset(settings, 0, chosen->settings_bytes);
    const exit_status status = parse_and_run(chosen, argc, argv, settings);
    free(settings);
    if (status == STATUS_WRONG_CALL) {
        fprintf(stderr, "Usage: tunefft %s %s\n'tunefft %s --help' says more.\n", chosen->name,
                chosen->usage, chosen->name);
    }
    return status;
}

static exit_status run_program(int argc, char **argv)
{
    if (argc < 2) {
        print_overview(stderr);
        return STATUS_WRONG_CALL;
    }
    const char *name = argv[1];
    if (strcmp(name, "--help") == 0 || strcmp(name, "-h") == 0) {
        print_overview(stdout);
        return STATUS_OK;
    }
    if (strcmp(name, "--version") == 0) {
        printf("tunefft %s\n", tunefft_version());
        return STATUS_OK;
    }
    for (const command *const *next = commands; *next; next++) {
        if (strcmp(name, (*next)->name) == 0) {
            return dispatch(*next, argc - 1, argv + 1);
        }
    }
    report_error("'%s' is not a command", name);
    print_overview(stderr);
    return STATUS_WRONG_CALL;
}

int main(int argc, char **argv)
{
    static const child_role *const roles[] = {&searcher_role, &builder_role, NULL};
    streams_prepare();
    child_serve(argc, argv, roles);
    replacement_guard();
    const exit_status status = run_program(argc, argv);
    if (fflush(stdout) != 0 || ferror(stdout)) {
        report_error("cannot write to standard output: %s", strerror(errno));
        return STATUS_FAILED;
    }
    return (int)status;
}
