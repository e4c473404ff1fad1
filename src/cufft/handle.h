/* What stands behind a cufftHandle. cuFFT leaves it to the program to keep two threads from using
 * one at once. */
#ifndef TFC_HANDLE_H
#define TFC_HANDLE_H

#include "cache.h"
#include "functions.h"
#include "outside.h"
#include "request.h"

enum { TFC_PROPERTIES = 2 };

typedef struct tfc_handle {
    void *stream;
    bool leaves_area; /* The program sets the work area. */
    void *area;
    void *own_area;
    size_t area_bytes; /* As the program was told. */
    uint64_t max_scratch_bytes;
    long long properties[TFC_PROPERTIES];

    bool is_made;
    tfc_request request;
    tunefft_context *context;
    /* Only an execution says whether it is an inverse, and whether it is in place. */
    tfc_cached *plans[2][2];

    bool is_foreign; /* All calls go to this handle of NVIDIA's library. */
    int original;
} tfc_handle;

/* NULL unless the number is that of a living handle. */
tfc_handle *tfc_find_handle(int number);

/* Declares `plan`. Returns from the caller if the handle is invalid, or with what NVIDIA's
 * `function` gives for the other arguments if the plan is that library's. */
#define TFC_ENTER(plan, handle, function, ...)                                                     \
    tfc_handle *plan = tfc_find_handle(handle);                                                    \
    if (!plan || plan->is_foreign) {                                                               \
        return plan ? TFC_ORIGINAL(function, plan->original, __VA_ARGS__) : CUFFT_INVALID_PLAN;    \
    }

/* Plans the request, and gives the size of its work area. The handle does not change otherwise. */
int tfc_measure(tfc_handle *plan, const tfc_request *request, size_t *bytes);

/* Gives back its plans. */
void tfc_unplan(tfc_handle *plan);

/* Gives a plan whose request is set the size of its work area, and that area if it is ours. */
int tfc_complete(tfc_handle *plan);

/* Repeats all that was done to the handle on one of NVIDIA's library. */
int tfc_hand_over(tfc_handle *plan, const char *why);

/* cufftXtMakePlanMany() or cufftXtGetSizeMany() on that library's handle. */
int tfc_ask_original(int original, const tfc_request *request, bool makes, size_t *bytes);

#endif
