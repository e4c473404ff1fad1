/* The problems that a program is to work on: PROBLEM arguments, or --suite NAME_OR_FILE.
 * Nothing here initialises OpenCL. */
#ifndef TF_TOOLS_SUITE_H
#define TF_TOOLS_SUITE_H

#include "report.h"
#include "tunefft.h"

enum { SUITE_TEXT_BYTES = 256 };

/* Work around a transform, which is written in place of the kind. */
typedef enum suite_pipeline {
    PIPELINE_NONE,
    PIPELINE_CONVOLUTION, /* "conv" and "rconv": by default circular, with one filter. */
    /* Only the benchmark runs the rest. */
    PIPELINE_POWER,   /* "power": a window, the transform, and the squared magnitude. */
    PIPELINE_RESAMPLE /* "resample": a real signal becomes twice as long along each axis. */
} suite_pipeline;

/* For a command's help. */
#define PROBLEM_HELP                                                                               \
    "PROBLEM is KIND-PRECISION-SHAPE[-bBATCH][-inplace], such as c2c-f32-1024-b256.\n"             \
    "KIND is c2c, r2c, c2r, dct1 to dct4, dst1 to dst4, dht, r2hc, hc2r, conv or rconv.\n"         \
    "PRECISION is f32, f64, or f16 for f32 that is stored in half precision.\n"                    \
    "A convolution may go on with -filterSHAPE, -full, -same or -valid, -correlate and -each,\n"   \
    "a transform with -inverse, -overwrite, the pruned -signalSHAPE and -spectrumSHAPE or\n"       \
    "-sphereDIAMETER, and as an operator with -factor or -complexfactor and -each,\n"              \
    "any problem with -planarin, -planarout, -halfin and -halfout, and last with its strides as\n" \
    "@LENGTH:INPUT:OUTPUT/.../b:INPUT:OUTPUT, as in c2c-f32-64-b100@64:100:1/b:1:64.\n"

typedef struct suite_entry {
    char text[SUITE_TEXT_BYTES];     /* After suite_respell(), such as "c2c-f32-1024". */
    tunefft_problem problem;         /* Its batch is 0 if none was written. */
    suite_pipeline pipeline;         /* `problem` is then its forward transform. */
    tunefft_convolution convolution; /* Of PIPELINE_CONVOLUTION. */
    uint32_t sphere; /* The diameter of the problem's columns, which the suite owns, or 0. */
} suite_entry;

typedef struct suite {
    char name[SUITE_TEXT_BYTES]; /* Without folder and extension. "" for arguments. */
    suite_entry *entries;
    size_t count;
    bool is_for_benchmark;
} suite;

/* Takes the value of --suite, or NULL, and the program's other arguments; exactly one of the two
 * must be given. A built-in suite comes before a file of the same name. A file has one problem per
 * line, and '#' starts a comment. A failure is reported, and leaves nothing to release. */
exit_status suite_load(const char *name_or_path, char *const *arguments, int argument_count,
                       suite *problems);

/* The same for the benchmark, which takes more pipelines but only packed arrays. */
exit_status suite_load_for_benchmark(const char *name_or_path, char *const *arguments,
                                     int argument_count, suite *problems);

/* Rewrites a problem, or a part of one, in the spelling that names it in tables and files: in lower
 * case, and with "x" for the multiplication sign. */
void suite_respell(char *text);

void suite_release(suite *problems);

/* The problem with its batch. If none was written, as many as make 32 MiB of input on a CPU and
 * 512 MiB on other devices, and at least one. Half storage gets the batch of f32. */
tunefft_problem suite_fill_working_set(const tunefft_problem *problem, cl_device_type device_type);

/* The direction that is tuned and timed: forward, unless the problem has only the inverse. */
tunefft_direction suite_direction(const tunefft_problem *problem);

#endif
