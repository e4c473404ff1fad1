/* What the programs ask of the operating system beyond base/os.h. src/os/SYSTEM/ answers it, in
 * files.c, machine.c and processes.c. Where nothing else is said, a failure sets errno and is not
 * reported. */
#ifndef TF_TOOLS_SYSTEM_H
#define TF_TOOLS_SYSTEM_H

#include "base/os.h"

enum { PATH_BYTES = 4096 };

/* ---- files.c ---- */

/* Call it first. Arguments, paths and streams are then UTF-8, and lines end in "\n" alone. */
void streams_prepare(void);

bool stream_is_terminal(FILE *file);

/* Where the last name of a path starts. */
size_t path_folder_length(const char *path);

/* The bytes of a regular file, or 0 for one that does not tell, such as a pipe. */
uint64_t file_size(FILE *file);

/* Whether the path leads to an open descriptor, as /dev/stdout does. The file behind it belongs to
 * whoever opened it, and is never emptied or replaced. */
bool file_is_descriptor(const char *path);

/* As fopen() with the mode "w" or "a", except that writing to a descriptor goes on from where that
 * stands, or appends if it does. */
FILE *file_open_output(const char *path, const char *mode);

/* Drops what a regular file holds. A pipe or a terminal has nothing to drop. */
bool file_empty(FILE *file);

/* The name at which the path's links end, which need not exist. Release it with free(). */
char *file_follow_links(const char *path);

/* Whether another file could be put there: it is not a pipe, a device or a descriptor. */
bool file_is_replaceable(const char *path);

/* Creates a file with the permissions of `model`, if that exists. The pattern ends with "XXXXXX",
 * for which it chooses letters. */
FILE *file_create_unique(char *pattern, const char *model);

/* Waits until what was flushed is on the disk. */
bool file_sync(FILE *file);

/* Puts a file in the place of another, in one step. */
bool file_rename(const char *from, const char *to);

const char *folder_for_temporaries(void);

/* The pattern is as above. */
bool folder_create_unique(char *pattern);

/* Visits all that is in a folder, and each folder after its contents. It follows no link. */
void folder_walk(const char *path, void (*visit)(const char *path, bool is_folder));

/* It must be empty. */
bool folder_remove(const char *path);

/* ---- machine.c ---- */

/* Those that this process may use. */
uint32_t machine_usable_cores(void);
uint64_t machine_memory_bytes(void);

/* Leaves `model` as it is if the system does not tell. */
void machine_processor(char model[256]);

/* NULL removes the variable. */
bool environment_set(const char *name, const char *value);

bool program_path(char path[PATH_BYTES]);

/* These give a handle for tf_find_function(), or NULL. The first searches for a name that has no
 * folder. The second takes a file, and keeps its calls to itself from coming to another library
 * with the same functions. */
void *library_load(const char *name);
void *library_load_apart(const char *path);

/* Why a library or a function was not found just now. */
const char *library_error(void);

/* The file that gives this function to the library, or with NULL to the program. "" if there is
 * none, or if the system lets no library take another's functions. */
const char *library_file_of(void *library, const char *function);

/* ---- processes.c ---- */

/* A descriptor or a handle. A child knows those that it inherits by the same numbers. */
typedef intptr_t system_handle;

/* Gives SIGINT, SIGTERM, SIGHUP and SIGPIPE to the handler. One that is ignored, as under nohup,
 * stays so. Call it before a driver is loaded, whose compiler puts handlers of its own in front.
 * On Windows the console's events come as SIGINT, and on a thread of their own. */
void signals_catch(void (*handler)(int));

/* The same for SIGINT and SIGTERM alone, even if they are ignored. */
void signals_catch_stop(void (*handler)(int));

/* Ends the process as the signal would have. A handler may call it. */
void signals_obey(int number);

typedef struct child {
    system_handle id;      /* 0 if there is no process. */
    system_handle handle;  /* Where the number is not enough. */
    system_handle group;   /* It and all that it starts. */
    system_handle channel; /* It reads as closed once the child has died. */
} child;

/* Starts this program again, with these arguments, which hold no space or quote, and then the
 * number of the child's end of the channel. The child gets no Ctrl-C and ends with its parent. */
bool process_spawn(child *process, const char *first, const char *second);

/* The child calls this first. `ps` then shows it under the name, of up to 15 characters. */
void process_become_child(system_handle channel, const char *name);

/* From now on standard output goes to standard error. */
void process_divert_output(void);

/* Kills the child, with any linker that its driver started, and does not wait. A driver takes a
 * while to let go of a process, so kill many children first and then stop them. */
void child_kill(const child *process);

typedef struct child_end {
    int status;     /* Of its exit. */
    char crash[64]; /* Or what else ended it, as in "Segmentation fault". */
} child_end;

/* Whether the child has ended. It does not wait. */
bool process_reap(const child *process, child_end *end);
void process_release(const child *process);

/* Waits at most `seconds` until some channels can be read, and says which. Entries may be NULL. */
void process_poll(const child *const *processes, bool *is_ready, size_t count, double seconds);

/* A parent gives up on a child that stops in the middle of a message for this long. */
enum { STALL_SECONDS = 5 };

/* Move exactly this many bytes. False means that the other side has gone or stalled, so a parent
 * waits for a message before it receives it. */
bool channel_send(system_handle channel, const void *data, size_t bytes);
bool channel_receive(system_handle channel, void *data, size_t bytes);

/* Memory that children inherit if they start later. Each process maps it for itself. */
typedef struct shared_memory {
    system_handle handle;
    size_t bytes; /* Not 0. */
} shared_memory;

bool shared_memory_create(shared_memory *memory, size_t bytes);
void *shared_memory_map(const shared_memory *memory);

/* `address` may be NULL. */
void shared_memory_release(const shared_memory *memory, void *address);

#endif
