/* Damage is done to real files. A full disk and a kill enter through SQLite's table of system
 * calls, which spares the files of the OpenCL driver and of Check. */
#define _DEFAULT_SOURCE /* For syscall(). */

#include "faults.h"

#include "fixture.h"

#include <errno.h>
#include <signal.h>
#include <sqlite3.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>
#ifdef __linux__
#include <linux/capability.h>
#include <sys/syscall.h>
#endif

typedef ssize_t (*pwrite_function)(int file, const void *bytes, size_t count, off_t offset);

static void replace_pwrite(pwrite_function replacement)
{
    sqlite3_vfs *system = sqlite3_vfs_find(NULL);
    const char *name = system->xGetSystemCall(system, "pwrite64") ? "pwrite64" : "pwrite";
    ck_assert_int_eq(system->xSetSystemCall(system, name, (sqlite3_syscall_ptr)replacement), 0);
}

static ssize_t write_to_full_disk(int file, const void *bytes, size_t count, off_t offset)
{
    (void)file, (void)bytes, (void)count, (void)offset;
    errno = ENOSPC;
    return -1;
}

static int writes_left;

static ssize_t write_or_die(int file, const void *bytes, size_t count, off_t offset)
{
    if (--writes_left == 0) {
        raise(SIGKILL);
    }
    return pwrite(file, bytes, count, offset);
}

void die_at_write(int count)
{
    writes_left = count;
    replace_pwrite(write_or_die);
}

static void fill_disk(const char *path)
{
    (void)path;
    replace_pwrite(write_to_full_disk);
}

/* Without its capabilities, root is bound by permissions like any other owner of a file. */
static void obey_permissions(void)
{
#ifdef __linux__
    struct __user_cap_header_struct header = {.version = _LINUX_CAPABILITY_VERSION_3};
    const struct __user_cap_data_struct none[_LINUX_CAPABILITY_U32S_3] = {{0}};
    ck_assert_int_eq(syscall(SYS_capset, &header, none), 0);
#endif
}

static void protect_folder(const char *path)
{
    (void)path;
    ck_assert_int_eq(chmod(HOME_FOLDER, 0555), 0);
    obey_permissions();
}

static void protect_file_and_folder(const char *path)
{
    ck_assert_int_eq(chmod(path, 0444), 0);
    protect_folder(path);
}

static void replace_with_text(const char *path)
{
    static const char text[] = "These are notes that someone kept under this name.\n";
    ck_assert_int_eq(truncate(path, 0), 0);
    overwrite(path, 0, text, sizeof text - 1);
}

static void cut_short(const char *path)
{
    ck_assert_int_eq(truncate(path, file_bytes(path) / 2), 0);
}

static void spoil_all_but_first_page(const char *path)
{
    const long page_bytes = (long)run_sql(path, "PRAGMA page_size");
    for (long offset = page_bytes; offset < file_bytes(path); offset += page_bytes) {
        overwrite(path, offset, "not a page", 10);
    }
}

static void replace_with_other_database(const char *path)
{
    ck_assert_int_eq(remove(path), 0);
    run_sql(path, "CREATE TABLE samples (name); INSERT INTO samples VALUES ('precious')");
}

static void raise_version(const char *path)
{
    run_sql(path, "PRAGMA user_version = 2");
}

static void replace_with_folder(const char *path)
{
    ck_assert_int_eq(remove(path), 0);
    ck_assert_int_eq(mkdir(path, 0755), 0);
}

static void move_home_under_a_file(const char *path)
{
    (void)path;
    setenv("TUNEFFT_HOME", "/dev/null/tunefft", 1);
}

static void unset_home(const char *path)
{
    (void)path;
    /* The OpenCL driver still needs a place for its own cache. */
    setenv("POCL_CACHE_DIR", "driver-cache", 0);
    unsetenv("TUNEFFT_HOME");
    unsetenv("XDG_DATA_HOME");
    unsetenv("XDG_CACHE_HOME");
    unsetenv("HOME");
}

const file_fault faults[FAULT_COUNT] = {
    {fill_disk, "disk is full", .still_readable = true},
    {protect_folder, "readonly", .still_readable = true},
    {protect_file_and_folder, "readonly", .still_readable = true},
    {replace_with_text, "is damaged", .is_damage = true},
    {cut_short, "is damaged", .is_damage = true},
    {spoil_all_but_first_page, "is damaged", .is_damage = true},
    {replace_with_other_database, .message = "holds other data"},
    {raise_version, .message = "has format 2"},
    {replace_with_folder, .message = "unable to open"},
    {move_home_under_a_file, .message = "unable to open"},
    {unset_home, .message = "set HOME or TUNEFFT_HOME"},
};
