/* tunefft: what to compute, and how a call fails. Nothing here needs OpenCL. tunefft.h includes
 * this file, and the rules at its top hold here too. */
#ifndef TUNEFFT_PROBLEM_H
#define TUNEFFT_PROBLEM_H

#include <stddef.h>
#include <stdint.h>

#ifdef _WIN32
#define TUNEFFT_API /* The same declarations serve the DLL and the static library. */
#else
#define TUNEFFT_API __attribute__((visibility("default")))
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Status ---------------------------------------------------------------------------------- */

typedef enum tunefft_status {
    TUNEFFT_OK = 0,
    TUNEFFT_ERROR_ARGUMENT = 1,    /* The request cannot be right on any device. */
    TUNEFFT_ERROR_UNSUPPORTED = 2, /* This device, family, recipe or scratch limit rules it out. */
    TUNEFFT_ERROR_NO_DEVICE = 3,   /* There is no OpenCL device, or none that matches. */
    TUNEFFT_ERROR_MEMORY = 4,      /* The host or the device has too little memory. */
    TUNEFFT_ERROR_BUILD = 5,       /* A kernel did not compile. The message holds the log. */
    TUNEFFT_ERROR_OPENCL = 6,      /* Another OpenCL call failed. */
    TUNEFFT_ERROR_STORE = 7        /* A call that manages the tuning store could not use it. */
} tunefft_status;

/* The message of the calling thread's latest failure, valid until that thread's next call. */
TUNEFFT_API const char *tunefft_last_error(void);

/* ---- Transforms ------------------------------------------------------------------------------ */

/* The most axes that a problem's shape can have. */
#define TUNEFFT_MAX_RANK 8

typedef enum tunefft_kind {
    TUNEFFT_COMPLEX = 0,
    /* A real signal. Its spectrum keeps n/2 + 1 values along the last transformed axis. */
    TUNEFFT_REAL = 1,
    /* The rest take n reals to n reals along each axis. Cosine and sine transforms are defined as
     * in FFTW and SciPy, and their inverses are SciPy's idct and idst. */
    TUNEFFT_DCT1 = 2,
    TUNEFFT_DCT2 = 3,
    TUNEFFT_DCT3 = 4,
    TUNEFFT_DCT4 = 5,
    TUNEFFT_DST1 = 6,
    TUNEFFT_DST2 = 7,
    TUNEFFT_DST3 = 8,
    TUNEFFT_DST4 = 9,
    TUNEFFT_HARTLEY = 10, /* Re X[k] - Im X[k], where X is the signal's spectrum. */
    /* Re X[k] at k for k <= n/2, and Im X[k] at n - k for 0 < k < n/2. Then its inverse. */
    TUNEFFT_TO_HALFCOMPLEX = 11,
    TUNEFFT_FROM_HALFCOMPLEX = 12
} tunefft_kind;

typedef enum tunefft_precision { TUNEFFT_F32 = 0, TUNEFFT_F64 = 1 } tunefft_precision;

typedef enum tunefft_direction {
    TUNEFFT_BOTH_DIRECTIONS = 0, /* Only in a problem. */
    TUNEFFT_FORWARD = 1,         /* Signal to spectrum, with exp(-2 pi i j k / n). */
    TUNEFFT_INVERSE = 2          /* Spectrum to signal, with exp(+2 pi i j k / n). */
} tunefft_direction;

typedef enum tunefft_placement {
    TUNEFFT_OUT_OF_PLACE = 0, /* The input is never changed. */
    TUNEFFT_IN_PLACE = 1,
    /* Out of place, but the input may be overwritten. That saves the scratch of an inverse real
     * transform of several axes, and of one that keeps only part of its output. */
    TUNEFFT_OVERWRITE_INPUT = 2
} tunefft_placement;

/* How complex numbers lie in memory. */
typedef enum tunefft_format {
    TUNEFFT_INTERLEAVED = 0, /* The real part, then the imaginary part. */
    TUNEFFT_PLANAR = 1       /* One array of real parts and one of imaginary parts. */
} tunefft_format;

/* What a real number is in a buffer. */
typedef enum tunefft_storage {
    TUNEFFT_STORAGE_FULL = 0, /* As the precision says. */
    TUNEFFT_STORAGE_F16 = 1   /* IEEE half precision, for problems in TUNEFFT_F32. */
} tunefft_storage;

/* Which direction is scaled. N is the product of the transformed lengths, where a length n counts
 * as 2 (n - 1) in a DCT1, as 2 (n + 1) in a DST1, and as 2 n in the other DCTs and DSTs. */
typedef enum tunefft_norm {
    TUNEFFT_NORM_BACKWARD = 0, /* The inverse, by 1/N. */
    TUNEFFT_NORM_FORWARD = 1,  /* The forward transform, by 1/N. */
    TUNEFFT_NORM_ORTHO = 2,    /* Both, by 1/sqrt(N). It also makes DCTs and DSTs orthogonal. */
    TUNEFFT_NORM_NONE = 3
} tunefft_norm;

