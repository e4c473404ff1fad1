/* The four families that take a request: plan, make a plan, get its size, and estimate that. */
#include "handle.h"

/* The work area is that of a forward transform out of place. An execution that needs more borrows
 * it. Data that fills the device can only be meant to stay in place. */
static int take_usual_plan(tfc_handle *plan, const tfc_request *request, tfc_cached **taken)
{
    TFC_TRY(tfc_check_request(request));
    TFC_TRY(plan->context ? CUFFT_SUCCESS : tfc_get_context(&plan->context));
    int result = CUFFT_ALLOC_FAILED;
    for (int in_place = 0; in_place < 2 && result == CUFFT_ALLOC_FAILED; in_place++) {
        const tunefft_problem problem = tfc_problem_of(request, false, in_place);
        result = tfc_take_plan(plan->context, &problem, plan->max_scratch_bytes, taken);
    }
    return result;
}

int tfc_measure(tfc_handle *plan, const tfc_request *request, size_t *bytes)
{
    tfc_cached *taken = NULL;
    TFC_TRY(take_usual_plan(plan, request, &taken));
    *bytes = taken->scratch_bytes;
    tfc_give_back(taken);
    return CUFFT_SUCCESS;
}

int tfc_complete(tfc_handle *plan)
{
    tfc_cached *taken = NULL;
    TFC_TRY(take_usual_plan(plan, &plan->request, &taken));
    plan->plans[0][taken->problem.placement == TUNEFFT_IN_PLACE] = taken;
    plan->area_bytes = taken->scratch_bytes;
    if (plan->area_bytes > 0 && !plan->leaves_area) {
        TFC_TRY(tfc_allocate(plan->area_bytes, &plan->own_area));
        plan->area = plan->own_area;
    }
    return CUFFT_SUCCESS;
}

/* Whether cuFFT may have better luck. Without it the result stays ours. */
static bool hands_over(tfc_handle *plan, int result)
{
    const bool is_ours = result == CUFFT_NOT_SUPPORTED || result == CUFFT_SETUP_FAILED ||
                         result == CUFFT_INTERNAL_ERROR;
    return plan->is_foreign ||
           (is_ours && tfc_hand_over(plan, "tunefft cannot plan it") == CUFFT_SUCCESS);
}

static int make_plan(int handle, tfc_request request, size_t *bytes)
{
    tfc_handle *plan = tfc_find_handle(handle);
    if (!plan || plan->is_made || !bytes) {
        return bytes ? CUFFT_INVALID_PLAN : CUFFT_INVALID_VALUE;
    }
    plan->request = request;
    const int result = plan->is_foreign ? CUFFT_SUCCESS : tfc_complete(plan);
    if (result == CUFFT_SUCCESS && !plan->is_foreign) {
        plan->is_made = true;
        *bytes = plan->area_bytes;
        return CUFFT_SUCCESS;
    }
    tfc_unplan(plan);
    return hands_over(plan, result) ? tfc_ask_original(plan->original, &request, true, bytes)
                                    : result;
}

static int get_size(int handle, tfc_request request, size_t *bytes)
{
    tfc_handle *plan = tfc_find_handle(handle);
    if (!plan || !bytes) {
        return plan ? CUFFT_INVALID_VALUE : CUFFT_INVALID_PLAN;
    }
    const int result = plan->is_foreign ? CUFFT_SUCCESS : tfc_measure(plan, &request, bytes);
    return hands_over(plan, result) ? tfc_ask_original(plan->original, &request, false, bytes)
                                    : result;
}

static int plan_anew(int *handle, tfc_request request)
{
    TFC_TRY(cufftCreate(handle));
    const int result = make_plan(*handle, request, &(size_t){0});
    if (result != CUFFT_SUCCESS) {
        cufftDestroy(*handle);
        *handle = 0;
    }
    return result;
}

static int estimate(tfc_request request, size_t *bytes)
{
    int handle = 0;
    TFC_TRY(cufftCreate(&handle));
    const int result = get_size(handle, request, bytes);
    cufftDestroy(handle);
    return result;
}

/* ---- The forms of a request ---- */

static tfc_request typed(tfc_request request, int type)
{
    tfc_set_type(&request, type);
    return request;
}

static tfc_request read_1d(int nx, int type, int batch)
{
    return typed((tfc_request){1, {nx}, batch}, type);
}

static tfc_request read_2d(int nx, int ny, int type)
{
    return typed((tfc_request){2, {nx, ny}, 1}, type);
}

static tfc_request read_3d(int nx, int ny, int nz, int type)
{
    return typed((tfc_request){3, {nx, ny, nz}, 1}, type);
}

/* Without lengths the request has zeros, which are refused. */
#define DEFINE_READER(name, integer)                                                               \
    static tfc_request name(TFC_LAYOUT(integer))                                                   \
    {                                                                                              \
        tfc_request request = {rank, .batch = batch, .input = {inembed, {0}, istride, idist},      \
                               .output = {onembed, {0}, ostride, odist}};                          \
        for (int axis = 0; n && axis < rank && axis < CUFFT_MAX_RANK; axis++) {                    \
            request.lengths[axis] = n[axis];                                                       \
            request.input.stored[axis] = inembed ? inembed[axis] : 0;                              \
            request.output.stored[axis] = onembed ? onembed[axis] : 0;                             \
        }                                                                                          \
        return typed(request, type);                                                               \
    }

// NOLINTBEGIN(readability-non-const-parameter): the types are cuFFT's.
DEFINE_READER(read_Many, int)
DEFINE_READER(read_many_64, long long)
// NOLINTEND(readability-non-const-parameter)

#define DEFINE_FORM(form, parameters, arguments)                                                   \
    CUFFT_API cufftPlan##form(int *handle, TFC_LIST parameters)                                    \
    {                                                                                              \
        return plan_anew(handle, read_##form arguments);                                           \
    }                                                                                              \
    CUFFT_API cufftMakePlan##form(int handle, TFC_LIST parameters, size_t *bytes)                  \
    {                                                                                              \
        return make_plan(handle, read_##form arguments, bytes);                                    \
    }                                                                                              \
    CUFFT_API cufftGetSize##form(int handle, TFC_LIST parameters, size_t *bytes)                   \
    {                                                                                              \
        return get_size(handle, read_##form arguments, bytes);                                     \
    }                                                                                              \
    CUFFT_API cufftEstimate##form(TFC_LIST parameters, size_t *bytes)                              \
    {                                                                                              \
        return estimate(read_##form arguments, bytes);                                             \
    }

TFC_FORMS(DEFINE_FORM)

CUFFT_API cufftMakePlanMany64(int handle, TFC_LAYOUT(long long), size_t *bytes)
{
    return make_plan(handle, read_many_64(TFC_LAYOUT_ARGUMENTS), bytes);
}

CUFFT_API cufftGetSizeMany64(int handle, TFC_LAYOUT(long long), size_t *bytes)
{
    return get_size(handle, read_many_64(TFC_LAYOUT_ARGUMENTS), bytes);
}

#define DEFINE_XT(name, work)                                                                      \
    CUFFT_API name(int handle, TFC_XT_LAYOUT)                                                      \
    {                                                                                              \
        const int type = 0;                                                                        \
        tfc_request request = read_many_64(TFC_LAYOUT_ARGUMENTS);                                  \
        request.input.type = input_type;                                                           \
        request.output.type = output_type;                                                         \
        request.execution_type = execution_type;                                                   \
        return work(handle, request, bytes);                                                       \
    }

DEFINE_XT(cufftXtMakePlanMany, make_plan)
DEFINE_XT(cufftXtGetSizeMany, get_size)
