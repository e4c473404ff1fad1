/* The host, the environment and shared libraries on POSIX. */
#define _GNU_SOURCE /* For sched_getaffinity(), dladdr() and RTLD_NEXT. */
#define _DARWIN_C_SOURCE
#include "tools/system.h"

#include <dlfcn.h>
#include <sched.h>
#include <stdlib.h>
#include <unistd.h>
#ifdef __APPLE__
#include <mach-o/dyld.h>
#endif

#ifndef RTLD_DEEPBIND
#define RTLD_DEEPBIND 0 /* Only glibc has it. */
#endif

uint32_t machine_usable_cores(void)
{
#ifdef __linux__
    /* A batch system grants a job only some of a node's cores. */
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) {
        return (uint32_t)CPU_COUNT(&allowed);
    }
#endif
    return tf_core_count();
}

uint64_t machine_memory_bytes(void)
{
    return (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE);
}

void machine_processor(char model[256])
{
    FILE *file = fopen("/proc/cpuinfo", "r");
    if (file) {
        char line[512];
        while (fgets(line, sizeof line, file) &&
               sscanf(line, "model name : %255[^\n]", model) < 1) {
        }
        fclose(file);
    }
}

bool environment_set(const char *name, const char *value)
{
    return (value ? setenv(name, value, 1) : unsetenv(name)) == 0;
}

bool program_path(char path[PATH_BYTES])
{
#ifdef __APPLE__
    return _NSGetExecutablePath(path, &(uint32_t){PATH_BYTES}) == 0;
#else
    const ssize_t length = readlink("/proc/self/exe", path, PATH_BYTES - 1);
    path[length > 0 ? length : 0] = '\0';
    return length > 0;
#endif
}

void *library_load(const char *name)
{
    return dlopen(name, RTLD_NOW);
}

/* A name with no folder would be searched for. */
void *library_load_apart(const char *path)
{
    char file[PATH_BYTES + 2];
    snprintf(file, sizeof file, "%s%s", tf_is_absolute(path) ? "" : "./", path);
    return dlopen(file, RTLD_NOW | RTLD_DEEPBIND);
}

const char *library_error(void)
{
    const char *message = dlerror();
    return message ? message : "";
}

const char *library_file_of(void *library, const char *function)
{
    void *address = dlsym(library ? library : RTLD_NEXT, function);
    Dl_info found;
    return address && dladdr(address, &found) ? found.dli_fname : "";
}
