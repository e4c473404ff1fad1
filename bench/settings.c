/* The command line. */
#include "settings.h"

#include "adapters/adapter.h"
#include "job/sweep.h"
#include "options.h"

#include <errno.h>
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { DEFAULT_BUDGET_SECONDS = 10 };

static const char help[] =
    "usage: tunefft-bench [OPTION...] (PROBLEM... | --suite NAME_OR_FILE | --sweep FROM:TO)\n"
    "\n"
    "Times and checks tunefft and other FFT libraries on the same data. A problem is written\n"
    "KIND-PRECISION-SHAPE[-bBATCH][-inplace], such as c2c-f32-1024-b256 or r2c-f64-96x96x96.\n"
    "Without a batch it fills 512 MiB on a GPU and 32 MiB on a CPU. The kinds conv, rconv,\n"
    "power and resample are pipelines: complex and real convolution, a windowed power\n"
    "spectrum, and Fourier resampling.\n"
    "\n"
    "  --suite NAME_OR_FILE  standard, apps, cpu, fit, fusion, perffft, random, spectral, or\n"
    "                        a file\n"
    "  --sweep FROM:TO       every length from FROM to TO in c2c-f32, at most 4096 of them.\n"
    "                        With a step: 100:1000:50. Doubling: 64:65536:x2.\n"
    "                        Other kinds, precisions and batches: r2c-f64-2:64-b1000\n"
    "  --libs A,B            the libraries to run (default: all that suit the device,\n"
    "                        except tunefft-instant, the two drop-ins and mkl)\n"
    "  --baseline LIBRARY    add the row tunefft-baseline, on another build's libtunefft.so.\n"
    "                        Without --libs, only that and tunefft run\n"
    "  --mkl LIBRARY         add the row mkl, on this file of oneMKL (default: " MKL_FILE ")\n"
    "  --recipe TEXT         run the rows tunefft and tunefft-cuda with this recipe\n"
    "  --csv FILE            where rows go (for a suite or sweep: results/DEVICE/NAME.csv)\n"
    "  --device D            an index from `tunefft devices`, or part of a name\n"
    "  --budget SECONDS      for tuning a problem that is not in the store; 0: none (default: 10)\n"
    "  --inverse             time the inverse of each problem\n"
    "  --in-place            run each problem in place\n"
    "  --graph               replay the rows that run on CUDA from a captured graph\n"
    "  --rounds N            timed rounds (default: 5 on a GPU, 9 on a CPU; 5 times\n"
    "                        as many with --baseline)\n"
    "  --fftw-limit SECONDS  for FFTW's planner (default: 1 beside a GPU, 20 on a CPU)\n"
    "  --timeout SECONDS     for one step of one library (default: 30 on a GPU, 120 on a CPU)\n"
    "  --help\n";

static const struct option long_options[] = {
    {"suite", required_argument, NULL, 's'},
    {"libs", required_argument, NULL, 'l'},
    {"baseline", required_argument, NULL, 'B'},
    {"mkl", required_argument, NULL, 'm'},
    {"recipe", required_argument, NULL, 'R'},
    {"csv", required_argument, NULL, 'c'},
    {"device", required_argument, NULL, 'd'},
    {"budget", required_argument, NULL, 'b'},
    {"inverse", no_argument, NULL, 'i'},
    {"in-place", no_argument, NULL, 'p'},
    {"graph", no_argument, NULL, 'g'},
    {"rounds", required_argument, NULL, 'r'},
    {"timeout", required_argument, NULL, 't'},
    {"fftw-limit", required_argument, NULL, 'f'},
    {"sweep", required_argument, NULL, 'w'},
    {"help", no_argument, NULL, 'h'},
    {0},
};

void settings_print_help(const adapter *const *known)
{
    printf("%s\nLibraries in this build:", help);
    for (; *known; known++) {
        printf(" %s", (*known)->name);
    }
    putchar('\n');
}

static bool has_library(const settings *options, const char *name)
{
    for (size_t i = 0; i < options->library_count; i++) {
        if (strcmp(options->libraries[i]->name, name) == 0) {
            return true;
        }
    }
    return false;
}

static bool add_library(settings *options, const adapter *const *known, const char *name)
{
    const char *names[MAX_LIBRARIES + 1] = {0};
    for (size_t i = 0; known[i]; i++) {
        names[i] = known[i]->name;
    }
    int index = 0;
    if (!option_choice("--libs", name, names, &index)) {
        return false;
    }
    if (has_library(options, name)) {
        return FAIL("--libs names %s twice", name);
    }
    options->libraries[options->library_count++] = known[index];
    return true;
}

static bool add_libraries(settings *options, const adapter *const *known, const char *list)
{
    options->libraries_named = true;
    for (;; list++) {
        char name[64];
        const size_t length = strcspn(list, ",");
        snprintf(name, sizeof name, "%.*s", (int)length, list);
        if (!add_library(options, known, name)) {
            return false;
        }
        list += length;
        if (!*list) {
            return true;
        }
    }
}

static bool ensure_library(settings *options, const adapter *const *known, const char *name)
{
    return has_library(options, name) || add_library(options, known, name);
}

