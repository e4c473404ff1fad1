/* Everything that takes a plan. Under LD_PRELOAD these also get the plans that FFTW's MPI library
 * makes, and the trial plans that FFTW's planner destroys. Those go back to FFTW. */
#include "messages.h"
#include "plan.h"
#include "precision.h"

#include <stdlib.h>

/* NULL for a plan of FFTW itself. */
static tfw_plan *ours(handle plan)
{
    if (!plan) {
        tfw_die("the plan is NULL, which a planner gives for a problem that it cannot plan");
    }
    return tfw_plan_recognise(plan);
}

static bool run_split(handle plan, tfw_arrays arrays)
{
    tfw_plan *own = ours(plan);
    if (own) {
        tfw_plan_execute(own, &arrays);
    }
    return own != NULL;
}

static bool run_interleaved(handle plan, void *in, void *out)
{
    const tfw_plan *own = ours(plan);
    return own && run_split(plan, tfw_interleaved_arrays(tfw_plan_request(own), in, out));
}

void API(execute)(handle plan)
{
    tfw_plan *own = ours(plan);
    if (own) {
        tfw_plan_execute(own, NULL);
    } else {
        NEED_ORIGINAL(execute)(plan);
    }
}

void API(execute_dft)(handle plan, pair *in, pair *out)
{
    if (!run_interleaved(plan, in, out)) {
        NEED_ORIGINAL(execute_dft)(plan, in, out);
    }
}

void API(execute_dft_r2c)(handle plan, real *in, pair *out)
{
    if (!run_interleaved(plan, in, out)) {
        NEED_ORIGINAL(execute_dft_r2c)(plan, in, out);
    }
}

void API(execute_dft_c2r)(handle plan, pair *in, real *out)
{
    if (!run_interleaved(plan, in, out)) {
        NEED_ORIGINAL(execute_dft_c2r)(plan, in, out);
    }
}

void API(execute_r2r)(handle plan, real *in, real *out)
{
    if (!run_interleaved(plan, in, out)) {
        NEED_ORIGINAL(execute_r2r)(plan, in, out);
    }
}

void API(execute_split_dft)(handle plan, real *ri, real *ii, real *ro, real *io)
{
    if (!run_split(plan, tfw_split_arrays(ri, ii, ro, io))) {
        NEED_ORIGINAL(execute_split_dft)(plan, ri, ii, ro, io);
    }
}

void API(execute_split_dft_r2c)(handle plan, real *in, real *ro, real *io)
{
    if (!run_split(plan, tfw_split_arrays(in, NULL, ro, io))) {
        NEED_ORIGINAL(execute_split_dft_r2c)(plan, in, ro, io);
    }
}

void API(execute_split_dft_c2r)(handle plan, real *ri, real *ii, real *out)
{
    if (!run_split(plan, tfw_split_arrays(ri, ii, out, NULL))) {
        NEED_ORIGINAL(execute_split_dft_c2r)(plan, ri, ii, out);
    }
}

handle API(copy_plan)(handle plan)
{
    tfw_plan *own = tfw_plan_recognise(plan);
    if (own) {
        tfw_plan_retain(own);
        return plan;
    }
    /* FFTW 3.3.10 and earlier have no such function. */
    handle (*copy)(handle) = plan ? FIND_ORIGINAL(copy_plan) : NULL;
    return copy ? copy(plan) : NULL;
}

void API(destroy_plan)(handle plan)
{
    tfw_plan *own = tfw_plan_recognise(plan);
    if (own) {
        tfw_plan_release(own);
    } else if (plan) {
        NEED_ORIGINAL(destroy_plan)(plan);
    }
}

void API(flops)(handle plan, double *additions, double *multiplications, double *fused)
{
    const tfw_plan *own = ours(plan);
    if (!own) {
        NEED_ORIGINAL(flops)(plan, additions, multiplications, fused);
        return;
    }
    /* A butterfly of radix 2 has six additions and four multiplications. */
    const double fifth = tfw_flops(tfw_plan_request(own)) / 5;
    *additions = 3 * fifth;
    *multiplications = 2 * fifth;
    *fused = 0;
}

double API(cost)(handle plan)
{
    const tfw_plan *own = ours(plan);
    return own ? tfw_flops(tfw_plan_request(own)) : NEED_ORIGINAL(cost)(plan);
}

double API(estimate_cost)(handle plan)
{
    const tfw_plan *own = ours(plan);
    return own ? tfw_flops(tfw_plan_request(own)) : NEED_ORIGINAL(estimate_cost)(plan);
}

char *API(sprint_plan)(handle plan)
{
    const tfw_plan *own = ours(plan);
    if (!own) {
        return NEED_ORIGINAL(sprint_plan)(plan);
    }
    char name[TFW_NAME_BYTES];
    tfw_write_name(tfw_plan_request(own), name);
    const size_t bytes = sizeof name + sizeof "(tunefft )";
    char *text = malloc(bytes);
    if (text) {
        snprintf(text, bytes, "(%s %s)", tfw_plan_worker(own), name);
    }
    return text;
}

void API(fprint_plan)(handle plan, FILE *file)
{
    char *text = API(sprint_plan)(plan);
    if (text) {
        fputs(text, file);
    }
    free(text);
}

void API(print_plan)(handle plan)
{
    API(fprint_plan)(plan, stdout);
}
