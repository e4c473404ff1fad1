/* Assertions about a finished run. */
#include "expect.h"

#include <string.h>

void expect_status(const char *problem, const char *library, const char *status)
{
    const csv_row found = find_row(problem, library);
    ck_assert_msg(strcmp(found.fields[STATUS], status) == 0, "%s on %s is %s, not %s:\n%.2000s",
                  library, problem, found.fields[STATUS], status, file_text("err"));
    /* Only a right answer has a time. */
    ck_assert_int_eq(*found.fields[MEDIAN_US] != '\0', strcmp(status, "ok") == 0);
}

void expect_exit(int status, int expected)
{
    ck_assert_msg(status == expected, "exit status %d, not %d:\n%.2000s", status, expected,
                  file_text("err"));
}

void expect_text(const char *path, const char *part)
{
    const char *text = file_text(path);
    ck_assert_msg(strstr(text, part), "%s lacks '%s':\n%.2000s", path, part, text);
}
