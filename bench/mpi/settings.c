/* Reads the command line. */
#include "settings.h"

#include "options.h"
#include "suite.h"

#include <getopt.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>

static const struct option long_options[] = {
    {"transposed", no_argument, NULL, 't'},
    {"pencils", no_argument, NULL, 'p'},
    {"grid", required_argument, NULL, 'g'},
    {"inverse", no_argument, NULL, 'i'},
    {"chunk-bytes", required_argument, NULL, 'k'},
    {"staged", no_argument, NULL, 's'},
    {"direct", no_argument, NULL, 'D'},
    {"cuda", no_argument, NULL, 'C'},
    {"budget", required_argument, NULL, 'b'},
    {"rounds", required_argument, NULL, 'r'},
    {"no-fftw", no_argument, NULL, 'n'},
    {"fftw-limit", required_argument, NULL, 'f'},
    {"device", required_argument, NULL, 'd'},
    {"csv", required_argument, NULL, 'c'},
    {"append", no_argument, NULL, 'a'},
    {"help", no_argument, NULL, 'h'},
    {0},
};

void settings_print_help(void)
{
    puts("usage: mpirun -n RANKS tunefft-mpi-bench [OPTION...] PROBLEM...\n"
         "\n"
         "Checks and times distributed transforms, beside FFTW-MPI's. A problem has 2 or 3 axes:\n"
         "c2c-f32-256x256x256, r2c-f64-4096x4096, c2r-f32-96x96x96-b6-inplace.\n"
         "\n"
         "  --transposed          leave the spectrum transposed\n"
         "  --pencils             divide two axes (default: slabs, where every rank gets one)\n"
         "  --grid PxQ            divide axis 0 by P and axis 1 by Q\n"
         "  --inverse             time the inverse\n"
         "  --chunk-bytes N       the size of a chunk (default: the library's)\n"
         "  --staged              go through pinned memory even where MPI can read the device's\n"
         "  --direct              hand the device's pointers to MPI, which must be able to read "
         "them\n"
         "  --cuda                work through CUDA, on the first device that a rank sees\n"
         "  --budget SECONDS      tune each local transform that is not in the store\n"
         "  --rounds N            timed transforms (default: 9)\n"
         "  --no-fftw             leave out FFTW-MPI; the output is still checked\n"
         "  --fftw-limit SECONDS  for FFTW's planner (default: 10)\n"
         "  --device D            an index from `tunefft devices`, or part of a name\n"
         "  --csv FILE            also write the rows there, and NAME.run.txt beside NAME.csv\n"
         "  --append              add to those files\n"
         "  --help\n"
         "\n"
         "Open MPI needs `mpirun --oversubscribe` for more ranks than cores.\n"
         "Exit status: 0; 1 if tunefft fails or its output is wrong; 2 for a wrong call.");
}

static bool read_grid(const char *text, uint32_t *grid)
{
    char first[32];
    const char *cross = strchr(text, 'x');
    if (!cross || (size_t)(cross - text) >= sizeof first) {
        return FAIL("--grid needs two numbers, such as 2x3, not '%s'", text);
    }
    snprintf(first, sizeof first, "%.*s", (int)(cross - text), text);
    uint64_t parts[2] = {0};
    const bool is_valid = option_count("--grid", first, INT_MAX, &parts[0]) &&
                          option_count("--grid", cross + 1, INT_MAX, &parts[1]);
    grid[0] = (uint32_t)parts[0];
    grid[1] = (uint32_t)parts[1];
    return is_valid;
}

static bool apply_option(int letter, settings *options)
{
    switch (letter) {
    case 't':
        options->plan.transposed = 1;
        return true;
    case 'p':
        options->plan.decomposition = TUNEFFT_MPI_PENCILS;
        return true;
    case 'g':
        suite_respell(optarg);
        return read_grid(optarg, options->plan.grid);
    case 'i':
        options->inverse = true;
        return true;
    case 'k':
        return option_count("--chunk-bytes", optarg, INT64_MAX, &options->plan.chunk_bytes);
    case 's':
    case 'D':
        options->plan.route = letter == 's' ? TUNEFFT_MPI_STAGED : TUNEFFT_MPI_DIRECT;
        return true;
    case 'C':
        options->plan.memory = TUNEFFT_MPI_NATIVE;
        return true;
    case 'b':
        options->plan.effort = TUNEFFT_MEASURE;
        return option_seconds("--budget", optarg, &options->plan.budget_seconds);
    case 'r':
        return option_count("--rounds", optarg, MAX_ROUNDS, &options->rounds);
    case 'n':
        options->without_fftw = true;
        return true;
    case 'f':
        return option_seconds("--fftw-limit", optarg, &options->fftw_limit_seconds);
    case 'd':
        options->device = optarg;
        return true;
    case 'c':
        options->csv = optarg;
        return true;
    case 'a':
        options->append = true;
        return true;
    default:
        /* getopt_long() has said what is wrong. */
        return FAIL("--help lists the options");
    }
}

static bool check_problem(const char *text)
{
    tunefft_problem problem = {.struct_size = sizeof problem};
    if (!succeeded(tunefft_problem_parse(text, &problem))) {
        return false;
    }
    if (problem.kind > TUNEFFT_REAL || problem.rank < 2 || problem.rank > 3 ||
        problem.signal_storage != TUNEFFT_STORAGE_FULL) {
        return FAIL("%s is not c2c, r2c or c2r in f32 or f64, with 2 or 3 axes", text);
    }
    return true;
}

exit_status settings_parse(int argc, char **argv, settings *options)
{
    *options = (settings){.arguments = argv + 1,
                          .plan = {.struct_size = sizeof options->plan},
                          .rounds = 9,
                          .fftw_limit_seconds = 10};
    int letter = 0;
    while ((letter = getopt_long(argc, argv, "h", long_options, NULL)) != -1) {
        if (letter == 'h') {
            options->help = true;
            return STATUS_OK;
        }
        if (!apply_option(letter, options)) {
            return STATUS_WRONG_CALL;
        }
    }
    options->problems = argv + optind;
    options->problem_count = argc - optind;
    if (options->problem_count == 0) {
        return WRONG_CALL("give a problem, such as c2c-f32-128x128x128");
    }
    if (options->device && options->plan.memory == TUNEFFT_MPI_NATIVE) {
        return WRONG_CALL("--cuda takes no --device; set CUDA_VISIBLE_DEVICES");
    }
    if (options->append && !options->csv) {
        return WRONG_CALL("--append needs --csv");
    }
    for (int i = 0; i < options->problem_count; i++) {
        suite_respell(argv[optind + i]);
        if (!check_problem(options->problems[i])) {
            return STATUS_WRONG_CALL;
        }
    }
    return STATUS_OK;
}

tunefft_problem settings_problem(const settings *options, const char *text)
{
    tunefft_problem problem = {.struct_size = sizeof problem};
    tunefft_problem_parse(text, &problem);
    const bool inverse = options->inverse || problem.directions == TUNEFFT_INVERSE;
    problem.directions = inverse ? TUNEFFT_INVERSE : TUNEFFT_FORWARD;
    problem.norm = TUNEFFT_NORM_NONE;
    return problem;
}
