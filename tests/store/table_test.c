/* The table's reader, as a function of bytes. Each test writes back what was read. */
#include "fixture.h"

#include "tuner/store/table.h"

#include <stdio.h>
#include <stdlib.h>

#define PLAIN_TABLE HEAD LIMIT_ROW "\n" WINNER_ROW "\n"
#define BOM "\xef\xbb\xbf"

static tunefft_status write_back(const tf_table_row *row, void *text)
{
    tf_table_write_row(text, row);
    return TUNEFFT_OK;
}

/* The reader gets a copy without a terminator, so that a sanitizer sees it read too far. The
 * caller frees `*rewritten`. */
static tunefft_status rewrite(const char *bytes, size_t count, char **rewritten)
{
    char *copy = malloc(count + (count == 0));
    ck_assert_ptr_nonnull(copy);
    memcpy(copy, bytes, count);
    tf_text text = {0};
    tf_table_write_head(&text);
    const tunefft_status status = tf_table_read(copy, count, write_back, &text);
    free(copy);
    ASSERT_OK(tf_text_finish(&text, rewritten));
    return status;
}

static void assert_reads_as(const char *table, const char *expected)
{
    char *rewritten = NULL;
    ASSERT_OK(rewrite(table, strlen(table), &rewritten));
    ck_assert_str_eq(rewritten, expected);
    free(rewritten);
}

static void assert_refused(const char *bytes, size_t count, const char *message)
{
    char *rewritten = NULL;
    ck_assert_int_eq(rewrite(bytes, count, &rewritten), TUNEFFT_ERROR_ARGUMENT);
    ASSERT_CONTAINS(tunefft_last_error(), message);
    free(rewritten);
}

static const char *const same_tables[] = {
    PLAIN_TABLE,
    HEAD LIMIT_ROW "\n" WINNER_ROW,
    BOM VERSION_LINE "\r\n" HEADER "\r\n" LIMIT_ROW "\r\n" WINNER_ROW "\r\n",
    VERSION_LINE "\r" HEADER "\r" LIMIT_ROW "\r" WINNER_ROW "\r",
    "\n \n" HEAD "\n\t\t\t\n" LIMIT_ROW "\n# It's \"a note\n" WINNER_ROW "\n\n",
    "\"" VERSION_LINE "\"\t\t\n" HEADER "\t\n" LIMIT_ROW "  \n  " WINNER_ROW "\t\t\n",
    HEAD LIMIT_ROW "\n" BOM HEAD WINNER_ROW "\n",
    VERSION_LINE ";;;;;;;\nvendor;device;driver;subject;batch_class;value;time_ns;basis\n"
                 "Acme;Rocket 9;535.10;local_bytes;;232448;;probed\n;;;;;;;\n"
                 "Acme; Rocket 9 ;535.10;" PROBLEM ";3;" RECIPE ";1500;measured\n",
    VERSION_LINE "\n\"vendor\",device,driver,subject,batch_class,value,time_ns,\"basis\"\n"
                 "\"Acme\", \"Rocket 9\" ,\"'535.10\",local_bytes,\"\",232448,\"\",probed\n"
                 "Acme,Rocket 9,'535.10," PROBLEM ",\"3\",\"" RECIPE "\",1500,\"measured\"\n",
};

START_TEST(editors_and_spreadsheets_change_nothing)
{
    assert_reads_as(same_tables[_i], PLAIN_TABLE);
}
END_TEST

#define ROW_WITH(batch_class, time_ns, basis)                                                      \
    HEAD DEVICE_CELLS PROBLEM "\t" batch_class "\t" RECIPE "\t" time_ns "\t" basis

