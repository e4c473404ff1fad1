/* Temporary folders that stand in for the kernel caches. */
#include "caches.h"

#include "report.h"

#include <errno.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { OPEN_FOLDERS = 16 };

static const char *const variables[] = {
    "TUNEFFT_KERNEL_CACHE",  "POCL_CACHE_DIR", "CUDA_CACHE_PATH", "AMD_COMGR_CACHE_DIR",
    "MESA_SHADER_CACHE_DIR", "NEO_CACHE_DIR",  "cl_cache_dir",
};

static bool join(char path[PATH_MAX], const char *folder, const char *name)
{
    return snprintf(path, PATH_MAX, "%s/%s", folder, name) < PATH_MAX;
}

static bool make_folder(char path[PATH_MAX], const char *folder, const char *name)
{
    return join(path, folder, name) && (mkdir(path, 0700) == 0 || errno == EEXIST);
}

bool caches_create(char root[PATH_MAX])
{
    const char *folder = getenv("TMPDIR");
    folder = folder && *folder ? folder : "/tmp";
    if (!join(root, folder, "tunefft-bench-XXXXXX") || !mkdtemp(root)) {
        *root = '\0';
        return FAIL("cannot make a folder in %s: %s", folder, strerror(errno));
    }
    return true;
}

static int remove_entry(const char *path, const struct stat *facts, int type, struct FTW *place)
{
    (void)facts;
    (void)type;
    (void)place;
    remove(path);
    return 0;
}

void caches_remove(const char *root)
{
    if (*root) {
        nftw(root, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
    }
}

bool caches_redirect(const char *root, const char *library)
{
    char own[PATH_MAX];
    /* With it, clFFT and the drop-in would both find kernels of earlier runs. */
    unsetenv("CLFFT_CACHE_PATH");
    bool ok = make_folder(own, root, library);
    for (size_t i = 0; ok && i < sizeof variables / sizeof *variables; i++) {
        char path[PATH_MAX];
        ok = make_folder(path, own, variables[i]) && setenv(variables[i], path, 1) == 0;
    }
    return ok;
}

/* A running driver may rely on its folders, and on the index that NVIDIA's and Mesa's keep open. */
static int remove_kernel(const char *path, const struct stat *facts, int type, struct FTW *place)
{
    (void)facts;
    if (type == FTW_F && strcmp(path + place->base, "index") != 0) {
        remove(path);
    }
    return 0;
}

void caches_empty(const char *root, const char *library)
{
    char own[PATH_MAX];
    if (join(own, root, library)) {
        nftw(own, remove_kernel, OPEN_FOLDERS, FTW_PHYS);
    }
}
