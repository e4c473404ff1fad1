/* Checks the problem and the options, compares them between ranks, and chooses the grid. */
#include "request.h"

#include "status.h"

#include <inttypes.h>
#include <math.h>

static bool has_strides(const tunefft_problem *problem)
{
    bool found = false;
    for (uint32_t axis = 0; axis < problem->rank; axis++) {
        found = found || problem->signal_strides[axis] || problem->spectrum_strides[axis];
    }
    return found;
}

static tunefft_status check_problem(const tunefft_problem *problem)
{
    TF_TRY(tfm_core(tunefft_problem_get_bytes(problem, NULL, NULL)));
    const struct {
        bool is_broken;
        const char *text;
    } rules[] = {
        {problem->kind != TUNEFFT_COMPLEX && problem->kind != TUNEFFT_REAL,
         "kind must be TUNEFFT_COMPLEX or TUNEFFT_REAL"},
        {problem->rank != 2 && problem->rank != 3, "rank must be 2 or 3"},
        {problem->axes != 0 && problem->axes != (1U << problem->rank) - 1,
         "axes must name all axes"},
        {problem->batch > 1, "batch must be 1"},
        {has_strides(problem), "signal_strides and spectrum_strides must be 0"},
        {problem->signal_format || problem->spectrum_format,
         "signal_format and spectrum_format must be interleaved"},
        {problem->signal_storage || problem->spectrum_storage,
         "signal_storage and spectrum_storage must be full"},
    };
    for (size_t i = 0; i < sizeof rules / sizeof *rules; i++) {
        if (rules[i].is_broken) {
            return TF_FAIL(TUNEFFT_ERROR_UNSUPPORTED, "%s in a distributed transform",
                           rules[i].text);
        }
    }
    return TUNEFFT_OK;
}

static tunefft_status check_options(const tunefft_mpi_plan_options *options)
{
    if ((unsigned)options->decomposition > TUNEFFT_MPI_PENCILS) {
        return TF_REFUSE("decomposition is %u; its values are 0 to 2", options->decomposition);
    }
    if (options->effort == TUNEFFT_ADAPTIVE) {
        return TF_REFUSE("effort is TUNEFFT_ADAPTIVE, which a distributed plan does not take");
    }
    if (!(options->budget_seconds >= 0)) {
        return TF_REFUSE("budget_seconds must be a number that is not negative");
    }
    return TUNEFFT_OK;
}

static tunefft_status choose_grid(tfm_request *request, int ranks)
{
    const tunefft_mpi_plan_options *options = &request->options;
    const uint32_t *given = options->grid;
    const uint64_t product = (uint64_t)(given[0] ? given[0] : 1) * (given[1] ? given[1] : 1);
    if ((uint64_t)ranks % product != 0 || (given[0] && given[1] && product != (uint64_t)ranks)) {
        return TF_REFUSE("grid is %" PRIu32 " x %" PRIu32 ", which does not fit %d ranks", given[0],
                         given[1], ranks);
    }
    const bool is_2d = request->problem.rank == 2;
    const bool needs_slabs = is_2d || options->decomposition == TUNEFFT_MPI_SLABS;
    const bool prefers_slabs = options->decomposition == TUNEFFT_MPI_AUTOMATIC &&
                               (uint64_t)ranks <= request->shape[0] &&
                               (uint64_t)ranks <= request->shape[1];
    int *grid = request->grid;
    grid[0] = (int)given[0];
    grid[1] = !given[0] && !given[1] && (needs_slabs || prefers_slabs) ? 1 : (int)given[1];
    MPI_Dims_create(ranks, 2, grid);
    if (is_2d && options->decomposition == TUNEFFT_MPI_PENCILS) {
        return TF_REFUSE("decomposition is pencils, which need a problem of 3 axes");
    }
    if (needs_slabs && grid[1] > 1) {
        return TF_REFUSE("grid is %d x %d, but slabs and 2D problems need %d x 1", grid[0], grid[1],
                         ranks);
    }
    return TUNEFFT_OK;
}

static tunefft_status read_own(const tunefft_problem *user, const tunefft_mpi_plan_options *options,
                               int ranks, tfm_request *request)
{
    if (!user) {
        return TF_REFUSE("problem is NULL");
    }
    tunefft_problem *problem = &request->problem;
    TF_TRY(tf_read_struct(user, "problem", problem, sizeof *problem));
    problem->struct_size = sizeof *problem;
    TF_TRY(tf_read_struct(options, "options", &request->options, sizeof request->options));
    TF_TRY(check_problem(problem));
    TF_TRY(check_options(&request->options));
    request->shape[0] = problem->shape[0];
    request->shape[1] = problem->rank == 3 ? problem->shape[1] : 1;
    request->shape[2] = problem->shape[problem->rank - 1];
    request->complex_bytes = problem->precision == TUNEFFT_F64 ? 16 : 8;
    return choose_grid(request, ranks);
}

tunefft_status tfm_request_read(MPI_Comm communicator, tunefft_status status,
                                const tunefft_problem *problem,
                                const tunefft_mpi_plan_options *options, tfm_request *request)
{
    int ranks = 0;
    MPI_Comm_size(communicator, &ranks);
    *request = (tfm_request){0};
    status = status == TUNEFFT_OK ? read_own(problem, options, ranks, request) : status;

    const tunefft_problem *read = &request->problem;
    const tfm_setting settings[] = {
        {"kind", read->kind},
        {"precision", read->precision},
        {"the problem's rank", read->rank},
        {"shape[0]", (double)read->shape[0]},
        {"shape[1]", (double)read->shape[1]},
        {"shape[2]", read->rank == 3 ? (double)read->shape[2] : 0},
        {"placement", read->placement},
        {"directions", read->directions},
        {"norm", read->norm},
        {"forward_scale", read->forward_scale},
        {"inverse_scale", read->inverse_scale},
        {"decomposition", request->options.decomposition},
        {"grid[0]", request->grid[0]},
        {"transposed", request->options.transposed != 0},
        {"chunk_bytes", (double)request->options.chunk_bytes},
        {"effort", request->options.effort},
        {"family", request->options.family},
        {"budget_seconds", request->options.budget_seconds},
    };
    _Static_assert(sizeof settings / sizeof *settings <= TFM_MAX_SETTINGS, "too many settings");
    return tfm_agree_on(communicator, status, settings, sizeof settings / sizeof *settings);
}

double tfm_request_scale(const tfm_request *request, tunefft_direction direction)
{
    const tunefft_problem *problem = &request->problem;
    const bool inverse = direction == TUNEFFT_INVERSE;
    const double given = inverse ? problem->inverse_scale : problem->forward_scale;
    const long double points =
        (long double)(request->shape[0] * request->shape[1] * request->shape[2]);
    if (given != 0) {
        return given;
    }
    if (problem->norm == TUNEFFT_NORM_ORTHO) {
        return (double)(1 / sqrtl(points));
    }
    const tunefft_norm scaled = inverse ? TUNEFFT_NORM_BACKWARD : TUNEFFT_NORM_FORWARD;
    return problem->norm == scaled ? (double)(1 / points) : 1;
}
