/* What the benchmark runs on: one OpenCL device, and the host's processor for FFTW. */
#ifndef TF_BENCH_MACHINE_H
#define TF_BENCH_MACHINE_H

#include "child.h"
#include "tunefft.h"

#include <stdbool.h>

enum { NAME_BYTES = 288 };

typedef struct machine {
    tunefft_device_info device; /* Its handle means nothing in another process: use the index. */
    uint32_t device_index;
    bool is_cpu;
    bool is_nvidia;
    int cores; /* Those that this process may use. */
    uint64_t host_memory_bytes;
    char host_name[NAME_BYTES];
} machine;

extern const child_role probe_role;

/* Chooses the device as the library does, but in a child of that role. Reports a failure. */
bool machine_probe(const char *selector, machine *found);

/* The device's folder under results/, such as "nvidia-h100" or "pocl-amd-epyc". */
void machine_folder_name(const tunefft_device_info *device, char name[NAME_BYTES]);

#endif
