/* Temporary folders that stand in for the kernel caches. */
#include "caches.h"

#include "report.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

static const char *const variables[] = {
    "TUNEFFT_KERNEL_CACHE",  "POCL_CACHE_DIR", "CUDA_CACHE_PATH", "AMD_COMGR_CACHE_DIR",
    "MESA_SHADER_CACHE_DIR", "NEO_CACHE_DIR",  "cl_cache_dir",
};

static bool join(char path[PATH_BYTES], const char *folder, const char *name)
{
    return snprintf(path, PATH_BYTES, "%s/%s", folder, name) < PATH_BYTES;
}

static bool make_folder(char path[PATH_BYTES], const char *folder, const char *name)
{
    char with_slash[PATH_BYTES + 1];
    if (!join(path, folder, name)) {
        return false;
    }
    snprintf(with_slash, sizeof with_slash, "%s/", path);
    tf_create_folders_for(with_slash, 0700);
    return !tf_look_at_file(path).is_missing;
}

bool caches_create(char root[PATH_BYTES])
{
    const char *folder = folder_for_temporaries();
    if (!join(root, folder, "tunefft-bench-XXXXXX") || !folder_create_unique(root)) {
        *root = '\0';
        return FAIL("cannot make a folder in %s: %s", folder, strerror(errno));
    }
    return true;
}

static void remove_entry(const char *path, bool is_folder)
{
    if (is_folder) {
        folder_remove(path);
    } else {
        tf_remove_file(path);
    }
}

void caches_remove(const char *root)
{
    if (*root) {
        folder_walk(root, remove_entry);
    }
}

bool caches_redirect(const char *root, const char *library)
{
    char own[PATH_BYTES];
    /* With it, clFFT and the drop-in would both find kernels of earlier runs. */
    environment_set("CLFFT_CACHE_PATH", NULL);
    bool ok = make_folder(own, root, library);
    for (size_t i = 0; ok && i < sizeof variables / sizeof *variables; i++) {
        char path[PATH_BYTES];
        ok = make_folder(path, own, variables[i]) && environment_set(variables[i], path);
    }
    return ok;
}

/* A running driver may rely on its folders, and on the index that NVIDIA's and Mesa's keep open. */
static void remove_kernel(const char *path, bool is_folder)
{
    if (!is_folder && strcmp(path + path_folder_length(path), "index") != 0) {
        tf_remove_file(path);
    }
}

void caches_empty(const char *root, const char *library)
{
    char own[PATH_BYTES];
    if (join(own, root, library)) {
        folder_walk(own, remove_kernel);
    }
}
