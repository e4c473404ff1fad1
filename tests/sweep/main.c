/* tunefft-sweep: checks far more problems than the test suites can, on any device. */
#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "large.h"
#include "launchers.h"
#include "pool.h"
#include "support/verify.h"

static const char usage[] =
    "Usage: tunefft-sweep lengths FROM:TO [--precision f32|f64] [--family any|gpu|cpu|general]\n"
    "       tunefft-sweep random|spectral COUNT [--seed FIRST] [--family general]\n"
    "                                           [--memory any|buffers|svm|usm|cuda]\n"
    "       tunefft-sweep launchers SUITE\n"
    "       tunefft-sweep large [--shrink BITS]\n"
    "\n"
    "Holds transforms to the accuracy bound against FFTW.\n"
    "\n"
    "  lengths  Each length, complex and real, in both directions.\n"
    "  random   Random cases with every feature, one for each seed from FIRST (default 1).\n"
    "  spectral The same, but each is pruned, has columns, or is an operator.\n"
    "  launchers  Each problem of a benchmark's suite, which must give the same bits through\n"
    "           OpenCL and CUDA.\n"
    "  large    One transform of 2^30 points, and two batches of more than 2^32 elements. Needs\n"
    "           buffers of 17 GiB, 34 GiB on the device and 25 GiB on the host. --shrink\n"
    "           divides the sizes by 2^BITS.\n"
    "\n"
    "  --jobs N       Run N processes. Default: one for each core. `large` always uses one.\n"
    "  --seconds N    Start no check after N seconds.\n"
    "  --device NAME  An index or part of a name. Default: TUNEFFT_DEVICE, else the best.\n"
    "  --print bits   Print a digest of each check's output, to compare two builds or launchers.\n"
    "\n"
    "Exit status: 0 if every check ran and passed, 1 if not, 2 for a wrong call.\n";

static const char *const precision_names[] = {"f32", "f64", NULL};
static const char *const family_names[] = {"any", "gpu", "cpu", "staged", "general", NULL};

/* By memory_kind. ON_HOST stands for what the generator has drawn. */
static const char *const memory_names[] = {"buffers", "any", "any", "svm", "usm", "cuda", NULL};

/* ---- The sweeps ------------------------------------------------------------------------------ */

static verdict check_length(const sweep *self, tunefft_context *context, uint64_t index)
{
    const uint64_t length = self->first + index / 2;
    /* An odd batch leaves the last work-group partly empty. The placement changes with every
     * second length, so that even and odd lengths meet both. */
    const transform_case test = {
        .problem = {.kind = index % 2 == 0 ? TUNEFFT_COMPLEX : TUNEFFT_REAL,
                    .precision = self->precision,
                    .rank = 1,
                    .shape = {length},
                    .batch = (2 + 4096 / length) | 1U,
                    .placement = length / 2 % 2 == 0 ? TUNEFFT_OUT_OF_PLACE : TUNEFFT_IN_PLACE},
        .options.family = self->family,
        .seed = length};
    return verify_case(context, &test);
}

static case_text length_arguments(const sweep *self, uint64_t index)
{
    const uint64_t length = self->first + index / 2;
    case_text line;
    snprintf(line.text, sizeof line.text,
             "lengths %" PRIu64 ":%" PRIu64 " --precision %s --family %s", length, length,
             precision_names[self->precision], family_names[self->family]);
    return line;
}

static verdict check_random(const sweep *self, tunefft_context *context, uint64_t index)
{
    transform_case test = case_from_seed(self->first + index, self->features);
    if (self->family == TUNEFFT_FAMILY_GENERAL) {
        make_instant(&test);
    }
    if (self->memory != ON_HOST && !is_on_host(test.memory)) {
        test.memory = self->memory;
    }
    return verify_case(context, &test);
}

static case_text random_arguments(const sweep *self, uint64_t index)
{
    case_text line;
    snprintf(line.text, sizeof line.text, "%s 1 --seed %" PRIu64 "%s%s%s",
             self->features == ALL_FEATURES ? "random" : "spectral", self->first + index,
             self->family ? " --family general" : "", self->memory == ON_HOST ? "" : " --memory ",
             self->memory == ON_HOST ? "" : memory_names[self->memory]);
    return line;
}

static verdict check_large(const sweep *self, tunefft_context *context, uint64_t index)
{
    return verify_large(context, index, (unsigned)self->shrink_bits);
}

static case_text large_arguments(const sweep *self, uint64_t index)
{
    (void)index;
    case_text line;
    snprintf(line.text, sizeof line.text, "large --shrink %" PRIu64, self->shrink_bits);
    return line;
}

static suite problems;

static verdict check_launchers(const sweep *self, tunefft_context *context, uint64_t index)
{
    (void)self;
    return compare_launchers(context, &problems.entries[index]);
}

static case_text problem_arguments(const sweep *self, uint64_t index)
{
    (void)self;
    case_text line;
    snprintf(line.text, sizeof line.text, "launchers, on %s", problems.entries[index].text);
    return line;
}

/* ---- The command line ------------------------------------------------------------------------ */

