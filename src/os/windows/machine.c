/* The host, the environment and DLLs on Windows. */
#include "base/text.h"
#include "errors.h"
#include "tools/system.h"

#include <stdlib.h>
#include <string.h>

uint32_t machine_usable_cores(void)
{
    DWORD_PTR allowed = 0;
    DWORD_PTR all = 0;
    GetProcessAffinityMask(GetCurrentProcess(), &allowed, &all);
    uint32_t count = 0;
    for (; allowed; allowed &= allowed - 1) {
        count++;
    }
    /* A process that spans several groups of 64 cores has no mask. */
    return count > 0 ? count : tf_core_count();
}

uint64_t machine_memory_bytes(void)
{
    MEMORYSTATUSEX memory = {.dwLength = sizeof memory};
    GlobalMemoryStatusEx(&memory);
    return memory.ullTotalPhys;
}

void machine_processor(char model[256])
{
    char text[256];
    DWORD bytes = sizeof text;
    if (RegGetValueA(HKEY_LOCAL_MACHINE, "HARDWARE\\DESCRIPTION\\System\\CentralProcessor\\0",
                     "ProcessorNameString", RRF_RT_REG_SZ, NULL, text, &bytes) == ERROR_SUCCESS) {
        tf_copy_name(model, sizeof text, text);
    }
}

/* This sets both the C library's copy and the system's. */
bool environment_set(const char *name, const char *value)
{
    return _putenv_s(name, value ? value : "") == 0;
}

bool program_path(char path[PATH_BYTES])
{
    const DWORD length = GetModuleFileNameA(NULL, path, PATH_BYTES);
    return note_outcome(length > 0 && length < PATH_BYTES);
}

static char last_name[PATH_BYTES];

void *library_load(const char *name)
{
    if (path_folder_length(name) > 0) {
        return library_load_apart(name);
    }
    snprintf(last_name, sizeof last_name, "%s", name);
    return LoadLibraryA(name);
}

/* A DLL always calls its own functions. By its full name it is told from one that is loaded. */
void *library_load_apart(const char *path)
{
    GetFullPathNameA(path, sizeof last_name, last_name, NULL);
    return LoadLibraryExA(last_name, NULL, LOAD_WITH_ALTERED_SEARCH_PATH);
}

const char *library_error(void)
{
    static char message[PATH_BYTES + 512];
    char cause[256] = "";
    char line[256];
    FormatMessageA(FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS, NULL, GetLastError(),
                   0, cause, sizeof cause, NULL);
    tf_copy_name(line, sizeof line, cause);
    snprintf(message, sizeof message, "%s: %s", last_name, line);
    return message;
}

const char *library_file_of(void *library, const char *function)
{
    (void)library;
    (void)function;
    return "";
}
