/* The programs' files and folders on Windows. By program.manifest, `char` is UTF-8 to the system.
 */
#include "errors.h"
#include "tools/report.h"
#include "tools/system.h"

#include <fcntl.h>
#include <inttypes.h>
#include <io.h>
#include <stdlib.h>
#include <string.h>

enum { SHARE_ALL = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, UNIQUE_TRIES = 100 };

static UINT console_page;

static void restore_console(void)
{
    fflush(NULL);
    SetConsoleOutputCP(console_page);
}

static HANDLE handle_of(FILE *file)
{
    return (HANDLE)_get_osfhandle(_fileno(file));
}

void streams_prepare(void)
{
    _setmode(_fileno(stdin), _O_BINARY);
    _setmode(_fileno(stdout), _O_BINARY);
    _setmode(_fileno(stderr), _O_BINARY);
    console_page = GetConsoleOutputCP();
    if (console_page != CP_UTF8 && SetConsoleOutputCP(CP_UTF8)) {
        atexit(restore_console);
    }
}

/* A console counts once it obeys the sequences that erase a line. */
bool stream_is_terminal(FILE *file)
{
    DWORD mode = 0;
    return GetConsoleMode(handle_of(file), &mode) &&
           SetConsoleMode(handle_of(file), mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
}

size_t path_folder_length(const char *path)
{
    size_t length = strlen(path);
    while (length > 0 && !strchr("/\\:", path[length - 1])) {
        length--;
    }
    return length;
}

static bool is_on_disk(FILE *file)
{
    return GetFileType(handle_of(file)) == FILE_TYPE_DISK;
}

uint64_t file_size(FILE *file)
{
    LARGE_INTEGER size;
    return is_on_disk(file) && GetFileSizeEx(handle_of(file), &size) ? (uint64_t)size.QuadPart : 0;
}

bool file_is_descriptor(const char *path)
{
    (void)path;
    return false;
}

FILE *file_open_output(const char *path, const char *mode)
{
    return fopen(path, *mode == 'a' ? "ab" : "wb");
}

bool file_empty(FILE *file)
{
    rewind(file);
    return !is_on_disk(file) || _chsize(_fileno(file), 0) == 0;
}

/* Opening a pipe would use up its connection. Its full name, like a device's, starts with \\.\ */
static bool is_device(const char *path)
{
    char full[PATH_BYTES] = "";
    GetFullPathNameA(path, sizeof full, full, NULL);
    return strncmp(full, "\\\\.\\", 4) == 0;
}

char *file_follow_links(const char *path)
{
    char target[PATH_BYTES] = "";
    const DWORD attributes = is_device(path) ? 0 : GetFileAttributesA(path);
    if (attributes != INVALID_FILE_ATTRIBUTES && attributes & FILE_ATTRIBUTE_REPARSE_POINT) {
        HANDLE file = CreateFileA(path, 0, SHARE_ALL, NULL, OPEN_EXISTING, 0, NULL);
        if (file != INVALID_HANDLE_VALUE) {
            GetFinalPathNameByHandleA(file, target, sizeof target, 0);
            CloseHandle(file);
        }
    }
    return join_texts(*target ? target : path, "");
}

bool file_is_replaceable(const char *path)
{
    if (is_device(path)) {
        return false;
    }
    const DWORD attributes = GetFileAttributesA(path);
    return attributes == INVALID_FILE_ATTRIBUTES || !(attributes & FILE_ATTRIBUTE_DIRECTORY);
}

static void choose_letters(char *pattern, uint64_t attempt)
{
    const uint64_t mixed = (tf_unique_number() + attempt) * 0x9e3779b97f4a7c15U;
    snprintf(pattern + strlen(pattern) - 6, 7, "%06" PRIx64, mixed >> 40U);
}

/* A new file has the permissions of its folder. A signal's handler may delete it while it is open.
 */
FILE *file_create_unique(char *pattern, const char *model)
{
    (void)model;
    for (uint64_t attempt = 0; attempt < UNIQUE_TRIES; attempt++) {
        choose_letters(pattern, attempt);
        HANDLE file = CreateFileA(pattern, GENERIC_WRITE, SHARE_ALL, NULL, CREATE_NEW, 0, NULL);
        if (note_outcome(file != INVALID_HANDLE_VALUE)) {
            return _fdopen(_open_osfhandle((intptr_t)file, _O_WRONLY | _O_BINARY), "wb");
        }
        if (errno != EEXIST) {
            break;
        }
    }
    return NULL;
}

bool file_sync(FILE *file)
{
    return note_outcome(FlushFileBuffers(handle_of(file)));
}

bool file_rename(const char *from, const char *to)
{
    return note_outcome(MoveFileExA(from, to, MOVEFILE_REPLACE_EXISTING));
}

const char *folder_for_temporaries(void)
{
    static char folder[PATH_BYTES];
    const DWORD length = GetTempPathA(sizeof folder, folder);
    if (length == 0 || length >= sizeof folder) {
        return ".";
    }
    folder[length - 1] = '\0'; /* It ends with a backslash. */
    return folder;
}

bool folder_create_unique(char *pattern)
{
    for (uint64_t attempt = 0; attempt < UNIQUE_TRIES; attempt++) {
        choose_letters(pattern, attempt);
        if (note_outcome(CreateDirectoryA(pattern, NULL))) {
            return true;
        }
        if (errno != EEXIST) {
            break;
        }
    }
    return false;
}

static void visit_entry(const char *folder, const WIN32_FIND_DATAA *entry,
                        void (*visit)(const char *path, bool is_folder))
{
    if (strcmp(entry->cFileName, ".") == 0 || strcmp(entry->cFileName, "..") == 0) {
        return;
    }
    char *path = join_texts(folder, entry->cFileName);
    const bool is_folder = entry->dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY;
    if (is_folder && !(entry->dwFileAttributes & FILE_ATTRIBUTE_REPARSE_POINT)) {
        folder_walk(path, visit);
    } else {
        visit(path, is_folder);
    }
    free(path);
}

void folder_walk(const char *path, void (*visit)(const char *path, bool is_folder))
{
    char *folder = join_texts(path, "/");
    char *pattern = join_texts(folder, "*");
    WIN32_FIND_DATAA entry;
    HANDLE search = FindFirstFileA(pattern, &entry);
    if (search != INVALID_HANDLE_VALUE) {
        do {
            visit_entry(folder, &entry, visit);
        } while (FindNextFileA(search, &entry));
        FindClose(search);
        visit(path, true);
    }
    free(pattern);
    free(folder);
}

bool folder_remove(const char *path)
{
    return note_outcome(RemoveDirectoryA(path));
}
