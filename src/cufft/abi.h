/* The numbers of cuFFT's binary interface, which its documentation gives. Programs keep compiling
 * with NVIDIA's headers, so here its enums are plain ints and its pointers are void. */
#ifndef TFC_ABI_H
#define TFC_ABI_H

#define CUFFT_API __attribute__((visibility("default"))) int

enum { CUFFT_MAJOR = 12, CUFFT_MAX_RANK = 3, CUFFT_FORWARD = -1, CUFFT_INVERSE = 1 };

enum {
    CUFFT_SUCCESS = 0,
    CUFFT_INVALID_PLAN = 1,
    CUFFT_ALLOC_FAILED = 2,
    CUFFT_INVALID_TYPE = 3,
    CUFFT_INVALID_VALUE = 4,
    CUFFT_INTERNAL_ERROR = 5,
    CUFFT_EXEC_FAILED = 6,
    CUFFT_SETUP_FAILED = 7,
    CUFFT_INVALID_SIZE = 8,
    CUFFT_NO_WORKSPACE = 13,
    CUFFT_NOT_SUPPORTED = 16
};

enum {
    CUFFT_C2C = 0x29,
    CUFFT_R2C = 0x2a,
    CUFFT_C2R = 0x2c,
    CUFFT_Z2Z = 0x69,
    CUFFT_D2Z = 0x6a,
    CUFFT_Z2D = 0x6c
};

enum { CUFFT_WORKAREA_MINIMAL, CUFFT_WORKAREA_USER, CUFFT_WORKAREA_PERFORMANCE };

enum {
    CUDA_R_32F = 0,
    CUDA_R_64F = 1,
    CUDA_R_16F = 2,
    CUDA_C_32F = 4,
    CUDA_C_64F = 5,
    CUDA_C_16F = 6,
    CUDA_R_16BF = 14,
    CUDA_C_16BF = 15
};

/* Returns from the caller with any result but success. */
#define TFC_TRY(call)                                                                              \
    do {                                                                                           \
        const int tried = (call);                                                                  \
        if (tried != CUFFT_SUCCESS) {                                                              \
            return tried;                                                                          \
        }                                                                                          \
    } while (0)

#endif
