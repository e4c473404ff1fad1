/* The edits of PTX. NVIDIA's OpenCL driver 580 wrote the two samples on an H100, for these plans:
 *
 *     chain.ptx   c2c-f32-16x16-b4096, with [gpu r4.4 w1024 t512] twice, "chained lag1"
 *     grid.ptx    c2c-f32-4-b4096, with [cpu r4 v1 t1], which asks for the number of work-groups */
#include "base/embedded.h"
#include "runtime/native/native.h"
#include "support/runner.h"

#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>

#ifndef PTXAS
#define PTXAS ""
#endif

#define HEADER ".version 8.0\n.target sm_90\n.address_size 64\n"
#define KERNEL(body)                                                                               \
    HEADER ".entry k()\n{\n.reg .b32 %r<3>;\n.reg .b64 %rd<3>;\n" body "\nret;\n}\n"

extern const tf_embedded_file ptx_samples[];

/* As with a callback that has local memory. One name is the start of the other. */
static const char two_arrays[] =
    KERNEL(".shared .align 8 .b8 cells[40000];\n.shared .align 128 .b8 cells_2[16384];\n"
           "mov.u64 %rd1, cells;\nld.shared.u32 %r1, [cells_2+8];\nst.shared.u32 [cells], %r1;");

static char *edit(const char *ptx, uint32_t wanted_bytes)
{
    char *edited = NULL;
    uint32_t bytes = 1;
    ck_assert_msg(tf_edit_ptx(ptx, false, &edited, &bytes) == TUNEFFT_OK, "%s",
                  tunefft_last_error());
    ck_assert_uint_eq(bytes, wanted_bytes);
    ck_assert(!strstr(edited, "%envreg") && !strstr(edited, ".metadata"));
    return edited;
}

START_TEST(a_large_tile_becomes_dynamic_and_the_ticket_stays)
{
    char *edited = edit(ptx_samples[0].text, 65536);
    ck_assert(strstr(edited, ".extern .shared") && !strstr(edited, "tunefft_pass_$_cells"));
    ck_assert_ptr_nonnull(strstr(edited, ".shared .align 4 .u32 tunefft_pass_$_ticket_$_0;"));
    free(edited);
}
END_TEST

START_TEST(the_grid_comes_from_cudas_registers)
{
    char *edited = edit(ptx_samples[1].text, 0);
    ck_assert(strstr(edited, "%r6, 0;") && strstr(edited, "%r8, %nctaid.x;"));
    free(edited);
}
END_TEST

START_TEST(arrays_move_together_and_only_if_they_must)
{
    static const char small[] = KERNEL(".shared .align 8 .b8 cells[49024];");
    char *edited = edit(small, 0);
    ck_assert_str_eq(edited, small);
    free(edited);
    edited = edit(two_arrays, 40064 + 16384);
    ck_assert(strstr(edited, "[tunefft_dynamic+40064+8]") && strstr(edited, "[tunefft_dynamic+0]"));
    free(edited);
}
END_TEST

static const char *const strange[] = {"",
                                      "\177ELF",
                                      HEADER,
                                      KERNEL("mov.b32 %r1, %envreg7;"),
                                      KERNEL("mov.b32 %r1, %envregister;"),
                                      KERNEL(".shared .align 8 .f64 cells[9000];"),
                                      KERNEL(".shared .b8 cells[90000];"),
                                      KERNEL(".shared .align 256 .b8 cells[90000];"),
                                      KERNEL(".shared .align 8 .b8 cells[300][300];"),
                                      KERNEL(".extern .shared .align 8 .b8 cells[];"),
                                      HEADER ".entry k() { .shared .align 8 .b8"};

START_TEST(text_that_is_not_known_is_refused)
{
    char *edited = NULL;
    ck_assert_int_eq(tf_edit_ptx(strange[_i], false, &edited, &(uint32_t){0}),
                     TUNEFFT_ERROR_UNSUPPORTED);
    ck_assert_ptr_nonnull(strstr(tunefft_last_error(), "cannot adapt"));
}
END_TEST

/* An older assembler refuses a newer version, though these use nothing that it lacks. */
static bool assembles(const char *ptx)
{
    char paths[2][4096];
    snprintf(paths[0], sizeof paths[0], "%s/edited.ptx", getenv("TUNEFFT_HOME"));
    snprintf(paths[1], sizeof paths[1], "%s/edited.cubin", getenv("TUNEFFT_HOME"));
    FILE *file = fopen(paths[0], "w");
    ck_assert_ptr_nonnull(file);
    fprintf(file, ".version 7.8%s", strstr(ptx, "\n.target"));
    fclose(file);
    char *arguments[] = {PTXAS, "-arch=sm_90", "-o", paths[1], paths[0], NULL};
    pid_t child = 0;
    int status = 0;
    ck_assert_int_eq(posix_spawn(&child, PTXAS, NULL, NULL, arguments, (char *[]){NULL}), 0);
    return waitpid(child, &status, 0) == child && status == 0;
}

START_TEST(edited_ptx_assembles)
{
    SKIP_UNLESS(*PTXAS && getenv("TUNEFFT_HOME"), "it needs ptxas, and a TUNEFFT_HOME to write in");
    const char *const samples[] = {ptx_samples[0].text, ptx_samples[1].text, two_arrays};
    const uint32_t bytes[] = {65536, 0, 40064 + 16384};
    char *edited = edit(samples[_i], bytes[_i]);
    ck_assert(assembles(edited));
    free(edited);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_large_tile_becomes_dynamic_and_the_ticket_stays);
    tcase_add_test(tests, the_grid_comes_from_cudas_registers);
    tcase_add_test(tests, arrays_move_together_and_only_if_they_must);
    tcase_add_loop_test(tests, text_that_is_not_known_is_refused, 0, COUNT(strange));
    tcase_add_loop_test(tests, edited_ptx_assembles, 0, 3);
}
