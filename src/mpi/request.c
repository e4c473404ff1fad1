/* Checks the problem and the options, compares them between ranks, and chooses the grid. */
#include "request.h"

#include "status.h"

#include <inttypes.h>
#include <math.h>

static bool has_strides(const tunefft_problem *problem)
{
    bool found = problem->batch > 1 && (problem->signal_distance || problem->spectrum_distance);
    for (uint32_t axis = 0; axis < problem->rank; axis++) {
        found = found || problem->signal_strides[axis] || problem->spectrum_strides[axis];
    }
    return found;
}

static tunefft_status check_problem(const tunefft_problem *problem)
{
    if (problem->factor || problem->columns || problem->column_count) {
        return TF_FAIL(TUNEFFT_ERROR_UNSUPPORTED, "a distributed transform takes no %s",
                       problem->factor ? "factor; multiply in a callback of the forward transform"
                                       : "columns; spectrum_lengths can prune it to a box");
    }
    TF_TRY(tfm_core(tunefft_problem_get_bytes(problem, NULL, NULL)));
    const struct {
        bool is_broken;
        const char *text;
    } rules[] = {
        {problem->rank != 2 && problem->rank != 3, "rank must be 2 or 3"},
        {has_strides(problem), "the boxes have the layout, so signal_strides, spectrum_strides and "
                               "the distances must be 0"},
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
    if ((unsigned)options->memory > TUNEFFT_MPI_NATIVE ||
        (unsigned)options->route > TUNEFFT_MPI_DIRECT) {
        return TF_REFUSE("memory is %u and route is %u; their values are 0 to 3 and 0 to 2",
                         options->memory, options->route);
    }
    return TUNEFFT_OK;
}

/* The local plans look at the rest of a callback. */
static tunefft_status read_callbacks(tfm_request *request)
{
    const tunefft_callback *given[] = {request->options.load, request->options.store};
    for (tfm_end end = TFM_INPUT; end <= TFM_OUTPUT; end++) {
        tunefft_callback callback;
        const char *name = end == TFM_INPUT ? "load" : "store";
        TF_TRY(tf_read_grown_struct(given[end], name, &callback, sizeof callback,
                                    offsetof(tunefft_callback, takes_element)));
        if (callback.takes_element) {
            return TF_FAIL(TUNEFFT_ERROR_UNSUPPORTED,
                           "%s: takes_element is set, but a distributed plan gives no coordinates; "
                           "they follow from the index and the rank's box",
                           name);
        }
        request->has_callback[end] = given[end] != NULL;
        request->callback_bytes[end] = callback.element_bytes;
        if (given[end] && request->options.memory == TUNEFFT_MPI_HOST) {
            return TF_FAIL(TUNEFFT_ERROR_UNSUPPORTED, "a plan for host arrays takes no callbacks");
        }
        if (given[end] && request->problem.kind == TUNEFFT_REAL &&
            request->problem.directions == TUNEFFT_BOTH_DIRECTIONS) {
            return TF_REFUSE("directions must name one direction of a real problem with callbacks");
        }
    }
    return TUNEFFT_OK;
}

static void read_axes(tfm_request *request)
{
    const tunefft_problem *problem = &request->problem;
    request->shape[1] = 1;
    request->shape[TFM_FIELDS] = problem->batch ? problem->batch : 1;
    request->halved_axis = TFM_NO_AXIS;
    for (uint32_t i = 0; i < problem->rank; i++) {
        const int axis = tfm_own_axis(request, i);
        request->shape[axis] = problem->shape[i];
        if (problem->axes == 0 || tfm_has_axis(problem->axes, (int)i)) {
            request->axes |= 1U << (unsigned)axis;
            request->halved_axis = problem->kind == TUNEFFT_REAL ? axis : TFM_NO_AXIS;
            request->kinds[axis] = problem->axis_kinds[i] ? problem->axis_kinds[i] : problem->kind;
        }
    }
}

static void read_pruning(tfm_request *request, tfm_side side, const uint64_t *lengths,
                         const tunefft_part *parts)
{
    uint64_t *held = request->held[side];
    for (int axis = 0; axis < TFM_DIMENSIONS; axis++) {
        const bool is_halved = side == TFM_SPECTRUM && axis == request->halved_axis;
        held[axis] = is_halved ? request->shape[axis] / 2 + 1 : request->shape[axis];
    }
    for (uint32_t i = 0; i < request->problem.rank; i++) {
        const int axis = tfm_own_axis(request, i);
        held[axis] = lengths[i] ? lengths[i] : held[axis];
        request->parts[side][axis] = parts[i];
    }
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
                               (uint64_t)ranks <= request->held[TFM_SIGNAL][0] &&
                               (uint64_t)ranks <= request->held[TFM_SPECTRUM][1];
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
    TF_TRY(tf_read_grown_struct(user, "problem", problem, sizeof *problem,
                                offsetof(tunefft_problem, signal_lengths)));
    problem->struct_size = sizeof *problem;
    TF_TRY(tf_read_grown_struct(options, "options", &request->options, sizeof request->options,
                                offsetof(tunefft_mpi_plan_options, signal)));
    TF_TRY(check_problem(problem));
    TF_TRY(check_options(&request->options));
    TF_TRY(read_callbacks(request));
    read_axes(request);
    read_pruning(request, TFM_SIGNAL, problem->signal_lengths, problem->signal_parts);
    read_pruning(request, TFM_SPECTRUM, problem->spectrum_lengths, problem->spectrum_parts);
    request->scalar_bytes = problem->precision == TUNEFFT_F64 ? sizeof(double) : sizeof(float);
    return choose_grid(request, ranks);
}

/* The settings of one of the problem's arrays. */
#define OF_AXIS(field, i)                                                                          \
    {                                                                                              \
#field "[" #i "]", (i) < read->rank ? (double)read->field[i] : 0                           \
    }
#define BY_AXIS(field) OF_AXIS(field, 0), OF_AXIS(field, 1), OF_AXIS(field, 2)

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
        BY_AXIS(shape),
        {"batch", (double)request->shape[TFM_FIELDS]},
        {"axes", read->axes ? read->axes : (read->rank == 3 ? 7 : 3)},
        {"the kind of the first axis", request->kinds[0]},
        {"the kind of the middle axis", request->kinds[1]},
        {"the kind of the last axis", request->kinds[2]},
        BY_AXIS(signal_lengths),
        BY_AXIS(spectrum_lengths),
        BY_AXIS(signal_parts),
        BY_AXIS(spectrum_parts),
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
        {"signal != NULL", request->options.signal != NULL},
        {"spectrum != NULL", request->options.spectrum != NULL},
        {"load != NULL", request->has_callback[TFM_INPUT]},
        {"store != NULL", request->has_callback[TFM_OUTPUT]},
    };
    _Static_assert(sizeof settings / sizeof *settings <= TFM_MAX_SETTINGS, "too many settings");
    return tfm_agree_on(communicator, status, settings, sizeof settings / sizeof *settings);
}

