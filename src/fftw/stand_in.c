/* Plans of FFTW itself. Its split guru interface takes a request as it is. All arrays are passed as
 * untyped pointers, so that one set of calls serves both precisions. */
#include "stand_in.h"

#include "base/os.h"
#include "fftw3.h"
#include "kinds.h"
#include "messages.h"
#include "original.h"

#include <stdlib.h>

struct tfw_stand_in {
    void *plan;
    tfw_kind kind;
    tfw_function execute;
    tfw_function destroy;
};

typedef const fftw_iodim64 *dims;
typedef void *(*planner_of_three)(int, dims, int, dims, void *, void *, void *, unsigned);
typedef void *(*planner_of_four)(int, dims, int, dims, void *, void *, void *, void *, unsigned);

static const struct {
    const char *plan;
    const char *execute;
} names[] = {
    [TFW_C2C] = {"plan_guru64_split_dft", "execute_split_dft"},
    [TFW_R2C] = {"plan_guru64_split_dft_r2c", "execute_split_dft_r2c"},
    [TFW_C2R] = {"plan_guru64_split_dft_c2r", "execute_split_dft_c2r"},
    [TFW_R2R] = {"plan_guru64_r2r", "execute_r2r"},
};

static tf_mutex lock = TF_MUTEX_INIT;
static tf_once guarding = TF_ONCE_INIT;

static void take_lock(void)
{
    tf_lock(&lock);
}

void tfw_unlock_original(void)
{
    tf_unlock(&lock);
}

static void guard_forks(void)
{
    tf_hold_across_forks(take_lock, tfw_unlock_original);
}

void tfw_lock_original(void)
{
    tf_run_once(&guarding, guard_forks);
    take_lock();
}

/* The arrays that exist, in the order of FFTW's parameters. */
static void list_arrays(tfw_kind kind, const tfw_arrays *arrays, void *list[4])
{
    int count = 0;
    list[count++] = arrays->re[TFW_INPUT];
    if (kind == TFW_C2C || kind == TFW_C2R) {
        list[count++] = arrays->im[TFW_INPUT];
    }
    list[count++] = arrays->re[TFW_OUTPUT];
    list[count] = arrays->im[TFW_OUTPUT];
}

static void write_dims(const tfw_axis *axes, int count, fftw_iodim64 *list)
{
    for (int i = 0; i < count; i++) {
        list[i] = (fftw_iodim64){axes[i].length, axes[i].strides[0], axes[i].strides[1]};
    }
}

static void *call_planner(tfw_function planner, const tfw_request *request,
                          const tfw_arrays *arrays, unsigned flags)
{
    fftw_iodim64 axes[TFW_MAX_AXES];
    fftw_iodim64 loops[TFW_MAX_AXES];
    fftw_r2r_kind kinds[TFW_MAX_AXES];
    void *list[4];
    write_dims(request->axes, request->rank, axes);
    write_dims(request->loops, request->loop_count, loops);
    list_arrays(request->kind, arrays, list);
    if (request->kind == TFW_C2C) {
        return ((planner_of_four)planner)(request->rank, axes, request->loop_count, loops, list[0],
                                          list[1], list[2], list[3], flags);
    }
    for (int i = 0; request->kind == TFW_R2R && i < request->rank; i++) {
        kinds[i] = tfw_kind_to_fftw(request->axes[i].kind);
    }
    return ((planner_of_three)planner)(request->rank, axes, request->loop_count, loops, list[0],
                                       list[1], request->kind == TFW_R2R ? kinds : list[2], flags);
}

tfw_stand_in *tfw_stand_in_create(const tfw_request *request, const tfw_arrays *arrays,
                                  unsigned flags, const char *why)
{
    static bool has_told;
    const tunefft_precision precision = request->precision;
    const tfw_function planner = tfw_find_original(precision, names[request->kind].plan);
    tfw_stand_in *stand_in = planner ? malloc(sizeof *stand_in) : NULL;
    if (!stand_in) {
        return NULL;
    }
    stand_in->kind = request->kind;
    stand_in->execute = tfw_need_original(precision, names[request->kind].execute);
    stand_in->destroy = tfw_need_original(precision, "destroy_plan");
    tfw_lock_original();
    stand_in->plan = call_planner(planner, request, arrays, flags);
    if (stand_in->plan && why && !has_told) {
        has_told = true;
        tfw_say("FFTW itself takes over where the device cannot serve: %s", why);
    }
    tfw_unlock_original();
    if (!stand_in->plan) {
        free(stand_in);
        return NULL;
    }
    return stand_in;
}

void tfw_stand_in_execute(const tfw_stand_in *stand_in, const tfw_arrays *arrays)
{
    void *list[4];
    list_arrays(stand_in->kind, arrays, list);
    if (stand_in->kind == TFW_C2C) {
        ((void (*)(void *, void *, void *, void *, void *))stand_in->execute)(
            stand_in->plan, list[0], list[1], list[2], list[3]);
    } else if (stand_in->kind == TFW_R2R) {
        ((void (*)(void *, void *, void *))stand_in->execute)(stand_in->plan, list[0], list[1]);
    } else {
        ((void (*)(void *, void *, void *, void *))stand_in->execute)(stand_in->plan, list[0],
                                                                      list[1], list[2]);
    }
}

void tfw_stand_in_destroy(tfw_stand_in *stand_in)
{
    if (stand_in) {
        tfw_lock_original();
        ((void (*)(void *))stand_in->destroy)(stand_in->plan);
        tfw_unlock_original();
        free(stand_in);
    }
}
