/* What the libraries need of Windows. They may be loaded into a program with any code page, so all
 * text goes to the system as UTF-16. */
#include "base/os.h"

#include <malloc.h>
#include <stdlib.h>
#include <string.h>
#include <windows.h>

_Static_assert(sizeof(tf_mutex) == sizeof(SRWLOCK) && sizeof(tf_once) == sizeof(INIT_ONCE),
               "os.h has the wrong sizes");

/* The caller frees the result of either, which is NULL if there is no memory. */
static wchar_t *to_utf16(const char *text)
{
    const int length = MultiByteToWideChar(CP_UTF8, 0, text, -1, NULL, 0);
    wchar_t *wide = length > 0 ? calloc((size_t)length, sizeof *wide) : NULL;
    if (wide) {
        MultiByteToWideChar(CP_UTF8, 0, text, -1, wide, length);
    }
    return wide;
}

static char *to_utf8(const wchar_t *wide)
{
    const int bytes = WideCharToMultiByte(CP_UTF8, 0, wide, -1, NULL, 0, NULL, NULL);
    char *text = bytes > 0 ? calloc((size_t)bytes, 1) : NULL;
    if (text) {
        WideCharToMultiByte(CP_UTF8, 0, wide, -1, text, bytes, NULL, NULL);
    }
    return text;
}

/* Nobody frees what getenv() gives, so each different value is kept, once. Takes over `value`. */
static const char *keep(char *value)
{
    static tf_mutex lock = TF_MUTEX_INIT;
    static struct kept {
        char *value;
        struct kept *next;
    } * all;
    tf_lock(&lock);
    struct kept *found = all;
    while (found && strcmp(found->value, value) != 0) {
        found = found->next;
    }
    if (!found && (found = malloc(sizeof *found))) {
        *found = (struct kept){value, all};
        all = found;
        value = NULL;
    }
    tf_unlock(&lock);
    free(value);
    return found ? found->value : NULL;
}

const char *tf_environment(const char *name)
{
    wchar_t *wide_name = to_utf16(name);
    const DWORD room = wide_name ? GetEnvironmentVariableW(wide_name, NULL, 0) : 0;
    wchar_t *wide = room > 1 ? calloc(room, sizeof *wide) : NULL;
    const DWORD length = wide ? GetEnvironmentVariableW(wide_name, wide, room) : 0;
    char *value = length > 0 && length < room ? to_utf8(wide) : NULL;
    free(wide);
    free(wide_name);
    return value ? keep(value) : NULL;
}

/* Neither roams with the user, since both files are about this machine's devices. */
const tf_user_folder tf_data_folder = {"LOCALAPPDATA", NULL};
const tf_user_folder tf_cache_folder = {"LOCALAPPDATA", NULL};

bool tf_is_absolute(const char *path)
{
    return path[0] == '/' || path[0] == '\\' || (path[0] && path[1] == ':');
}

double tf_seconds(void)
{
    LARGE_INTEGER ticks;
    LARGE_INTEGER ticks_per_second;
    QueryPerformanceCounter(&ticks);
    QueryPerformanceFrequency(&ticks_per_second);
    return (double)ticks.QuadPart / (double)ticks_per_second.QuadPart;
}

static uint64_t join_halves(DWORD high, DWORD low)
{
    return (uint64_t)high << 32U | low;
}

uint64_t tf_unique_number(void)
{
    FILETIME now;
    GetSystemTimePreciseAsFileTime(&now);
    const uint64_t nanoseconds = 100 * join_halves(now.dwHighDateTime, now.dwLowDateTime);
    return nanoseconds ^ (uint64_t)GetCurrentProcessId() << 40U;
}

/* Windows has no fork(). */

void tf_watch_for_forks(void)
{
}

bool tf_is_forked(void)
{
    return false;
}

void tf_hold_across_forks(void (*lock)(void), void (*unlock)(void))
{
    (void)lock;
    (void)unlock;
}

/* The search leaves out the current folder, where anybody may have put a file of that name. */
void *tf_open_library(const char *const *names)
{
    HMODULE library = NULL;
    for (const char *const *name = names; !library && *name; name++) {
        GetModuleHandleExA(GET_MODULE_HANDLE_EX_FLAG_PIN, *name, &library);
    }
    for (const char *const *name = names; !library && *name; name++) {
        library = LoadLibraryExA(*name, NULL, LOAD_LIBRARY_SEARCH_DEFAULT_DIRS);
    }
    return library;
}

bool tf_find_function(void *library, const char *name, void *function)
{
    const FARPROC address =
        GetProcAddress(library ? library : GetModuleHandleA("OpenCL.dll"), name);
    memcpy(function, &address, sizeof address);
    return address != NULL;
}

