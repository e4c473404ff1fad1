/* Snippets, inside a kernel that uses them as tunefft_snippet.h allows. The kernel spoils its
 * output with NaNs if it sees one of the header's promises broken. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "cases.h"
#include "support/random.h"
#include "tunefft_snippet.h"

enum { MOST_SNIPPETS = 2, BATCH = 3, USUAL_SEEDS = 2, FULL_SEEDS = 60 };

/* Expects OWN(name), PAIR, POINTS, CALLER and TRANSFORM. `memory` has one more element, as a guard.
 * There is a caller for each direction, since PoCL 3.1 miscompiles a choice between the two. */
static const char caller_source[] =
    "void CALLER(global const PAIR *in, global PAIR *out, local PAIR *memory)\n"
    "{\n"
    "    const int item = get_local_id(0), items = OWN(WORK_GROUP_SIZE), room = "
    "OWN(LOCAL_POINTS);\n"
    "    const int start = get_group_id(0) * POINTS;\n"
    "    PAIR values[OWN(POINTS_PER_ITEM)];\n"
    "    bool ok = one_from_own_names() == 1;\n"
    "    for (int r = 0, i = item; r < OWN(POINTS_PER_ITEM); r++, i += items)\n"
    "        values[r] = i < POINTS ? in[start + i] : (PAIR)(NAN, 7);\n"
    "\n"
    "    // The memory is in use right up to the call, and again right after it.\n"
    "    for (int i = item; i <= room; i += items) memory[i] = (PAIR)(NAN, i);\n"
    "    barrier(CLK_LOCAL_MEM_FENCE);\n"
    "    for (int i = item; i < room; i += items) ok &= memory[room - 1 - i].y == room - 1 - i;\n"
    "    TRANSFORM(values, memory);\n"
    "    for (int i = item; i < room; i += items) memory[room - 1 - i] = (PAIR)NAN;\n"
    "\n"
    "    ok &= memory[room].y == room;\n"
    "    for (int r = 0, i = item; r < OWN(POINTS_PER_ITEM); r++, i += items)\n"
    "        ok &= i < POINTS || (isnan(values[r].x) && values[r].y == 7);\n"
    "    for (int r = 0, i = item; r < OWN(POINTS_PER_ITEM); r++, i += items)\n"
    "        if (i < POINTS) out[start + i] = values[r];\n"
    "    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);\n"
    "    if (!ok) out[start] = (PAIR)NAN;\n"
    "}\n"
    "#undef CALLER\n"
    "#undef TRANSFORM\n";

typedef struct snippet_case {
    uint64_t length;
    tunefft_precision precision;
    uint32_t work_group_size;
    const char *name;
} snippet_case;

/* Snippets that one kernel calls in turn. A length of 0 ends the list. */
typedef struct program_row {
    snippet_case snippets[MOST_SNIPPETS];
} program_row;

static int snippet_count(const program_row *row)
{
    return row->snippets[1].length != 0 ? 2 : 1;
}

static const char *name_of(const snippet_case *options)
{
    return options->name ? options->name : "fft";
}

static const char *pair_of(const snippet_case *options)
{
    return options->precision == TUNEFFT_F64 ? "double2" : "float2";
}

static tunefft_status create_snippet(snippet_case options, tunefft_snippet **snippet)
{
    const tunefft_snippet_options given = {sizeof given, options.precision, options.work_group_size,
                                           options.name};
    return tunefft_snippet_create(shared_context(), options.length, &given, snippet);
}