/* Which m of an axis's n elements a pruned side holds. They lie side by side, in this order. */
typedef enum tunefft_part {
    TUNEFFT_PART_DEFAULT = 0, /* The ends in a complex spectrum, and otherwise the start. */
    TUNEFFT_PART_START = 1,   /* The first m. A halved axis always has these. */
    /* The first (m + 1) / 2 and the last m / 2: the frequencies that a transform of length m has.
     */
    TUNEFFT_PART_ENDS = 2
} tunefft_part;

/* A run of coefficients along the last axis, at rising wavenumbers. Wavenumbers count modulo the
 * length of their axis, so -1 is n - 1. On a halved axis they go from 0 to n / 2. */
typedef struct tunefft_column {
    int32_t wavenumbers[3]; /* Of its first coefficient, by axis. */
    uint32_t length;
} tunefft_column;

/* What a spectral operator multiplies by, between its two transforms. */
typedef enum tunefft_factor {
    TUNEFFT_FACTOR_NONE = 0,    /* The problem is a plain transform. */
    TUNEFFT_FACTOR_REAL = 1,    /* An array of reals. */
    TUNEFFT_FACTOR_COMPLEX = 2, /* An array of interleaved complex numbers. */
    TUNEFFT_FACTOR_FUNCTION = 3 /* The callback `factor` of tunefft_plan_options. */
} tunefft_factor;

/* `batch` arrays of one shape, each transformed along some of its axes. The forward transform reads
 * the signal's layout and writes the spectrum's; the inverse does the opposite. */
typedef struct tunefft_problem {
    size_t struct_size;
    tunefft_kind kind;
    tunefft_precision precision;
    uint32_t rank; /* 1 to TUNEFFT_MAX_RANK. */
    uint32_t axes; /* Bit i is set if axis i is transformed. Default: all axes. */
    uint64_t shape[TUNEFFT_MAX_RANK]; /* The signal's lengths. */
    uint64_t batch;                   /* Default: 1. */
    tunefft_placement placement;
    /* The default is both. Naming one saves compiling the other where they differ: for real data,
     * and where the two layouts are not the same. */
    tunefft_direction directions;

    /* Strides count that side's elements (reals in a real signal, else complex numbers) and may be
     * negative. If all of a side's strides are zero it is packed in row-major order; a real signal
     * in place is then padded to 2 (n/2 + 1) along its halved axis, except an operator's. The
     * distance is the stride of the batch, by default the longest of length times stride. */
    int64_t signal_strides[TUNEFFT_MAX_RANK];
    int64_t signal_distance;
    int64_t spectrum_strides[TUNEFFT_MAX_RANK];
    int64_t spectrum_distance;
    /* A real signal is not planar. In place, the two formats are the same. */
    tunefft_format signal_format;
    tunefft_format spectrum_format;

    tunefft_norm norm;
    /* If not zero, these replace the factors that `norm` gives. The precision must hold them. */
    double forward_scale;
    double inverse_scale;

    tunefft_storage signal_storage;
    tunefft_storage spectrum_storage;
    /* If `kind` takes reals to reals, an axis may have another such kind. Default: `kind`. */
    tunefft_kind axis_kinds[TUNEFFT_MAX_RANK];

    /* Pruning: the elements that a side holds along each transformed axis. The others are zero in
     * an input and dropped from an output. Strides step through those that are held. Default: all,
     * which is n / 2 + 1 on a halved axis. In place, default strides and distances leave room for
     * the larger of the two lengths. */
    uint64_t signal_lengths[TUNEFFT_MAX_RANK];
    uint64_t spectrum_lengths[TUNEFFT_MAX_RANK];
    tunefft_part signal_parts[TUNEFFT_MAX_RANK];
    tunefft_part spectrum_parts[TUNEFFT_MAX_RANK];

    /* A spectral operator transforms up to three axes, multiplies, and transforms back. It has one
     * direction, by default TUNEFFT_FORWARD: input and output are then signals, and the factor is
     * laid out as the spectrum. With TUNEFFT_INVERSE it is the other way round. The factor's
     * strides must not be negative. A distance of 0 gives the whole batch the same array. */
    tunefft_factor factor;

    /* If there are columns, the spectrum is their coefficients, one column after the other, and is
     * zero elsewhere. That needs a complex or real problem of up to three axes, all transformed.
     * Of the spectrum's layout only its format and its distance may be given. */
    uint32_t column_count;
    const tunefft_column *columns;
} tunefft_problem;

