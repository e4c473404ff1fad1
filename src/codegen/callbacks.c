/* Puts the user's callbacks into a kernel's source. Theirs comes first and as it is; ours follows
 * with a prefix on every name, so that neither can disturb the other. */
#include "base/numbers.h"
#include "codegen/emit.h"

#include <inttypes.h>
#include <string.h>

#define RESERVED_PREFIX "tunefft_"

static const char *const roles[] = {"LOAD", "STORE", "FACTOR"};

/* Adds a callback's source. Which work-items call it together is unspecified, so sharing local
 * memory across a barrier would give wrong numbers. Renaming lets the compiler find each call that
 * waits, also through macros and headers, and its log then states the rule. */
static void emit_source(tf_text *source, const char *code, bool has_local_memory)
{
    static const char *const waiting[] = {"barrier", "work_group_barrier", "sub_group_barrier",
                                          "wait_group_events"};
    const int renamed = has_local_memory ? TF_COUNT(waiting) : 0;
    for (int i = 0; i < renamed; i++) {
        tf_text_add(source, "#define %s a_callback_with_local_memory_must_not_have_a_barrier\n",
                    waiting[i]);
    }
    tf_text_add(source, "%s%s\n\n", source->length ? "#line 1\n" : "", code);
    for (int i = 0; i < renamed; i++) {
        tf_text_add(source, "#undef %s\n", waiting[i]);
    }
}

const tf_side *tf_side_with_callback(const tf_launch *launch, tf_array array)
{
    for (const tf_pass *pass = launch->passes; pass < launch->passes + launch->pass_count; pass++) {
        const tf_side *side = &pass->shape.sides[array == TF_OUTPUT];
        if (array == TF_MIDDLE ? pass->shape.filter.factor == TF_FACTOR_FUNCTION
                               : side->storage == TF_STORAGE_CALLBACK) {
            return side;
        }
    }
    return NULL;
}

bool tf_takes_arguments(const tf_scope *scope)
{
    bool takes = false;
    for (tf_array array = 0; array < TF_ARRAY_COUNT; array++) {
        takes |= tf_side_with_callback(scope->launch, array) && scope->callbacks[array].grid;
    }
    return takes;
}

/* If one callback takes an element, a source that it shares needs the type in every launch. */
static void emit_elements(tf_source *all, const tf_callback *callbacks, tunefft_precision precision)
{
    for (tf_array array = 0; array < TF_ARRAY_COUNT; array++) {
        const tf_grid *grid = callbacks[array].grid;
        if (!grid) {
            continue;
        }
        if (all->text.length == 0) {
            tf_text_add(
                &all->text,
                precision == TUNEFFT_F64
                    ? "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n#define TUNEFFT_REAL double"
                    : "#define TUNEFFT_REAL float");
            tf_emit_file(all, "callbacks/element.cl");
        }
        const bool is_wide = grid->span > UINT32_MAX;
        tf_text_add(&all->text, "TUNEFFT_FIND_ELEMENT(" RESERVED_PREFIX "%s_ELEMENT, %s,",
                    roles[array], is_wide ? "ulong" : "uint");
        for (const tf_grid_axis *axis = grid->axes; axis < grid->axes + grid->count; axis++) {
            /* Only a descending axis needs its length, so the source seldom depends on the batch.
             */
            tf_text_add(&all->text,
                        " TUNEFFT_AXIS(%d, %" PRIu64 "U, %d, %" PRIu64 ", %" PRIu64 ", %" PRIu64
                        ")",
                        axis->number, tf_magnitude(axis->stride), axis->stride < 0,
                        axis->stride < 0 ? axis->length : 0, axis->first_negative, axis->period);
        }
        tf_text_add(&all->text, ")\n");
    }
}

static bool is_real(const tf_side *side)
{
    return side->format == TF_FORMAT_REAL || side->is_paired || side->view.kind > TF_VIEW_PADDED;
}

static void write_call(tf_text *text, const tf_scope *scope, tf_end end)
{
    const tf_side *side = tf_side_with_callback(scope->launch, end);
    const char *cast = end == TF_INPUT ? "(pair_t)" : "(void)";
    if (!side) {
        tf_text_add(text, "%s0", cast);
        return;
    }
    const char *value = end == TF_INPUT ? "" : is_real(side) ? ", (z).x" : ", z";
    /* A load of the wrong type must fail to compile, and a cast alone would spread a scalar. */
    const char *ending = end == TF_OUTPUT ? "" : is_real(side) ? ", 0" : ".xy";
    tf_text_add(text, "%s(%s_FUNCTION((side).re, %sindex, (side).data%s%s", cast, roles[end],
                side->planar ? "(side).im, " : "", value,
                scope->callbacks[end].local_bytes ? ", (side).memory" : "");
    if (scope->callbacks[end].grid) {
        tf_text_add(text,
                    ", %s_ELEMENT(index - here.arguments.origins[%d], here.arguments.scalars)",
                    roles[end], end);
    }
    tf_text_add(text, ")%s)", ending);
}

void tf_write_factor(tf_text *text, const tf_scope *scope)
{
    const tf_side *side = tf_side_with_callback(scope->launch, TF_MIDDLE);
    /* Reals that are read in pairs have a complex spectrum. */
    const bool takes_reals = side && side->format == TF_FORMAT_REAL;
    if (!side) {
        tf_text_add(text, "(z)");
        return;
    }
    tf_text_add(text,
                "(pair_t)(FACTOR_FUNCTION((global void *)here.filter, index, (z)%s, "
                "FACTOR_ELEMENT(index, here.arguments.scalars))%s)",
                takes_reals ? ".x" : "", takes_reals ? ", 0" : ".xy");
}

