/* tunefft tune: searches for the fastest recipe of each problem, and stores it. */
#include "base/numbers.h"
#include "builders.h"
#include "commands.h"
#include "options.h"
#include "supervisor.h"

/* Each job holds a context, which takes hundreds of MiB of a GPU. */
enum { MAX_DEFAULT_JOBS = 32, DEFAULT_BUDGET_SECONDS = 10, DEFAULT_TIMEOUT_SECONDS = 60 };

typedef struct tune_settings {
    search_settings search;
    const char *suite;
    const char *trace_path;
} tune_settings;

static search_settings with_defaults(search_settings search)
{
    if (search.effort != TUNEFFT_EXHAUSTIVE) {
        search.effort = TUNEFFT_MEASURE;
    }
    if (search.budget_seconds == 0 && search.effort == TUNEFFT_MEASURE) {
        search.budget_seconds = DEFAULT_BUDGET_SECONDS;
    }
    if (search.timeout_seconds == 0) {
        search.timeout_seconds = DEFAULT_TIMEOUT_SECONDS;
    }
    if (search.jobs == 0) {
        search.jobs = (uint32_t)tf_min(machine_usable_cores(), MAX_DEFAULT_JOBS);
    }
    return search;
}

static exit_status tune(const command_line *line, const void *data)
{
    const tune_settings *settings = data;
    suite problems;
    const exit_status status =
        suite_load(settings->suite, line->arguments, line->argument_count, &problems);
    if (status != STATUS_OK) {
        return status;
    }
    search_settings search = with_defaults(settings->search);
    search.device = line->device;
    tune_log log;
    bool ok = tune_log_open(&log, problems.count, settings->trace_path);
    if (ok) {
        ok = supervisor_tune(&search, &problems, &log);
        ok = tune_log_close(&log) && ok;
    }
    suite_release(&problems);
    return ok ? STATUS_OK : STATUS_FAILED;
}

static bool parse_jobs(const char *text, uint32_t *jobs)
{
    uint64_t count = 0;
    const bool ok = option_count("--jobs", text, MAX_JOBS, &count);
    *jobs = (uint32_t)count;
    return ok;
}

static bool take_option(int option, const char *value, void *data)
{
    tune_settings *settings = data;
    switch (option) {
    case 'b':
        return option_seconds("--budget", value, &settings->search.budget_seconds);
    case 'f':
        return option_family("--family", value, &settings->search.family);
    case 'j':
        return parse_jobs(value, &settings->search.jobs);
    case 'o':
        return option_seconds("--timeout", value, &settings->search.timeout_seconds);
    case 's':
        settings->suite = value;
        return true;
    case 't':
        settings->trace_path = value;
        return true;
    default:
        settings->search.effort = TUNEFFT_EXHAUSTIVE;
        return true;
    }
}

static const struct option options[] = {COMMON_OPTIONS,
                                        {"budget", required_argument, NULL, 'b'},
                                        {"exhaustive", no_argument, NULL, 'e'},
                                        {"family", required_argument, NULL, 'f'},
                                        {"jobs", required_argument, NULL, 'j'},
                                        {"suite", required_argument, NULL, 's'},
                                        {"timeout", required_argument, NULL, 'o'},
                                        {"trace", required_argument, NULL, 't'},
                                        {0}};

const command tune_command = {
    .name = "tune",
    .summary = "find and store the fastest recipes for this device",
    .usage = "[OPTION...] (PROBLEM... | --suite NAME_OR_FILE)",
    .help = "Times candidate recipes and stores the fastest, which later plans then use.\n"
            "Ctrl-C loses nothing finished, and a second run goes on where the first stopped.\n"
            "\n" PROBLEM_HELP
            "Without a batch, it has 512 MiB of input on a GPU and 32 MiB on a CPU.\n\n"
            "  --suite SUITE     a built-in suite such as standard, or a file of problems\n"
            "  --budget SECONDS  time for each problem (default: 10; none with --exhaustive)\n"
            "  --jobs N          processes that compile (default: one per core, up to 32)\n"
            "  --exhaustive      try many more candidates\n"
            "  --family FAMILY   try only gpu, cpu, staged or general kernels\n"
            "  --timeout SECONDS reject a candidate that builds or runs longer (default: 60)\n"
            "  --trace FILE      write every candidate and its time as CSV\n",
    .options = options,
    .take_option = take_option,
    .settings_bytes = sizeof(tune_settings),
    .run = tune};