/* Reads KIND-PRECISION-SHAPE[-bBATCH][-inplace], such as "c2c-f32-1024-b256" or "r2c-f64-96x96x96".
 * "r2c" and "c2r" are the two directions of a real problem. The other kinds are "dct1" to "dst4",
 * "dht", "r2hc" and "hc2r". "f16" is f32 stored in half precision. Without "-b", `batch` is 0.
 * Letters may be in either case, and "x" may be the multiplication sign in UTF-8. */
TUNEFFT_API tunefft_status tunefft_problem_parse(const char *text, tunefft_problem *problem);

/* The shortest length from `least` on that is quick to transform as `kind`: pad your data to it.
 * It has no prime factor above 7, and is even for real data. For TUNEFFT_DCT1 the length less one
 * has no such factor, and for TUNEFFT_DST1 the length plus one. */
TUNEFFT_API tunefft_status tunefft_next_fast_length(uint64_t least, tunefft_kind kind,
                                                    uint64_t *length);

/* Checks the problem and gives the bytes that each side spans (in each plane, if it is planar). In
 * place, the buffer needs the larger of the two. In a spectral operator one of the sides is the
 * factor, which has 0 bytes if it is a function. Either result may be NULL. */
TUNEFFT_API tunefft_status tunefft_problem_get_bytes(const tunefft_problem *problem,
                                                     uint64_t *signal_bytes,
                                                     uint64_t *spectrum_bytes);

/* ---- Convolutions ---------------------------------------------------------------------------- */

#define TUNEFFT_MAX_CONVOLUTION_RANK 3

/* Along each axis, for an input x of length n and a filter h of length m. */
typedef enum tunefft_convolution_operation {
    TUNEFFT_CONVOLVE = 0, /* y[j] = SUM x[j + s - k] h[k] */
    /* The same with the filter reversed and conjugated. Circular: y[j] = SUM x[j + k] conj h[k]. */
    TUNEFFT_CORRELATE = 1
} tunefft_convolution_operation;

/* The linear modes take x as zero outside its bounds, and are those of scipy.signal. */
typedef enum tunefft_convolution_mode {
    TUNEFFT_MODE_CIRCULAR =
        0,                 /* n outputs, s = 0, and the index of x wraps around. Needs m <= n. */
    TUNEFFT_MODE_FULL = 1, /* n + m - 1 outputs, s = 0. */
    TUNEFFT_MODE_SAME = 2, /* n outputs, s = (m - 1) / 2. */
    TUNEFFT_MODE_VALID = 3 /* n - m + 1 outputs, s = m - 1. Needs m <= n. */
} tunefft_convolution_mode;

typedef struct tunefft_convolution {
    size_t struct_size;
    tunefft_kind kind; /* TUNEFFT_COMPLEX or TUNEFFT_REAL, for input, filter and output alike. */
    tunefft_precision precision;
    tunefft_convolution_operation operation;
    tunefft_convolution_mode mode;
    uint32_t rank;             /* 1 to TUNEFFT_MAX_CONVOLUTION_RANK. */
    uint32_t filter_per_entry; /* If not 0, each entry of the batch has a filter of its own. */
    uint64_t shape[TUNEFFT_MAX_CONVOLUTION_RANK];        /* The input's lengths. */
    uint64_t filter_shape[TUNEFFT_MAX_CONVOLUTION_RANK]; /* Default: the input's. */
    uint64_t batch;                                      /* Default: 1. */
    /* In place, the output must have the input's shape, strides and storage, and a callback must
     * state its `element_bytes`. */
    tunefft_placement placement;
    /* As in tunefft_problem. Complex numbers are interleaved, and filters are packed. */
    int64_t input_strides[TUNEFFT_MAX_CONVOLUTION_RANK];
    int64_t input_distance;
    int64_t output_strides[TUNEFFT_MAX_CONVOLUTION_RANK];
    int64_t output_distance;
    /* The filter is always in full precision. */
    tunefft_storage input_storage;
    tunefft_storage output_storage;
} tunefft_convolution;

/* Checks the convolution, and writes the `rank` lengths of its output. */
TUNEFFT_API tunefft_status
tunefft_convolution_get_output_shape(const tunefft_convolution *convolution, uint64_t *shape);

/* ---- Kernels --------------------------------------------------------------------------------- */

/* The kinds of kernel. Each runs on any device that can hold it. */
typedef enum tunefft_family {
    TUNEFFT_FAMILY_ANY = 0,
    TUNEFFT_FAMILY_GPU = 1,    /* Fused; work-items share a transform through local memory. */
    TUNEFFT_FAMILY_CPU = 2,    /* Fused; one work-item per group, with explicit vectors. */
    TUNEFFT_FAMILY_STAGED = 3, /* One launch per radix-2 stage. Powers of two; needs no scratch. */
    TUNEFFT_FAMILY_GENERAL = 4 /* A few kernels serve all shapes. See TUNEFFT_INSTANT. */
} tunefft_family;

#ifdef __cplusplus
}
#endif

#endif