static const struct {
    const char *table;
    const char *message;
} refusals[] = {
    {"", "line 1: the table ends before its header"},
    {VERSION_LINE "\n", "line 2: the table ends before its header"},
    {HEADER "\n" WINNER_ROW, "line 1: a tuning table starts with"},
    {"# tunefft tuning table version 2\n" HEADER, "line 1: the table has version 2"},
    {VERSION_LINE "\n" WINNER_ROW, "line 2: column 1 of the header is \"Acme\""},
    {VERSION_LINE "\nvendor\tdriver\tdevice", "line 2: column 2 of the header is \"driver\""},
    {VERSION_LINE "\nvendor  device  driver", "with tabs between its columns"},
    {HEAD "\r\n\r\n" DEVICE_CELLS PROBLEM, "line 5: the row ends before"},
    {HEAD WINNER_ROW "\t\tnote", "line 3: there are more than 8 columns"},
    {HEAD "\"" WINNER_ROW, "line 3: a quote is not closed"},
    {HEAD "\"Big\" " WINNER_ROW, "line 3: a closing quote"},
    {HEAD "\"Ac\tme\"\t" WINNER_ROW, "line 3: a cell holds a tab"},
    {HEAD "\x1b[31m" WINNER_ROW, "line 3: there is a control character (code 27)"},
    {ROW_WITH("64", "1500", "measured"), "line 3: batch_class is 64, but must be at most 63"},
    {ROW_WITH("-1", "1500", "measured"), "line 3: batch_class is \"-1\""},
    {ROW_WITH("", "1500", "measured"), "line 3: batch_class is \"\""},
    {ROW_WITH("3", "1,500", "measured"), "line 3: time_ns is \"1,500\""},
    {ROW_WITH("3", "1.5E+03", "measured"), "line 3: time_ns is \"1.5E+03\""},
    {ROW_WITH("3", "9223372036854775808", "measured"), "but must be at most"},
    {ROW_WITH("3", "99999999999999999999", "measured"), "line 3: time_ns"},
    {ROW_WITH("3", "1500", "guessed"), "line 3: basis is \"guessed\""},
    {ROW_WITH("3", "1500", "probed"), "line 3: subject is \"" PROBLEM "\""},
    {HEAD DEVICE_CELLS "local_bytes\t1\t2\t\tprobed", "line 3: a limit has neither"},
    {HEAD DEVICE_CELLS "local_bytes\t\t64K\t\tprobed", "line 3: value is \"64K\""},
};

START_TEST(refusal_names_line_and_cause)
{
    assert_refused(refusals[_i].table, strlen(refusals[_i].table), refusals[_i].message);
}
END_TEST

START_TEST(utf16_is_named)
{
    static const char table[] = "\xff\xfe#\0 \0t\0";
    assert_refused(table, sizeof table - 1, "UTF-16");
}
END_TEST

START_TEST(long_cells_are_refused)
{
    tf_text text = {0};
    tf_text_add(&text, HEAD DEVICE_CELLS PROBLEM "\t3\t%0*d\t1\tmeasured", TF_RECIPE_TEXT_BYTES, 0);
    assert_refused(text.data, text.length, "line 3: the recipe is longer");
    tf_text_add(&text, "%10000d", 0);
    assert_refused(text.data, text.length, "line 3: the line is longer");
    free(text.data);
}
END_TEST

/* Each quote in a name takes two bytes when it is written again. */
START_TEST(the_longest_names_survive_and_longer_ones_are_refused)
{
    char name[257] = "x";
    memset(name + 1, '"', 255);
    char table[2048];
    snprintf(table, sizeof table, HEAD "%.255s\t%.255s\t%.255s\tlocal_bytes\t\t1\t\tprobed", name,
             name, name);
    char *rewritten = NULL;
    ASSERT_OK(rewrite(table, strlen(table), &rewritten));
    assert_reads_as(rewritten, rewritten);
    free(rewritten);

    snprintf(table, sizeof table, HEAD "Acme\t%s\tv1\tlocal_bytes\t\t1\t\tprobed", name);
    assert_refused(table, strlen(table), "line 3: device is longer than 255 bytes");
}
END_TEST

START_TEST(cut_table_never_yields_a_changed_row)
{
    static const char table[] = PLAIN_TABLE;
    for (size_t count = 0; count < sizeof table; count++) {
        char *rewritten = NULL;
        const tunefft_status status = rewrite(table, count, &rewritten);
        ck_assert_int_eq(strncmp(rewritten, table, strlen(rewritten)), 0);
        ck_assert(status != TUNEFFT_OK || strlen(rewritten) >= count);
        free(rewritten);
    }
}
END_TEST

START_TEST(whatever_is_accepted_survives_a_round_trip)
{
    static const char troublesome[] = "\t\n\r \"',;#=0\xff";
    char table[] = PLAIN_TABLE;
    for (size_t at = 0; table[at]; at++) {
        const char original = table[at];
        for (size_t i = 0; i < sizeof troublesome; i++) {
            table[at] = troublesome[i];
            char *rewritten = NULL;
            if (rewrite(table, sizeof table - 1, &rewritten) == TUNEFFT_OK) {
                assert_reads_as(rewritten, rewritten);
            } else {
                ASSERT_CONTAINS(tunefft_last_error(), "line ");
            }
            free(rewritten);
        }
        table[at] = original;
    }
}
END_TEST

void add_table_tests(TCase *tests)
{
    tcase_add_loop_test(tests, editors_and_spreadsheets_change_nothing, 0, TF_COUNT(same_tables));
    tcase_add_loop_test(tests, refusal_names_line_and_cause, 0, TF_COUNT(refusals));
    tcase_add_test(tests, utf16_is_named);
    tcase_add_test(tests, long_cells_are_refused);
    tcase_add_test(tests, the_longest_names_survive_and_longer_ones_are_refused);
    tcase_add_test(tests, cut_table_never_yields_a_changed_row);
    tcase_add_test(tests, whatever_is_accepted_survives_a_round_trip);
}