/* A program names the library of each function that it imports, so none displaces another. */
void *tf_find_displaced(const char *name, const char *const *libraries)
{
    (void)name;
    (void)libraries;
    return NULL;
}

/* Rounds up, since a sleep of no time would make a busy wait of its caller. */
void tf_sleep(double seconds)
{
    Sleep((DWORD)(1e3 * seconds + 0.999));
}

void tf_create_folders_for(const char *path, unsigned mode)
{
    (void)mode;
    wchar_t *folder = to_utf16(path);
    for (wchar_t *end = folder; end && (end = wcspbrk(end, L"/\\")); end++) {
        const wchar_t slash = *end;
        *end = L'\0';
        CreateDirectoryW(folder, NULL);
        *end = slash;
    }
    free(folder);
}

void tf_remove_file(const char *path)
{
    wchar_t *wide = to_utf16(path);
    if (wide) {
        DeleteFileW(wide);
    }
    free(wide);
}

/* The entry in a folder may lag behind the file, so this asks a handle, which locks nothing. */
tf_file_state tf_look_at_file(const char *path)
{
    wchar_t *wide = to_utf16(path);
    if (!wide) {
        return (tf_file_state){0};
    }
    HANDLE file = CreateFileW(wide, FILE_READ_ATTRIBUTES,
                              FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, NULL,
                              OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, NULL);
    const DWORD error = GetLastError();
    free(wide);
    if (file == INVALID_HANDLE_VALUE) {
        return (tf_file_state){.is_missing =
                                   error == ERROR_FILE_NOT_FOUND || error == ERROR_PATH_NOT_FOUND};
    }
    BY_HANDLE_FILE_INFORMATION facts = {0};
    const bool is_on_disk =
        GetFileType(file) == FILE_TYPE_DISK && GetFileInformationByHandle(file, &facts);
    CloseHandle(file);
    const uint64_t bytes = join_halves(facts.nFileSizeHigh, facts.nFileSizeLow);
    const FILETIME written = facts.ftLastWriteTime;
    return (tf_file_state){
        .stamp = tf_file_stamp(join_halves(facts.nFileIndexHigh, facts.nFileIndexLow), bytes,
                               join_halves(written.dwHighDateTime, written.dwLowDateTime)),
        .bytes = bytes,
        .is_protected = facts.dwFileAttributes & FILE_ATTRIBUTE_READONLY,
        .is_regular = is_on_disk && !(facts.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY)};
}

int64_t tf_tell(FILE *file)
{
    return _ftelli64(file);
}

void tf_seek(FILE *file, int64_t position)
{
    _fseeki64(file, position, SEEK_SET);
}

void *tf_allocate_aligned(size_t alignment, size_t bytes)
{
    return _aligned_malloc(bytes, alignment);
}

void tf_free_aligned(void *memory)
{
    _aligned_free(memory);
}

uint32_t tf_core_count(void)
{
    SYSTEM_INFO system;
    GetSystemInfo(&system);
    return system.dwNumberOfProcessors;
}

static DWORD WINAPI run_thread(void *argument)
{
    const tf_thread *thread = argument;
    thread->run(thread->argument);
    return 0;
}

/* A driver's compiler may run on the thread, so it gets as much stack as on Linux. */
bool tf_start_thread(tf_thread *thread, void (*run)(void *argument), void *argument)
{
    *thread = (tf_thread){.run = run, .argument = argument};
    thread->handle =
        CreateThread(NULL, 8U << 20U, run_thread, thread, STACK_SIZE_PARAM_IS_A_RESERVATION, NULL);
    return thread->handle != NULL;
}

void tf_join_thread(tf_thread *thread)
{
    WaitForSingleObject(thread->handle, INFINITE);
    CloseHandle(thread->handle);
}

void tf_run_once(tf_once *once, void (*function)(void))
{
    BOOL is_first = FALSE;
    if (InitOnceBeginInitialize((INIT_ONCE *)once, 0, &is_first, NULL) && is_first) {
        function();
        InitOnceComplete((INIT_ONCE *)once, 0, NULL);
    }
}

void tf_mutex_create(tf_mutex *mutex)
{
    *mutex = TF_MUTEX_INIT;
}

void tf_mutex_destroy(tf_mutex *mutex)
{
    (void)mutex;
}

void tf_lock(tf_mutex *mutex)
{
    AcquireSRWLockExclusive((SRWLOCK *)mutex);
}

void tf_unlock(tf_mutex *mutex)
{
    ReleaseSRWLockExclusive((SRWLOCK *)mutex);
}
