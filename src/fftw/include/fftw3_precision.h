/* The types and functions of one precision. Include fftw3.h, which reads this file once for each.
 *
 * Any function may be called from any thread, the planners too. */

typedef struct TFW(plan_s) * TFW_PLAN;
typedef enum tunefft_fftw_r2r_kind TFW(r2r_kind);
typedef struct tunefft_fftw_iodim TFW(iodim);
typedef struct tunefft_fftw_iodim64 TFW(iodim64);
typedef void (*TFW(write_char_func))(char character, void *data);
typedef int (*TFW(read_char_func))(void *data); /* Gives EOF at the end. */

/* ---- Planners --------------------------------------------------------------------------------
 *
 * They touch no array, and give NULL for a problem that cannot be planned. Arrays are row-major.
 * A real transform halves its last axis to n/2 + 1, and in place pads the reals to twice that. */

TFW_PLAN TFW(plan_dft)(int rank, const int *n, TFW_COMPLEX *in, TFW_COMPLEX *out, int sign,
                       unsigned flags);
TFW_PLAN TFW(plan_dft_1d)(int n0, TFW_COMPLEX *in, TFW_COMPLEX *out, int sign, unsigned flags);
TFW_PLAN TFW(plan_dft_2d)(int n0, int n1, TFW_COMPLEX *in, TFW_COMPLEX *out, int sign,
                          unsigned flags);
TFW_PLAN TFW(plan_dft_3d)(int n0, int n1, int n2, TFW_COMPLEX *in, TFW_COMPLEX *out, int sign,
                          unsigned flags);

TFW_PLAN TFW(plan_dft_r2c)(int rank, const int *n, TFW_REAL *in, TFW_COMPLEX *out, unsigned flags);
TFW_PLAN TFW(plan_dft_r2c_1d)(int n0, TFW_REAL *in, TFW_COMPLEX *out, unsigned flags);
TFW_PLAN TFW(plan_dft_r2c_2d)(int n0, int n1, TFW_REAL *in, TFW_COMPLEX *out, unsigned flags);
TFW_PLAN TFW(plan_dft_r2c_3d)(int n0, int n1, int n2, TFW_REAL *in, TFW_COMPLEX *out,
                              unsigned flags);

TFW_PLAN TFW(plan_dft_c2r)(int rank, const int *n, TFW_COMPLEX *in, TFW_REAL *out, unsigned flags);
TFW_PLAN TFW(plan_dft_c2r_1d)(int n0, TFW_COMPLEX *in, TFW_REAL *out, unsigned flags);
TFW_PLAN TFW(plan_dft_c2r_2d)(int n0, int n1, TFW_COMPLEX *in, TFW_REAL *out, unsigned flags);
TFW_PLAN TFW(plan_dft_c2r_3d)(int n0, int n1, int n2, TFW_COMPLEX *in, TFW_REAL *out,
                              unsigned flags);

TFW_PLAN TFW(plan_r2r)(int rank, const int *n, TFW_REAL *in, TFW_REAL *out,
                       const fftw_r2r_kind *kinds, unsigned flags);
TFW_PLAN TFW(plan_r2r_1d)(int n0, TFW_REAL *in, TFW_REAL *out, fftw_r2r_kind kind0, unsigned flags);
TFW_PLAN TFW(plan_r2r_2d)(int n0, int n1, TFW_REAL *in, TFW_REAL *out, fftw_r2r_kind kind0,
                          fftw_r2r_kind kind1, unsigned flags);
TFW_PLAN TFW(plan_r2r_3d)(int n0, int n1, int n2, TFW_REAL *in, TFW_REAL *out, fftw_r2r_kind kind0,
                          fftw_r2r_kind kind1, fftw_r2r_kind kind2, unsigned flags);

/* `howmany` arrays, `dist` elements apart. Each is a corner of an array of the shape `nembed`, or
 * by default the whole, whose last axis has the stride `stride`. */
TFW_PLAN TFW(plan_many_dft)(int rank, const int *n, int howmany, TFW_COMPLEX *in,
                            const int *inembed, int istride, int idist, TFW_COMPLEX *out,
                            const int *onembed, int ostride, int odist, int sign, unsigned flags);
TFW_PLAN TFW(plan_many_dft_r2c)(int rank, const int *n, int howmany, TFW_REAL *in,
                                const int *inembed, int istride, int idist, TFW_COMPLEX *out,
                                const int *onembed, int ostride, int odist, unsigned flags);