/* Reads a number from `least` to `most` that ends at `terminator`. */
static bool read_number(const char *text, char terminator, uint64_t least, uint64_t most,
                        uint64_t *number)
{
    char *end = NULL;
    errno = 0;
    *number = strtoull(text, &end, 10);
    return isdigit((unsigned char)text[0]) && errno == 0 && *end == terminator &&
           *number >= least && *number <= most;
}

static bool read_name(const char *text, const char *const *names, int *index)
{
    for (*index = 0; names[*index] != NULL; ++*index) {
        if (strcmp(text, names[*index]) == 0) {
            return true;
        }
    }
    return false;
}

/* Returns how many arguments it has used, or 0 if they are wrong. */
static int read_command(const char *command, const char *operand, sweep *plan)
{
    uint64_t last = 0;
    if (strcmp(command, "large") == 0) {
        *plan = (sweep){.count = LARGE_CHECKS, .check = check_large, .arguments = large_arguments};
        return 1;
    }
    if (strcmp(command, "launchers") == 0 && suite_load(operand, NULL, 0, &problems) == STATUS_OK) {
        *plan = (sweep){
            .count = problems.count, .check = check_launchers, .arguments = problem_arguments};
        return 2;
    }
    const bool is_spectral = strcmp(command, "spectral") == 0;
    if (is_spectral || strcmp(command, "random") == 0) {
        *plan = (sweep){.first = 1,
                        .features = is_spectral ? SPECTRAL_FEATURES : ALL_FEATURES,
                        .memory = ON_HOST,
                        .check = check_random,
                        .arguments = random_arguments};
        return read_number(operand, '\0', 1, UINT32_MAX, &plan->count) ? 2 : 0;
    }
    *plan = (sweep){.check = check_length, .arguments = length_arguments};
    if (strcmp(command, "lengths") == 0 && read_number(operand, ':', 1, INT32_MAX, &plan->first) &&
        read_number(strchr(operand, ':') + 1, '\0', plan->first, INT32_MAX, &last)) {
        plan->count = 2 * (last - plan->first + 1);
        return 2;
    }
    return 0;
}

static bool read_option(const char *name, const char *value, sweep *plan)
{
    int index = 0;
    if (strcmp(name, "--jobs") == 0) {
        return read_number(value, '\0', 1, MAX_JOBS, &plan->jobs);
    }
    if (strcmp(name, "--seconds") == 0) {
        return read_number(value, '\0', 1, UINT32_MAX, &plan->seconds);
    }
    if (strcmp(name, "--seed") == 0 && plan->check == check_random) {
        return read_number(value, '\0', 0, UINT64_MAX, &plan->first);
    }
    if (strcmp(name, "--shrink") == 0 && plan->check == check_large) {
        return read_number(value, '\0', 0, MAX_SHRINK_BITS, &plan->shrink_bits);
    }
    if (strcmp(name, "--memory") == 0 && read_name(value, memory_names, &index)) {
        plan->memory = (memory_kind)index;
        return plan->check == check_random;
    }
    if (strcmp(name, "--print") == 0) {
        plan->prints_digests = true;
        return strcmp(value, "bits") == 0;
    }
    if (strcmp(name, "--device") == 0) {
        plan->device = value;
        return value[0] != '\0';
    }
    if (strcmp(name, "--precision") == 0 && read_name(value, precision_names, &index)) {
        plan->precision = (tunefft_precision)index;
        return plan->check == check_length;
    }
    if (strcmp(name, "--family") == 0 && read_name(value, family_names, &index)) {
        plan->family = (tunefft_family)index;
        return plan->check == check_length ||
               (plan->check == check_random && plan->family == TUNEFFT_FAMILY_GENERAL);
    }
    return false;
}

static int refuse(const char *word, const char *next_word)
{
    fprintf(stderr, "tunefft-sweep: cannot use '%s %s'\n\n%s", word, next_word, usage);
    return 2;
}

int main(int argc, char **argv)
{
    if (argc < 2 || strcmp(argv[argc - 1], "--help") == 0) {
        fputs(usage, argc < 2 ? stderr : stdout);
        return argc < 2 ? 2 : EXIT_SUCCESS;
    }
    sweep plan;
    const char *operand = argc > 2 ? argv[2] : "";
    const int used = read_command(argv[1], operand, &plan);
    if (used == 0) {
        return refuse(argv[1], operand);
    }
    const long cores = sysconf(_SC_NPROCESSORS_ONLN);
    plan.jobs = cores < 1 ? 1 : (uint64_t)(cores < MAX_JOBS ? cores : MAX_JOBS);
    for (int i = 1 + used; i < argc; i += 2) {
        const char *value = i + 1 < argc ? argv[i + 1] : "";
        if (!read_option(argv[i], value, &plan)) {
            return refuse(argv[i], value);
        }
    }
    /* Each of the large checks takes much of the device's memory. */
    if (plan.check == check_large) {
        plan.jobs = 1;
    }
    return run_sweep(&plan) ? EXIT_SUCCESS : EXIT_FAILURE;
}
