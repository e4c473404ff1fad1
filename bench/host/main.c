/* tunefft-host-bench: the command line. */
#include "options.h"
#include "output.h"
#include "report.h"

#include <getopt.h>
#include <inttypes.h>
#include <stdlib.h>

static const char help[] =
    "usage: tunefft-host-bench [OPTION...]\n"
    "\n"
    "Times transforms of host arrays, transfers included: FFTW's calls over FFTW and over "
    "tunefft,\n"
    "and a streamed batch beside the time for moving its bytes.\n"
    "\n"
    "  --max-points N        leave out FFTW problems that are larger (default: 16777216)\n"
    "  --stream-mib N        the input of the streamed batch (default: 4096 on a GPU, 256 on a "
    "CPU)\n"
    "  --fftw-limit SECONDS  for each FFTW_MEASURE (default: 0.5)\n"
    "  --csv FILE            default: results/DEVICE/host.csv\n"
    "  --device DEVICE       an index or part of a name\n"
    "  --help\n";

typedef struct choices {
    const char *csv;
    const char *device;
    bool help;
} choices;

static bool parse(int argc, char **argv, host_bench *bench, choices *chosen)
{
    static const struct option options[] = {{"max-points", required_argument, NULL, 'p'},
                                            {"stream-mib", required_argument, NULL, 's'},
                                            {"fftw-limit", required_argument, NULL, 'l'},
                                            {"csv", required_argument, NULL, 'c'},
                                            {"device", required_argument, NULL, 'd'},
                                            {"help", no_argument, NULL, 'h'},
                                            {NULL, 0, NULL, 0}};
    bool ok = true;
    for (int key = 0; ok && (key = getopt_long(argc, argv, "", options, NULL)) != -1;) {
        switch (key) {
        case 'p':
            ok = option_count("--max-points", optarg, UINT32_MAX, &bench->max_points);
            break;
        case 's':
            ok = option_count("--stream-mib", optarg, 1U << 20U, &bench->stream_mib);
            break;
        case 'l':
            ok = option_seconds("--fftw-limit", optarg, &bench->fftw_limit_seconds);
            break;
        case 'c':
            chosen->csv = optarg;
            break;
        case 'd':
            chosen->device = optarg;
            break;
        case 'h':
            chosen->help = true;
            break;
        default:
            ok = false;
        }
    }
    return ok && (optind == argc || FAIL("%s is not an option; see --help", argv[optind]));
}

int main(int argc, char **argv)
{
    host_bench bench = {.max_points = 1U << 24U, .fftw_limit_seconds = 0.5, .arguments = argv + 1};
    choices chosen = {0};
    report_set_program("tunefft-host-bench");
    streams_prepare();
    child_serve(argc, argv, (const child_role *[]){&probe_role, NULL});
    if (!parse(argc, argv, &bench, &chosen)) {
        return STATUS_WRONG_CALL;
    }
    if (chosen.help) {
        fputs(help, stdout);
        return STATUS_OK;
    }
    if (!machine_probe(chosen.device, &bench.host)) {
        return STATUS_FAILED;
    }
    if (bench.stream_mib == 0) {
        bench.stream_mib = bench.host.is_cpu ? 256 : 4096;
    }
    /* The FFTW interface has no other way to choose. */
    char index[16];
    snprintf(index, sizeof index, "%" PRIu32, bench.host.device_index);
    bench.failed = !environment_set("TUNEFFT_DEVICE", index) || !output_open(&bench, chosen.csv);
    if (!bench.failed) {
        measure_crossover(&bench);
        measure_streaming(&bench);
    }
    return results_close(&bench.files) && !bench.failed ? STATUS_OK : STATUS_FAILED;
}
