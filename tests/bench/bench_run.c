/* Runs the benchmark in a folder of its own, and reads what it wrote. */
#include "bench_run.h"

#include "faulty_libraries.h"
#include "parent/benchmark.h"
#include "worker/caches.h"

#include <check.h>
#include <glob.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MAX_WORDS = 32, TEXT_BYTES = 1 << 16 };

static char folder[PATH_BYTES];

void enter_test_folder(void)
{
    ck_assert(caches_create(folder));
    ck_assert_int_eq(chdir(folder), 0);
    setenv("TMPDIR", folder, 1);
    setenv("TUNEFFT_HOME", folder, 1);
}

void leave_test_folder(void)
{
    caches_remove(folder);
}

static int become_benchmark(const char *arguments, bool with_faults)
{
    static char line[1024];
    char *words[MAX_WORDS] = {BENCH_PROGRAM};
    int count = 1;
    snprintf(line, sizeof line, "%s", arguments);
    for (char *word = strtok(line, " "); word; word = strtok(NULL, " ")) {
        words[count++] = word;
    }
    /* A shell starts background jobs with this signal ignored. */
    signal(SIGINT, SIG_DFL);
    if (!freopen("out", "w", stdout) || !freopen("err", "w", stderr)) {
        return 126;
    }
    if (with_faults) {
        return (int)benchmark_main(count, words, faulty_libraries());
    }
    execv(words[0], words);
    return 127;
}

static int run(const char *arguments, bool with_faults)
{
    fflush(NULL);
    const pid_t pid = fork();
    if (pid == 0) {
        const int status = become_benchmark(arguments, with_faults);
        fflush(NULL);
        _exit(status);
    }
    int status = 0;
    ck_assert_int_gt(pid, 0);
    ck_assert_int_eq(waitpid(pid, &status, 0), pid);
    return WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status);
}

int run_program(const char *arguments)
{
    return run(arguments, false);
}

int run_with_faults(const char *arguments)
{
    return run(arguments, true);
}

void write_file(const char *path, const char *text)
{
    FILE *file = fopen(path, "w");
    ck_assert_ptr_nonnull(file);
    fputs(text, file);
    ck_assert_int_eq(fclose(file), 0);
}

const char *file_text(const char *path)
{
    static char text[TEXT_BYTES];
    FILE *file = fopen(path, "r");
    ck_assert_msg(file, "%s is missing", path);
    text[fread(text, 1, sizeof text - 1, file)] = '\0';
    fclose(file);
    return text;
}

int count_paths(const char *pattern)
{
    glob_t found;
    const int count = glob(pattern, 0, NULL, &found) == 0 ? (int)found.gl_pathc : 0;
    globfree(&found);
    return count;
}

/* Returns the start of the next line. */
static const char *read_row(const char *next, csv_row *parsed)
{
    *parsed = (csv_row){0};
    size_t field = 0;
    size_t length = 0;
    for (bool quoted = false; *next && (quoted || *next != '\n'); next++) {
        if (*next == '"') {
            quoted = !quoted;
        } else if (*next == ',' && !quoted) {
            field++;
            length = 0;
        } else if (field < COLUMN_COUNT && length + 1 < sizeof parsed->fields[0]) {
            parsed->fields[field][length++] = *next;
        }
    }
    ck_assert_uint_eq(field + 1, COLUMN_COUNT);
    ck_assert_int_eq(*next, '\n');
    return next + 1;
}

csv_row find_row(const char *problem, const char *library)
{
    csv_row found = {0};
    int count = 0;
    for (const char *next = file_text("rows.csv"); *next;) {
        csv_row parsed;
        next = read_row(next, &parsed);
        if (!strcmp(parsed.fields[PROBLEM], problem) && !strcmp(parsed.fields[LIBRARY], library)) {
            found = parsed;
            count++;
        }
    }
    ck_assert_msg(count == 1, "%d rows for %s on %s", count, library, problem);
    return found;
}

double figure(const csv_row *found, column which)
{
    char *end = NULL;
    const double value = strtod(found->fields[which], &end);
    ck_assert_msg(end != found->fields[which] && !*end, "column %d of %s is '%s'", (int)which,
                  found->fields[LIBRARY], found->fields[which]);
    return value;
}