void tf_write_load(tf_text *text, const tf_scope *scope)
{
    write_call(text, scope, TF_INPUT);
}

void tf_write_store(tf_text *text, const tf_scope *scope)
{
    write_call(text, scope, TF_OUTPUT);
}

static void emit_edition(tf_text *source, const tf_callback *callback)
{
    if (callback->edition) {
        tf_text_add(source, "/* Edition %" PRIx64 " */\n", callback->edition);
    }
}

tunefft_status tf_join_callbacks(tf_source *ours, const tf_scope *scope, char **text)
{
    const tf_callback *store = &scope->callbacks[TF_OUTPUT];
    const char *included[] = {"", "", ""};
    tf_source all = {0};
    emit_elements(&all, scope->callbacks, scope->launch->passes->shape.precision);
    for (tf_array array = 0; array < TF_ARRAY_COUNT; array++) {
        const tf_callback *callback = &scope->callbacks[array];
        if (!tf_side_with_callback(scope->launch, array)) {
            continue;
        }
        if (strcmp(callback->source, included[TF_INPUT]) != 0 &&
            strcmp(callback->source, included[TF_OUTPUT]) != 0) {
            included[array] = callback->source;
            emit_source(&all.text, callback->source,
                        callback->local_bytes ||
                            (store->local_bytes && strcmp(store->source, callback->source) == 0));
        }
        tf_text_add(tf_define(&all, RESERVED_PREFIX "%s_FUNCTION", roles[array]), "%s\n",
                    callback->name);
        emit_edition(&all.text, callback);
    }
    tf_emit_with_prefix(&all.text, ours, RESERVED_PREFIX);
    const tf_side *side = tf_side_with_callback(scope->launch, TF_OUTPUT);
    if (side && is_real(side)) {
        tf_text_add(
            &all.text,
            "#ifndef %s\n#define TUNEFFT_STORE %s\n#define TUNEFFT_MORE(memory, element) %s%s",
            store->name, store->name, store->local_bytes ? ", memory" : "",
            store->grid ? ", element" : "");
        tf_emit_file(&all, "callbacks/store_check.cl");
        tf_text_add(&all.text, "#endif");
    }
    return tf_source_finish(&all, text);
}

tunefft_status tf_generate_callback_check(const tf_request *request, tf_array array,
                                          tf_program *program)
{
    const tf_callback *callback = &request->callbacks[array];
    *program = (tf_program){.name = "tunefft_pass", .work_items = 1};
    tf_source all = {0};
    emit_elements(&all, request->callbacks, request->problem.precision);
    emit_source(&all.text, callback->source, callback->local_bytes > 0);
    tf_text_add(&all.text, "kernel void %s(void) {}\n", program->name);
    emit_edition(&all.text, callback);
    return tf_source_finish(&all, &program->source);
}

tunefft_status tf_generate_filter_callbacks(const tf_problem *problem, const tf_taps *taps,
                                            const tf_filter_order *order, bool is_general,
                                            tf_description *description, char **source)
{
    const bool is_complex = problem->kind == TF_C2C;
    const uint64_t filters = problem->filtering == TF_ONE_FILTER ? 1 : tf_problem_batch(problem);
    const tf_constant constants[] = {
        {"IS_COMPLEX", is_complex, "the taps are"},
        {"IS_CIRCULAR", taps->is_circular, "the convolution is"},
        {"CORRELATES", taps->operation == TUNEFFT_CORRELATE, "the taps are reversed conjugates"},
        {"ELEMENTS", (int64_t)(filters * tf_problem_points(problem)), "of all padded filters"},
        {"ROWS", (int64_t)order->rows, "see tf_filter_order"},
        {"ROW_LENGTH", (int64_t)order->row_length, "likewise"},
        {"BIN_STEP", (int64_t)order->step, "likewise"}};
    tf_source all = {0};
    tf_emit_scalar_types(&all, problem->precision);
    tf_text_add(&all.text, "\ntypedef %s tap_t;\ntypedef %s element_t;",
                is_complex ? "pair_t" : "scalar_t", order->is_halved ? "scalar_t" : "pair_t");
    static const char *const prefixes[TUNEFFT_MAX_CONVOLUTION_RANK] = {"AXIS0_", "AXIS1_",
                                                                       "AXIS2_"};
    for (int i = 0; i < TF_COUNT(prefixes); i++) {
        const int axis = problem->rank - 1 - i;
        const tf_constant lengths[] = {
            {"PADDED", axis < 0 ? 1 : (int64_t)problem->axes[axis].length,
             "the transform's length"},
            {"LENGTH", axis < 0 ? 1 : (int64_t)tf_problem_length(problem, axis, TF_INPUT),
             "the input's"},
            {"TAPS", axis < 0 ? 1 : (int64_t)taps->lengths[axis], "the filter's"},
            {"SHIFT", axis < 0 ? 0 : (int64_t)taps->shifts[axis], "where the output starts"}};
        all.description = is_general ? description : NULL;
        tf_emit_constants(&all, prefixes[i], lengths, 1, NULL);
        all.description = is_general || axis >= 0 ? description : NULL;
        tf_emit_constants(&all, prefixes[i], lengths + 1, TF_COUNT(lengths) - 1, NULL);
    }
    all.description = is_general ? description : NULL;
    tf_emit_constants(&all, "", constants, TF_COUNT(constants), NULL);
    tf_emit_file(&all, "callbacks/filter.cl");
    return tf_source_finish(&all, source);
}