TFW_PLAN TFW(plan_many_dft_c2r)(int rank, const int *n, int howmany, TFW_COMPLEX *in,
                                const int *inembed, int istride, int idist, TFW_REAL *out,
                                const int *onembed, int ostride, int odist, unsigned flags);
TFW_PLAN TFW(plan_many_r2r)(int rank, const int *n, int howmany, TFW_REAL *in, const int *inembed,
                            int istride, int idist, TFW_REAL *out, const int *onembed, int ostride,
                            int odist, const fftw_r2r_kind *kinds, unsigned flags);

/* Any strides. `dims` are transformed and `loops` are looped over. Split arrays have their real and
 * imaginary parts apart, and strides in reals; to go backward, swap the two parts on both sides. */
TFW_PLAN TFW(plan_guru_dft)(int rank, const fftw_iodim *dims, int loop_rank,
                            const fftw_iodim *loops, TFW_COMPLEX *in, TFW_COMPLEX *out, int sign,
                            unsigned flags);
TFW_PLAN TFW(plan_guru_dft_r2c)(int rank, const fftw_iodim *dims, int loop_rank,
                                const fftw_iodim *loops, TFW_REAL *in, TFW_COMPLEX *out,
                                unsigned flags);
TFW_PLAN TFW(plan_guru_dft_c2r)(int rank, const fftw_iodim *dims, int loop_rank,
                                const fftw_iodim *loops, TFW_COMPLEX *in, TFW_REAL *out,
                                unsigned flags);
TFW_PLAN TFW(plan_guru_r2r)(int rank, const fftw_iodim *dims, int loop_rank,
                            const fftw_iodim *loops, TFW_REAL *in, TFW_REAL *out,
                            const fftw_r2r_kind *kinds, unsigned flags);
TFW_PLAN TFW(plan_guru_split_dft)(int rank, const fftw_iodim *dims, int loop_rank,
                                  const fftw_iodim *loops, TFW_REAL *ri, TFW_REAL *ii, TFW_REAL *ro,
                                  TFW_REAL *io, unsigned flags);
TFW_PLAN TFW(plan_guru_split_dft_r2c)(int rank, const fftw_iodim *dims, int loop_rank,
                                      const fftw_iodim *loops, TFW_REAL *in, TFW_REAL *ro,
                                      TFW_REAL *io, unsigned flags);
TFW_PLAN TFW(plan_guru_split_dft_c2r)(int rank, const fftw_iodim *dims, int loop_rank,
                                      const fftw_iodim *loops, TFW_REAL *ri, TFW_REAL *ii,
                                      TFW_REAL *out, unsigned flags);

/* The same with 64-bit lengths and strides. */
TFW_PLAN TFW(plan_guru64_dft)(int rank, const fftw_iodim64 *dims, int loop_rank,
                              const fftw_iodim64 *loops, TFW_COMPLEX *in, TFW_COMPLEX *out,
                              int sign, unsigned flags);
TFW_PLAN TFW(plan_guru64_dft_r2c)(int rank, const fftw_iodim64 *dims, int loop_rank,
                                  const fftw_iodim64 *loops, TFW_REAL *in, TFW_COMPLEX *out,
                                  unsigned flags);
TFW_PLAN TFW(plan_guru64_dft_c2r)(int rank, const fftw_iodim64 *dims, int loop_rank,
                                  const fftw_iodim64 *loops, TFW_COMPLEX *in, TFW_REAL *out,
                                  unsigned flags);
TFW_PLAN TFW(plan_guru64_r2r)(int rank, const fftw_iodim64 *dims, int loop_rank,
                              const fftw_iodim64 *loops, TFW_REAL *in, TFW_REAL *out,
                              const fftw_r2r_kind *kinds, unsigned flags);
TFW_PLAN TFW(plan_guru64_split_dft)(int rank, const fftw_iodim64 *dims, int loop_rank,
                                    const fftw_iodim64 *loops, TFW_REAL *ri, TFW_REAL *ii,
                                    TFW_REAL *ro, TFW_REAL *io, unsigned flags);
TFW_PLAN TFW(plan_guru64_split_dft_r2c)(int rank, const fftw_iodim64 *dims, int loop_rank,
                                        const fftw_iodim64 *loops, TFW_REAL *in, TFW_REAL *ro,
                                        TFW_REAL *io, unsigned flags);
TFW_PLAN TFW(plan_guru64_split_dft_c2r)(int rank, const fftw_iodim64 *dims, int loop_rank,
                                        const fftw_iodim64 *loops, TFW_REAL *ri, TFW_REAL *ii,
                                        TFW_REAL *out, unsigned flags);

