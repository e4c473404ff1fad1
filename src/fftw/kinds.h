/* FFTW's real-to-real kinds and ours. */
#ifndef TFW_KINDS_H
#define TFW_KINDS_H

#include "fftw3.h"
#include "tunefft.h"

/* TUNEFFT_COMPLEX for a value that is no kind. */
static inline tunefft_kind tfw_kind_from_fftw(fftw_r2r_kind kind)
{
    static const tunefft_kind kinds[] = {
        [FFTW_R2HC] = TUNEFFT_TO_HALFCOMPLEX, [FFTW_HC2R] = TUNEFFT_FROM_HALFCOMPLEX,
        [FFTW_DHT] = TUNEFFT_HARTLEY,         [FFTW_REDFT00] = TUNEFFT_DCT1,
        [FFTW_REDFT10] = TUNEFFT_DCT2,        [FFTW_REDFT01] = TUNEFFT_DCT3,
        [FFTW_REDFT11] = TUNEFFT_DCT4,        [FFTW_RODFT00] = TUNEFFT_DST1,
        [FFTW_RODFT10] = TUNEFFT_DST2,        [FFTW_RODFT01] = TUNEFFT_DST3,
        [FFTW_RODFT11] = TUNEFFT_DST4,
    };
    return (unsigned)kind <= FFTW_RODFT11 ? kinds[kind] : TUNEFFT_COMPLEX;
}

static inline fftw_r2r_kind tfw_kind_to_fftw(tunefft_kind kind)
{
    fftw_r2r_kind found = FFTW_R2HC;
    while (found < FFTW_RODFT11 && tfw_kind_from_fftw(found) != kind) {
        found++;
    }
    return found;
}

#endif