/* Writes the snippet and its callers, and returns its work-group size. */
static uint32_t write_snippet(FILE *text, const snippet_case *options)
{
    tunefft_snippet *snippet = NULL;
    tunefft_snippet_info info = {.struct_size = sizeof info};
    ASSERT_OK(create_snippet(*options, &snippet));
    ASSERT_OK(tunefft_snippet_get_info(snippet, &info));
    ck_assert(options->work_group_size == 0 || info.work_group_size == options->work_group_size);
    ck_assert_uint_ge((uint64_t)info.work_group_size * info.points_per_item, options->length);
    ck_assert_uint_le(info.local_bytes, shared_device().local_bytes);

    const char *name = name_of(options);
    fputs(info.source, text);
    fprintf(text, "#define OWN(name) %s_##name\n#define PAIR %s\n#define POINTS %" PRIu64 "\n",
            name, pair_of(options), options->length);
    fprintf(text,
            "typedef int OWN(matches_its_info)[OWN(WORK_GROUP_SIZE) == %" PRIu32
            " && OWN(POINTS_PER_ITEM) == %" PRIu32
            " && OWN(LOCAL_POINTS) * sizeof(PAIR) == %" PRIu64 " ? 1 : -1];\n",
            info.work_group_size, info.points_per_item, info.local_bytes);
    for (int i = 0; i < 2; i++) {
        const char *direction = i == 0 ? "forward" : "inverse";
        fprintf(text, "#define CALLER call_%s_%s\n#define TRANSFORM %s_%s\n%s", name, direction,
                name, direction, caller_source);
    }
    fputs("#undef OWN\n#undef PAIR\n#undef POINTS\n", text);
    tunefft_snippet_destroy(snippet);
    return info.work_group_size;
}

static char *write_program(const program_row *row, size_t *work_group_size)
{
    char *source = NULL;
    size_t size = 0;
    FILE *text = open_memstream(&source, &size);
    ck_assert_ptr_nonnull(text);
    fputs(colliding_source, text);
    for (int i = 0; i < snippet_count(row); i++) {
        *work_group_size = write_snippet(text, &row->snippets[i]);
    }
    fputs("#if LENGTH != 5 || RADIX != 3 || UNROLL != 7 || WORK_GROUP_SIZE != 11\n"
          "#error A snippet changed a macro of its caller.\n"
          "#endif\n"
          "kernel void run(",
          text);
    for (int i = 0; i < 2 * snippet_count(row); i++) {
        const char *pair = pair_of(&row->snippets[i / 2]);
        fprintf(text, "%sglobal const %s *in%d, global %s *out%d", i ? ", " : "", pair, i, pair, i);
    }
    fputs(")\n{\n", text);
    for (int i = 0; i < snippet_count(row); i++) {
        const char *name = name_of(&row->snippets[i]);
        fprintf(text, "local %s memory%d[%s_LOCAL_POINTS + 1];\n", pair_of(&row->snippets[i]), i,
                name);
        fprintf(text, "call_%s_forward(in%d, out%d, memory%d);\n", name, 2 * i, 2 * i, i);
        fprintf(text, "call_%s_inverse(in%d, out%d, memory%d);\n", name, 2 * i + 1, 2 * i + 1, i);
    }
    fputs("}\n", text);
    ck_assert_int_eq(fclose(text), 0);
    return source;
}

static cl_kernel build_kernel(const char *source)
{
    cl_device_id device = shared_device().device;
    cl_int error = CL_SUCCESS;
    cl_program program =
        clCreateProgramWithSource(shared_opencl_context(), 1, &source, NULL, &error);
    ASSERT_CL(error);
    if (clBuildProgram(program, 1, &device, "", NULL, NULL) != CL_SUCCESS) {
        static char log[1 << 16];
        clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, sizeof log, log, NULL);
        ck_abort_msg("%.2000s", log);
    }
    cl_kernel kernel = clCreateKernel(program, "run", &error);
    ASSERT_CL(error);
    clReleaseProgram(program);
    return kernel;
}

static void launch_and_check(const program_row *row, cl_kernel kernel, size_t work_group_size)
{
    const int calls = 2 * snippet_count(row);
    const size_t work_items = BATCH * work_group_size;
    verdict result = {.ok = true};
    workload works[2 * MOST_SNIPPETS];
    for (int i = 0; i < calls; i++) {
        const tunefft_direction direction = i % 2 == 0 ? TUNEFFT_FORWARD : TUNEFFT_INVERSE;
        const transform_case test = {.problem = {.precision = row->snippets[i / 2].precision,
                                                 .rank = 1,
                                                 .shape = {row->snippets[i / 2].length},
                                                 .batch = BATCH,
                                                 .directions = direction,
                                                 .norm = TUNEFFT_NORM_NONE},
                                     .seed = (uint64_t)i,
                                     .sub_buffers = true};
        ck_assert(workload_create(&works[i], shared_queue(), &test, direction, 0, &result));
        ASSERT_CL(clSetKernelArg(kernel, 2 * (cl_uint)i, sizeof(cl_mem), &works[i].input));
        ASSERT_CL(clSetKernelArg(kernel, 2 * (cl_uint)i + 1, sizeof(cl_mem), &works[i].output));
    }
    ASSERT_CL(clEnqueueNDRangeKernel(shared_queue(), kernel, 1, NULL, &work_items, &work_group_size,
                                     0, NULL, NULL));
    for (int i = 0; i < calls; i++) {
        workload_check(&works[i], shared_queue(), &result);
        ck_assert_msg(result.ok, "%s by %zu work-items: %s", case_describe(&works[i].test).text,
                      work_group_size, result.message);
        workload_release(&works[i]);
    }
}

