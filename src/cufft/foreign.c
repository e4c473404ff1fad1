/* Hands a plan over to NVIDIA's library, for all that tunefft does not do. */
#include "handle.h"

int tfc_ask_original(int original, const tfc_request *request, bool makes, size_t *bytes)
{
    tfc_request copy = *request;
    tfc_side *in = &copy.input;
    tfc_side *out = &copy.output;
#define ASK(function)                                                                              \
    TFC_ORIGINAL(function, original, copy.rank, copy.lengths, in->is_advanced ? in->stored : NULL, \
                 in->stride, in->distance, in->type, out->is_advanced ? out->stored : NULL,        \
                 out->stride, out->distance, out->type, copy.batch, bytes, copy.execution_type)
    return makes ? ASK(cufftXtMakePlanMany) : ASK(cufftXtGetSizeMany);
}

/* The program's work area has the size that we asked for, so a plan that is made gets its own. */
static int repeat_on(const tfc_handle *plan, int original)
{
    size_t bytes = 0;
    for (int i = 0; i < TFC_PROPERTIES; i++) {
        if (plan->properties[i] != 0) {
            TFC_TRY(TFC_ORIGINAL(cufftSetPlanPropertyInt64, original, i + 1, plan->properties[i]));
        }
    }
    TFC_TRY(TFC_ORIGINAL(cufftSetAutoAllocation, original, plan->is_made || !plan->leaves_area));
    if (plan->is_made) {
        TFC_TRY(tfc_ask_original(original, &plan->request, true, &bytes));
    }
    return plan->stream ? TFC_ORIGINAL(cufftSetStream, original, plan->stream) : CUFFT_SUCCESS;
}

int tfc_hand_over(tfc_handle *plan, const char *why)
{
    int original = 0;
    if (plan->is_foreign) {
        return CUFFT_SUCCESS;
    }
    tfc_log(tfc_find_original("cufftCreate") ? "leaving a plan to cuFFT"
                                             : "not served, and cuFFT is not loaded",
            why);
    TFC_TRY(TFC_ORIGINAL(cufftCreate, &original));
    const int result = repeat_on(plan, original);
    if (result != CUFFT_SUCCESS) {
        (void)TFC_ORIGINAL(cufftDestroy, original);
        return result;
    }
    plan->is_foreign = true;
    plan->original = original;
    return CUFFT_SUCCESS;
}

#define DEFINE(name, parameters, arguments)                                                        \
    CUFFT_API name(int handle, TFC_LIST parameters)                                                \
    {                                                                                              \
        tfc_handle *plan = tfc_find_handle(handle);                                                \
        TFC_TRY(plan ? tfc_hand_over(plan, #name) : CUFFT_INVALID_PLAN);                           \
        return TFC_ORIGINAL(name, plan->original, TFC_LIST arguments);                             \
    }

TFC_FOREIGN_FUNCTIONS(DEFINE)

CUFFT_API cufftXtFree(void *descriptor)
{
    return TFC_ORIGINAL(cufftXtFree, descriptor);
}
