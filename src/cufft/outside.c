/* Finds CUDA's driver and NVIDIA's cuFFT, neither of which is linked. */
#define _GNU_SOURCE /* For dl_iterate_phdr() and RTLD_NOLOAD. */
#include "outside.h"

#include <dlfcn.h>
#include <link.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static struct {
    bool works;
    int (*init)(unsigned);
    int (*get_current)(void **);
    int (*set_current)(void *);
    int (*retain_primary)(void **, int);
    int (*get_number)(void *, unsigned long long *);
    int (*is_capturing)(void *, int *);
    int (*exchange_capture_mode)(int *);
    int (*allocate)(void **, size_t);
    int (*release)(void *);
} cuda;

static bool find(void *library, const char *name, void *function)
{
    void *address = library ? dlsym(library, name) : NULL;
    memcpy(function, &address, sizeof address);
    return address != NULL;
}

static void open_cuda(void)
{
    void *library = dlopen("libcuda.so.1", RTLD_NOW);
    cuda.works = find(library, "cuInit", &cuda.init) &&
                 find(library, "cuCtxGetCurrent", &cuda.get_current) &&
                 find(library, "cuCtxSetCurrent", &cuda.set_current) &&
                 find(library, "cuDevicePrimaryCtxRetain", &cuda.retain_primary) &&
                 find(library, "cuCtxGetId", &cuda.get_number) &&
                 find(library, "cuStreamIsCapturing", &cuda.is_capturing) &&
                 find(library, "cuThreadExchangeStreamCaptureMode", &cuda.exchange_capture_mode) &&
                 find(library, "cuMemAlloc_v2", &cuda.allocate) &&
                 find(library, "cuMemFree_v2", &cuda.release) && cuda.init(0) == 0;
}

int tfc_find_context(unsigned long long *number)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, open_cuda);
    void *context = NULL;
    if (!cuda.works || cuda.get_current(&context) != 0) {
        tfc_log("cannot plan", "CUDA's driver is missing, too old, or has no device");
        return CUFFT_SETUP_FAILED;
    }
    /* After a reset of the device, the thread may still have the dead one. */
    if (!context || cuda.get_number(context, number) != 0) {
        const bool is_ready = cuda.retain_primary(&context, 0) == 0 &&
                              cuda.set_current(context) == 0 &&
                              cuda.get_number(context, number) == 0;
        return is_ready ? CUFFT_SUCCESS : CUFFT_SETUP_FAILED;
    }
    return CUFFT_SUCCESS;
}

bool tfc_is_capturing(void *stream)
{
    int is_capturing = 0;
    return cuda.is_capturing(stream, &is_capturing) == 0 && is_capturing;
}

/* In its usual mode, a capture on any thread would fail at these two. */
enum { RELAXED = 2 };

int tfc_allocate(size_t bytes, void **memory)
{
    int mode = RELAXED;
    cuda.exchange_capture_mode(&mode);
    const int error = cuda.allocate(memory, bytes);
    cuda.exchange_capture_mode(&mode);
    return error ? CUFFT_ALLOC_FAILED : CUFFT_SUCCESS;
}

void tfc_free(void *memory)
{
    int mode = RELAXED;
    if (memory) {
        cuda.exchange_capture_mode(&mode);
        cuda.release(memory);
        cuda.exchange_capture_mode(&mode);
    }
}

/* A library may only be opened once the list of all is no longer being walked. */
enum { MAX_NAMESAKES = 8 };

typedef struct namesakes {
    int count;
    const char *paths[MAX_NAMESAKES];
} namesakes;

static int note_namesake(struct dl_phdr_info *info, size_t size, void *data)
{
    (void)size;
    namesakes *found = data;
    if (strstr(info->dlpi_name, "/libcufft.so") && found->count < MAX_NAMESAKES) {
        found->paths[found->count++] = info->dlpi_name;
    }
    return 0;
}

/* Only ours brings tunefft's functions with it. */
static void *open_if_original(const char *path, int flags)
{
    void *library = dlopen(path, RTLD_LAZY | flags);
    if (library && dlsym(library, "tunefft_version")) {
        dlclose(library);
        return NULL;
    }
    return library;
}

tfc_function tfc_find_original(const char *name)
{
    static void *_Atomic original;
    void *library = original;
    if (!library) {
        const char *path = getenv("TUNEFFT_CUFFT");
        namesakes found = {0};
        dl_iterate_phdr(note_namesake, &found);
        library = path && *path ? open_if_original(path, 0) : NULL;
        for (int i = 0; !library && i < found.count; i++) {
            library = open_if_original(found.paths[i], RTLD_NOLOAD);
        }
        original = library ? library : original;
    }
    tfc_function function = NULL;
    find(library, name, &function);
    dlerror(); /* The program must not take our misses for its own. */
    return function;
}

void tfc_log(const char *what, const char *why)
{
    const char *value = getenv("TUNEFFT_LOG");
    if (value && *value && strcmp(value, "0") != 0) {
        fprintf(stderr, "tunefft-cufft: %s: %s\n", what, why);
    }
}