/* Adds the rows that run by default, and those that an option implies. */
static bool complete_libraries(settings *options, const adapter *const *known)
{
    static const char baseline[] = "tunefft-baseline";
    if (!options->libraries_named && options->baseline_path) {
        add_libraries(options, known, "tunefft");
    }
    for (size_t i = 0; !options->libraries_named && known[i]; i++) {
        if (!known[i]->only_by_name) {
            options->libraries[options->library_count++] = known[i];
        }
    }
    if ((options->baseline_path && !ensure_library(options, known, baseline)) ||
        (options->mkl_path && !ensure_library(options, known, "mkl"))) {
        return false;
    }
    if (!options->baseline_path && has_library(options, baseline)) {
        return FAIL("the row %s needs --baseline", baseline);
    }
    options->mkl_path = options->mkl_path ? options->mkl_path : MKL_FILE;
    return !options->recipe || has_library(options, "tunefft") ||
           has_library(options, "tunefft-cuda") ||
           FAIL("--recipe needs the row tunefft or tunefft-cuda");
}

static bool read_budget(const char *text, double *seconds)
{
    char *end = NULL;
    *seconds = strtod(text, &end);
    return (*seconds == 0 && end != text && !*end) || option_seconds("--budget", text, seconds);
}

static bool is_readable(const char *path)
{
    FILE *file = fopen(path, "rb");
    return file ? fclose(file) == 0
                : FAIL("--baseline: cannot read '%s': %s", path, strerror(errno));
}

static bool apply_option(int letter, const adapter *const *known, settings *options)
{
    switch (letter) {
    case 'l':
        return add_libraries(options, known, optarg);
    case 'B':
        options->baseline_path = optarg;
        return is_readable(optarg);
    case 'm':
        options->mkl_path = optarg;
        return *optarg || FAIL("--mkl needs the name of a library");
    case 'R':
        options->recipe = optarg;
        return *optarg || FAIL("--recipe needs a recipe, as 'tunefft explain' prints it");
    case 'c':
        options->csv_path = optarg;
        return *optarg || FAIL("--csv needs the name of a file");
    case 'd':
        options->device = optarg;
        return true;
    case 'b':
        return read_budget(optarg, &options->budget_seconds);
    case 'i':
        options->inverse = true;
        return true;
    case 'p':
        options->in_place = true;
        return true;
    case 'g':
        options->graph = true;
        return true;
    case 'r':
        return option_count("--rounds", optarg, MAX_ROUNDS, &options->rounds);
    case 't':
        return option_seconds("--timeout", optarg, &options->timeout_seconds);
    case 'f':
        return option_seconds("--fftw-limit", optarg, &options->fftw_limit_seconds);
    default:
        /* getopt_long() has said what is wrong. */
        return FAIL("--help lists the options");
    }
}

exit_status settings_parse(int argc, char **argv, const adapter *const *known, settings *options)
{
    *options = (settings){.arguments = argv + 1, .budget_seconds = DEFAULT_BUDGET_SECONDS};
    const char *suite_name = NULL;
    const char *sweep = NULL;
    int letter = 0;
    while ((letter = getopt_long(argc, argv, "h", long_options, NULL)) != -1) {
        if (letter == 'h') {
            options->help = true;
            return STATUS_OK;
        }
        if (letter == 's') {
            suite_name = optarg;
        } else if (letter == 'w') {
            sweep = optarg;
        } else if (!apply_option(letter, known, options)) {
            return STATUS_WRONG_CALL;
        }
    }
    if (!complete_libraries(options, known)) {
        return STATUS_WRONG_CALL;
    }
    if ((suite_name != NULL) + (sweep != NULL) + (optind < argc) != 1) {
        return WRONG_CALL("give one of: problems, such as c2c-f32-1024; --suite; --sweep");
    }
    return sweep ? sweep_load(sweep, &options->problems)
                 : suite_load_for_benchmark(suite_name, argv + optind, argc - optind,
                                            &options->problems);
}

void settings_fit_machine(settings *options, const machine *host)
{
    size_t kept = 0;
    for (size_t i = 0; i < options->library_count; i++) {
        if (options->libraries_named || host->is_nvidia || !options->libraries[i]->needs_nvidia) {
            options->libraries[kept++] = options->libraries[i];
        }
    }
    options->library_count = kept;

    /* A GPU repeats itself within a percent. A CPU shares its cores and caches with the system. */
    options->round_seconds = host->is_cpu ? 0.04 : 0.01;
    if (options->rounds == 0) {
        options->rounds = (uint64_t)(host->is_cpu ? 9 : 5) * (options->baseline_path ? 5 : 1);
    }
    if (options->fftw_limit_seconds == 0) {
        options->fftw_limit_seconds = host->is_cpu ? 20 : 1;
    }
    if (options->timeout_seconds == 0) {
        options->timeout_seconds = host->is_cpu ? 120 : 30;
    }
}

bool settings_send(system_handle channel, const settings *options)
{
    return channel_send(channel, options, sizeof *options) &&
           channel_send_text(channel, options->recipe) &&
           channel_send_text(channel, options->baseline_path) &&
           channel_send_text(channel, options->mkl_path);
}

bool settings_receive(system_handle channel, settings *options)
{
    if (!channel_receive(channel, options, sizeof *options)) {
        return false;
    }
    options->arguments = NULL;
    options->problems = (suite){0};
    options->library_count = 0;
    options->csv_path = options->device = NULL;
    options->recipe = channel_receive_text(channel);
    options->baseline_path = channel_receive_text(channel);
    options->mkl_path = channel_receive_text(channel);
    return true;
}
