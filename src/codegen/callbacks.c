/* Puts the user's callbacks into a kernel's source. Theirs comes first and as it is; ours follows
 * with a prefix on every name, so that neither can disturb the other. */
#include "base/numbers.h"
#include "codegen/emit.h"

#include <inttypes.h>
#include <string.h>

#define RESERVED_PREFIX "tunefft_"

static const char *const roles[] = {"LOAD", "STORE"};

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

const tf_side *tf_side_with_callback(const tf_launch *launch, tf_end end)
{
    const tf_pass *pass = launch->passes + (end == TF_INPUT ? 0 : launch->pass_count - 1);
    const tf_side *side = &pass->shape.sides[end];
    return side->storage == TF_STORAGE_CALLBACK ? side : NULL;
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
    tf_text_add(text, "%s(%s_FUNCTION((side).re, %sindex, (side).data%s%s)%s)", cast, roles[end],
                side->planar ? "(side).im, " : "", value,
                scope->callbacks[end].local_bytes ? ", (side).memory" : "", ending);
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
    const char *included = "";
    tf_source all = {0};
    for (tf_end end = TF_INPUT; end <= TF_OUTPUT; end++) {
        const tf_callback *callback = &scope->callbacks[end];
        if (!tf_side_with_callback(scope->launch, end)) {
            continue;
        }
        if (strcmp(callback->source, included) != 0) {
            included = callback->source;
            emit_source(&all.text, included,
                        callback->local_bytes ||
                            (store->local_bytes && strcmp(store->source, included) == 0));
        }
        tf_text_add(tf_define(&all, RESERVED_PREFIX "%s_FUNCTION", roles[end]), "%s\n",
                    callback->name);
        emit_edition(&all.text, callback);
    }
    tf_emit_with_prefix(&all.text, ours, RESERVED_PREFIX);
    const tf_side *side = tf_side_with_callback(scope->launch, TF_OUTPUT);
    if (side && is_real(side)) {
        tf_text_add(&all.text, "#ifndef %s\n#define TUNEFFT_STORE %s\n#define TUNEFFT_MEMORY(x) %s",
                    store->name, store->name, store->local_bytes ? ", x" : "");
        tf_emit_file(&all, "callbacks/store_check.cl");
        tf_text_add(&all.text, "#endif");
    }
    return tf_source_finish(&all, text);
}

tunefft_status tf_generate_callback_check(const tf_callback *callback, tf_program *program)
{
    *program = (tf_program){.name = "tunefft_pass", .work_items = 1};
    tf_text text = {0};
    emit_source(&text, callback->source, callback->local_bytes > 0);
    tf_text_add(&text, "kernel void %s(void) {}\n", program->name);
    emit_edition(&text, callback);
    return tf_text_finish(&text, &program->source);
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
            {"LENGTH", axis < 0 ? 1 : (int64_t)problem->data_lengths[axis][TF_INPUT],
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
