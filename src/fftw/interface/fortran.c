/* The rest of the legacy Fortran interface. FFTW's own subroutines reach into their plans, so none
 * may be left for it to serve. */
#include "precision.h"

FORTRAN(execute, handle *plan)
{
    API(execute)(*plan);
}

FORTRAN(execute_dft, handle *plan, pair *in, pair *out)
{
    API(execute_dft)(*plan, in, out);
}

FORTRAN(execute_dft_r2c, handle *plan, real *in, pair *out)
{
    API(execute_dft_r2c)(*plan, in, out);
}

FORTRAN(execute_dft_c2r, handle *plan, pair *in, real *out)
{
    API(execute_dft_c2r)(*plan, in, out);
}

FORTRAN(execute_r2r, handle *plan, real *in, real *out)
{
    API(execute_r2r)(*plan, in, out);
}

FORTRAN(execute_split_dft, handle *plan, real *ri, real *ii, real *ro, real *io)
{
    API(execute_split_dft)(*plan, ri, ii, ro, io);
}

FORTRAN(execute_split_dft_r2c, handle *plan, real *in, real *ro, real *io)
{
    API(execute_split_dft_r2c)(*plan, in, ro, io);
}

FORTRAN(execute_split_dft_c2r, handle *plan, real *ri, real *ii, real *out)
{
    API(execute_split_dft_c2r)(*plan, ri, ii, out);
}

FORTRAN(copy_plan, handle *copy, handle *plan)
{
    *copy = API(copy_plan)(*plan);
}

FORTRAN(destroy_plan, handle *plan)
{
    API(destroy_plan)(*plan);
}

FORTRAN(print_plan, handle *plan)
{
    API(print_plan)(*plan);
    fflush(stdout); /* Fortran has buffers of its own. */
}

FORTRAN(flops, handle *plan, double *additions, double *multiplications, double *fused)
{
    API(flops)(*plan, additions, multiplications, fused);
}

FORTRAN(cost, double *cost, handle *plan)
{
    *cost = API(cost)(*plan);
}

FORTRAN(estimate_cost, double *cost, handle *plan)
{
    *cost = API(estimate_cost)(*plan);
}

FORTRAN(set_timelimit, const double *seconds)
{
    API(set_timelimit)(*seconds);
}

FORTRAN(cleanup, void)
{
    API(cleanup)();
}

FORTRAN(init_threads, int *succeeded)
{
    *succeeded = API(init_threads)();
}

FORTRAN(plan_with_nthreads, const int *count)
{
    API(plan_with_nthreads)(*count);
}

FORTRAN(planner_nthreads, int *count)
{
    *count = API(planner_nthreads)();
}

FORTRAN(cleanup_threads, void)
{
    API(cleanup_threads)();
}

FORTRAN(forget_wisdom, void)
{
    API(forget_wisdom)();
}

FORTRAN(import_system_wisdom, int *succeeded)
{
    *succeeded = API(import_system_wisdom)();
}

typedef struct channel {
    void (*write)(char *character, void *data);
    void (*read)(int *character, void *data);
    void *data;
} channel;

static void write_by_reference(char character, void *data)
{
    const channel *to = data;
    to->write(&character, to->data);
}

static int read_by_reference(void *data)
{
    const channel *from = data;
    int character = EOF;
    from->read(&character, from->data);
    return character < 0 ? EOF : character;
}

FORTRAN(export_wisdom, void (*write)(char *, void *), void *data)
{
    API(export_wisdom)(write_by_reference, &(channel){.write = write, .data = data});
}

FORTRAN(import_wisdom, int *succeeded, void (*read)(int *, void *), void *data)
{
    *succeeded = API(import_wisdom)(read_by_reference, &(channel){.read = read, .data = data});
}