static void assert_program(const program_row *row)
{
    for (int i = 0; i < snippet_count(row); i++) {
        SKIP_UNLESS(row->snippets[i].precision == TUNEFFT_F32 || shared_device().has_f64,
                    "the device has no f64");
    }
    size_t work_group_size = 0;
    char *source = write_program(row, &work_group_size);
    cl_kernel kernel = build_kernel(source);
    launch_and_check(row, kernel, work_group_size);
    clReleaseKernel(kernel);
    free(source);
}

/* The values come straight from the memory that the call writes over, so a compiler that loaded
 * them again inside the call would find them gone. The two calls also use the same twiddles, which
 * a compiler may keep across the barriers between them. */
static const char through_memory_source[] =
    "void call(global const float2 *in, global float2 *out, local float2 *memory, bool forward)\n"
    "{\n"
    "    const size_t item = get_local_id(0), start = get_group_id(0) * 16;\n"
    "    for (int i = 0; i < 16; i += 4) memory[i + item] = in[start + i + item];\n"
    "    barrier(CLK_LOCAL_MEM_FENCE);\n"
    "    local const float2 *own = memory + item;\n"
    "    float2 values[] = {own[0], own[4], own[8], own[12]};\n"
    "    if (forward) fft_forward(values, memory); else fft_inverse(values, memory);\n"
    "    for (int r = 0; r < 4; r++) out[start + 4 * r + item] = values[r];\n"
    "}\n"
    "kernel void run(global const float2 *in0, global float2 *out0,\n"
    "                global const float2 *in1, global float2 *out1)\n"
    "{\n"
    "    local float2 memory[16 + fft_LOCAL_POINTS];\n"
    "    call(in0, out0, memory, true);\n"
    "    call(in1, out1, memory, false);\n"
    "}\n";

START_TEST(values_may_come_from_the_memory_of_the_call)
{
    const program_row row = {{{.length = 16, .work_group_size = 4}}};
    tunefft_snippet *snippet = NULL;
    tunefft_snippet_info info = {.struct_size = sizeof info};
    ASSERT_OK(create_snippet(row.snippets[0], &snippet));
    ASSERT_OK(tunefft_snippet_get_info(snippet, &info));
    const size_t bytes = strlen(info.source) + sizeof through_memory_source;
    char *source = malloc(bytes);
    ck_assert_ptr_nonnull(source);
    snprintf(source, bytes, "%s%s", info.source, through_memory_source);
    cl_kernel kernel = build_kernel(source);
    launch_and_check(&row, kernel, info.work_group_size);
    clReleaseKernel(kernel);
    free(source);
    tunefft_snippet_destroy(snippet);
}
END_TEST

static const program_row rows[] = {
    {{{.length = 1}}},
    {{{.length = 1024}}},
    {{{.length = 60, .precision = TUNEFFT_F64}}},
    {{{.length = 1000, .work_group_size = 64, .name = "Other_9"}}},
    {{{.length = 127}}},
    {{{.length = 263, .work_group_size = 32}}},
    {{{.length = 64, .work_group_size = 16, .name = "rows"},
      {.length = 45, .precision = TUNEFFT_F64, .work_group_size = 16, .name = "columns"}}},

    /* Only in a full run. */
    {{{.length = 2}}},
    {{{.length = 3, .work_group_size = 32}}},
    {{{.length = 16, .work_group_size = 1}}},
    {{{.length = 17, .precision = TUNEFFT_F64}}},
    {{{.length = 61, .work_group_size = 7}}},
    {{{.length = 256, .work_group_size = 256}}},
    {{{.length = 334, .precision = TUNEFFT_F64}}},
    {{{.length = 1000}}},
    {{{.length = 1009}}},
    {{{.length = 2048, .precision = TUNEFFT_F64}}},
    {{{.length = 4096}}},
    {{{.length = 8, .name = "a_name_of_64_characters_4567890123456789012345678901234567890123"}}},
    {{{.length = 127, .work_group_size = 32, .name = "a"},
      {.length = 127, .work_group_size = 32, .name = "b"}}},
};
enum { DEFAULT_ROWS = 7 };