/* ---- Plans ----------------------------------------------------------------------------------- */

/* Transforms the arrays that the planner was given, and returns when the result is there. If the
 * device fails, it says why on standard error and calls abort(). */
void TFW(execute)(TFW_PLAN plan);

/* The same for other arrays. Many threads may use one plan at once. */
void TFW(execute_dft)(TFW_PLAN plan, TFW_COMPLEX *in, TFW_COMPLEX *out);
void TFW(execute_dft_r2c)(TFW_PLAN plan, TFW_REAL *in, TFW_COMPLEX *out);
void TFW(execute_dft_c2r)(TFW_PLAN plan, TFW_COMPLEX *in, TFW_REAL *out);
void TFW(execute_r2r)(TFW_PLAN plan, TFW_REAL *in, TFW_REAL *out);
void TFW(execute_split_dft)(TFW_PLAN plan, TFW_REAL *ri, TFW_REAL *ii, TFW_REAL *ro, TFW_REAL *io);
void TFW(execute_split_dft_r2c)(TFW_PLAN plan, TFW_REAL *in, TFW_REAL *ro, TFW_REAL *io);
void TFW(execute_split_dft_c2r)(TFW_PLAN plan, TFW_REAL *ri, TFW_REAL *ii, TFW_REAL *out);

/* Another handle of the plan, which needs its own destroy_plan(). Both accept NULL. */
TFW_PLAN TFW(copy_plan)(TFW_PLAN plan);
void TFW(destroy_plan)(TFW_PLAN plan);

/* Nominal counts, which add up to 5 N log2 N for each complex transform and half for a real one.
 * Both costs are that sum. */
void TFW(flops)(TFW_PLAN plan, double *additions, double *multiplications, double *fused);
double TFW(cost)(TFW_PLAN plan);
double TFW(estimate_cost)(TFW_PLAN plan);

/* A line such as "(tunefft c2c-f64-64x64-b3)". Release the string with free(). */
void TFW(print_plan)(TFW_PLAN plan);
void TFW(fprint_plan)(TFW_PLAN plan, FILE *file);
char *TFW(sprint_plan)(TFW_PLAN plan);

/* ---- Wisdom ----------------------------------------------------------------------------------
 *
 * Wisdom is the tuning store, the list of problems that were planned, and any wisdom of FFTW itself
 * that was imported. A result of 0 or NULL is a failure. Release the string with free(). */

void TFW(export_wisdom)(fftw_write_char_func write_char, void *data);
void TFW(export_wisdom_to_file)(FILE *file);
int TFW(export_wisdom_to_filename)(const char *path);
char *TFW(export_wisdom_to_string)(void);

int TFW(import_wisdom)(fftw_read_char_func read_char, void *data);
int TFW(import_wisdom_from_file)(FILE *file);
int TFW(import_wisdom_from_filename)(const char *path);
int TFW(import_wisdom_from_string)(const char *text);
int TFW(import_system_wisdom)(void);

/* It leaves the tuning store alone, which other programs share. */
void TFW(forget_wisdom)(void);

/* ---- Settings -------------------------------------------------------------------------------- */

/* Bounds each later search. Below one second there is none. */
void TFW(set_timelimit)(double seconds);

/* Forgets wisdom and settings. The device stays open, and plans stay usable. */
void TFW(cleanup)(void);

/* The device decides how many threads work. The number is only remembered. */
int TFW(init_threads)(void);
void TFW(plan_with_nthreads)(int count);
int TFW(planner_nthreads)(void);
void TFW(cleanup_threads)(void);
void TFW(make_planner_thread_safe)(void);
void TFW(threads_set_callback)(void (*parallel_loop)(void *(*work)(char *), char *jobs,
                                                     size_t job_bytes, int job_count, void *data),
                               void *data);

/* ---- Memory ---------------------------------------------------------------------------------- */

/* Aligned memory from the C library's heap, or NULL. */
void *TFW(malloc)(size_t bytes);
TFW_REAL *TFW(alloc_real)(size_t count);
TFW_COMPLEX *TFW(alloc_complex)(size_t count);
void TFW(free)(void *memory);

/* The address modulo 16. */
int TFW(alignment_of)(TFW_REAL *address);

/* "fftw-3.3.10-tunefft", and two empty strings. */
extern TFW_DATA const char TFW(version)[];
extern TFW_DATA const char TFW(cc)[];
extern TFW_DATA const char TFW(codelet_optim)[];

#undef TFW
#undef TFW_REAL
#undef TFW_COMPLEX
#undef TFW_PLAN
