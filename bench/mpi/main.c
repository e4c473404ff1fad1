/* tunefft-mpi-bench: checks and times distributed transforms. All ranks end with the same status.
 */
#include "adapter.h"
#include "output.h"
#include "tunefft_cuda.h"

/* The first rank goes first, so that a mistake is reported once. */
static exit_status read_settings(int argc, char **argv, settings *options)
{
    int status = is_first_rank() ? (int)settings_parse(argc, argv, options) : STATUS_OK;
    MPI_Bcast(&status, 1, MPI_INT, 0, MPI_COMM_WORLD);
    if (status == STATUS_OK && !is_first_rank()) {
        status = (int)settings_parse(argc, argv, options);
    }
    return on_all_ranks(status == STATUS_OK) ? STATUS_OK : STATUS_WRONG_CALL;
}

static int count_nodes(void)
{
    MPI_Comm node = MPI_COMM_NULL;
    int position = 0;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
    MPI_Comm_rank(node, &position);
    MPI_Comm_free(&node);
    int nodes = position == 0;
    MPI_Allreduce(MPI_IN_PLACE, &nodes, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    return nodes;
}

static bool run_problems(output *results, tunefft_context *context)
{
    const tunefft_device_info *device = results->device;
    const settings *options = results->options;
    bool passed = true;
    for (int i = 0; i < options->problem_count; i++) {
        const char *problem = options->problems[i];
        const row ours = measure(&tunefft_adapter, problem, options, context, device);
        passed &= ours.status == ROW_OK;
        passed &= !is_first_rank() || output_add(results, &ours, &ours);
        /* A problem that is too large for the devices would also take FFTW all day. */
        if (!options->without_fftw && ours.status != ROW_FAILED) {
            const row theirs = measure(&fftw_adapter, problem, options, context, device);
            passed &= !is_first_rank() || output_add(results, &theirs, &ours);
        }
    }
    return passed;
}

static bool open_context(const settings *options, tunefft_context **context)
{
    const tunefft_context_options choice = {.struct_size = sizeof choice,
                                            .device_selector = options->device};
    return options->plan.memory == TUNEFFT_MPI_NATIVE
               ? on_all_ranks(succeeded(tunefft_cuda_context_create(0, NULL, context)))
               : all_succeeded(tunefft_mpi_context_create(MPI_COMM_WORLD, &choice, context));
}

static bool run(const settings *options)
{
    tunefft_context *context = NULL;
    if (!open_context(options, &context)) {
        tunefft_context_destroy(context);
        return false;
    }
    tunefft_device_info device = {.struct_size = sizeof device};
    output results = {.options = options, .nodes = count_nodes(), .device = &device};
    MPI_Comm_size(MPI_COMM_WORLD, &results.ranks);
    const bool is_ready = succeeded(tunefft_context_get_device_info(context, &device)) &&
                          (!is_first_rank() || output_open(&results));
    const bool passed = on_all_ranks(is_ready) && run_problems(&results, context);
    tunefft_context_destroy(context);
    return on_all_ranks(results_close(&results.files) && passed);
}

int main(int argc, char **argv)
{
    /* OpenCL drivers have threads, which never call MPI. */
    int provided = 0;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
    report_set_program("tunefft-mpi-bench");
    settings options = {0};
    exit_status status = read_settings(argc, argv, &options);
    if (status == STATUS_OK && !options.help) {
        status = run(&options) ? STATUS_OK : STATUS_FAILED;
    } else if (status == STATUS_OK && is_first_rank()) {
        settings_print_help();
    }
    MPI_Finalize();
    return (int)status;
}