/* The N of tunefft_norm. */
static long double logical_points(const tfm_request *request)
{
    long double points = 1;
    for (int axis = 0; axis < TFM_AXES; axis++) {
        const tunefft_kind kind = request->kinds[axis];
        const long double n = (long double)request->shape[axis];
        const bool is_mirrored = kind >= TUNEFFT_DCT1 && kind <= TUNEFFT_DST4;
        if (tfm_has_axis(request->axes, axis)) {
            points *= is_mirrored ? 2 * (n + (kind == TUNEFFT_DST1) - (kind == TUNEFFT_DCT1)) : n;
        }
    }
    return points;
}

double tfm_request_scale(const tfm_request *request, tunefft_direction direction)
{
    const tunefft_problem *problem = &request->problem;
    const bool inverse = direction == TUNEFFT_INVERSE;
    const double given = inverse ? problem->inverse_scale : problem->forward_scale;
    const long double points = logical_points(request);
    if (given != 0) {
        return given;
    }
    if (problem->norm == TUNEFFT_NORM_ORTHO) {
        return (double)(1 / sqrtl(points));
    }
    const tunefft_norm scaled = inverse ? TUNEFFT_NORM_BACKWARD : TUNEFFT_NORM_FORWARD;
    return problem->norm == scaled ? (double)(1 / points) : 1;
}