START_TEST(chosen_snippets_match_fftw)
{
    assert_program(&rows[_i]);
}
END_TEST

START_TEST(random_snippets_match_fftw)
{
    random_stream stream = {(uint64_t)_i};
    program_row row = {0};
    snippet_case *options = &row.snippets[0];
    const uint64_t longest = UINT64_C(1) << random_between(&stream, 3, 9);
    options->length = random_between(&stream, longest / 2, longest);
    options->precision = random_chance(&stream, 30) ? TUNEFFT_F64 : TUNEFFT_F32;
    if (random_chance(&stream, 50)) {
        options->work_group_size = (uint32_t)random_between(&stream, longest / 16 + 1, 128);
    }
    assert_program(&row);
}
END_TEST

static const struct {
    const char *argument;
    tunefft_status status;
    snippet_case options;
} wrong_options[] = {
    {"length", TUNEFFT_ERROR_ARGUMENT, {.length = 0}},
    {"precision", TUNEFFT_ERROR_ARGUMENT, {.length = 8, .precision = (tunefft_precision)9}},
    {"name", TUNEFFT_ERROR_ARGUMENT, {.length = 8, .name = ""}},
    {"name", TUNEFFT_ERROR_ARGUMENT, {.length = 8, .name = "9lives"}},
    {"name", TUNEFFT_ERROR_ARGUMENT, {.length = 8, .name = "_reserved"}},
    {"name", TUNEFFT_ERROR_ARGUMENT, {.length = 8, .name = "two words"}},
    {"name",
     TUNEFFT_ERROR_ARGUMENT,
     {.length = 8, .name = "a_name_of_65_characters_45678901234567890123456789012345678901234"}},
    {"length", TUNEFFT_ERROR_UNSUPPORTED, {.length = 1U << 24U}},
    {"length", TUNEFFT_ERROR_UNSUPPORTED, {.length = 16777259}},
    {"length", TUNEFFT_ERROR_UNSUPPORTED, {.length = UINT64_MAX}},
    {"work_group_size", TUNEFFT_ERROR_UNSUPPORTED, {.length = 8, .work_group_size = 1U << 20U}},
};

START_TEST(wrong_options_are_refused)
{
    tunefft_snippet *snippet = (tunefft_snippet *)&snippet;
    ASSERT_REFUSED(create_snippet(wrong_options[_i].options, &snippet), wrong_options[_i].status,
                   wrong_options[_i].argument);
    ck_assert_ptr_null(snippet);
}
END_TEST

START_TEST(null_arguments_are_refused)
{
    tunefft_snippet_info info = {.struct_size = sizeof info};
    tunefft_snippet *snippet = NULL;
    ASSERT_REFUSED(tunefft_snippet_create(NULL, 8, NULL, &snippet), TUNEFFT_ERROR_ARGUMENT,
                   "context");
    ASSERT_REFUSED(tunefft_snippet_create(shared_context(), 8, NULL, NULL), TUNEFFT_ERROR_ARGUMENT,
                   "snippet");
    ASSERT_REFUSED(tunefft_snippet_get_info(NULL, &info), TUNEFFT_ERROR_ARGUMENT, "snippet");
    ASSERT_OK(tunefft_snippet_destroy(NULL));
}
END_TEST

void add_tests(TCase *tests)
{
    const bool full = is_full_run();
    tcase_add_loop_test(tests, chosen_snippets_match_fftw, 0, full ? COUNT(rows) : DEFAULT_ROWS);
    tcase_add_test(tests, values_may_come_from_the_memory_of_the_call);
    tcase_add_loop_test(tests, wrong_options_are_refused, 0, COUNT(wrong_options));
    tcase_add_test(tests, null_arguments_are_refused);
    tcase_add_loop_test(tests, random_snippets_match_fftw, 0, full ? FULL_SEEDS : USUAL_SEEDS);
}
