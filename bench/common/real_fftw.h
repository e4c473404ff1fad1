/* Tells FFTW from a library that answers to its names, such as libtunefft_fftw or oneMKL. */
#ifndef TF_BENCH_REAL_FFTW_H
#define TF_BENCH_REAL_FFTW_H

/* NULL if this program's calls reach FFTW. Otherwise a message that names what they reach. */
const char *real_fftw_refusal(void);

/* For references: FFTW's own function of this name, whatever else is linked or preloaded. Where
 * there is none, the process ends with a message. Plan with the advanced or the guru interface:
 * the basic one calls the advanced one by its name, and so reaches the other library. */
#define REAL_FFTW(name) ((__typeof__(&(name)))real_fftw_find(#name, (fftw_function)(name)))

typedef void (*fftw_function)(void);
fftw_function real_fftw_find(const char *name, fftw_function linked);

#endif
