/* What a program has asked cuFFT to plan, in the form of cufftXtMakePlanMany(), and the problem of
 * tunefft that it is. Nothing here needs a device. */
#ifndef TFC_REQUEST_H
#define TFC_REQUEST_H

#include "abi.h"
#include "tunefft_problem.h"

#include <stdbool.h>

/* Element (x, y, z) of entry b is at  b distance + ((x stored[1] + y) stored[2] + z) stride. */
typedef struct tfc_side {
    bool is_advanced; /* If not, the side is packed, and the next three do not count. */
    long long stored[CUFFT_MAX_RANK];
    long long stride;
    long long distance;
    int type;
} tfc_side;

typedef struct tfc_request {
    int rank;
    long long lengths[CUFFT_MAX_RANK];
    long long batch;
    tfc_side input;
    tfc_side output;
    int execution_type;
} tfc_request;

/* Gives the request the types of a cufftType. If there is no such type, they are invalid. */
void tfc_set_type(tfc_request *request, int type);

/* Returns CUFFT_NOT_SUPPORTED for what only cuFFT itself can do. */
int tfc_check_request(const tfc_request *request);

bool tfc_is_real(int type);

/* The problem of one execution of a checked request. Its `directions` are those to enqueue. */
tunefft_problem tfc_problem_of(const tfc_request *request, bool is_inverse, bool in_place);

#endif
