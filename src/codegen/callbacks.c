/* Puts the user's callbacks into a kernel's source. Theirs comes first and as it is; ours follows
 * with a prefix on every name, so that neither can disturb the other. */
#include "base/numbers.h"
#include "codegen/codegen.h"
#include "codegen/emit.h"

#include <inttypes.h>
#include <string.h>

enum { MEMORY_UNIT_BYTES = 128 };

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

/* The side of the launch that has this callback, or NULL. */
static const tf_side *side_with_callback(const tf_pass *passes, tf_end end)
{
    const tf_pass *pass = end == TF_INPUT ? passes : passes + passes->link.pass_count - 1;
    const tf_side *side = &pass->shape.sides[end];
    return side->storage == TF_STORAGE_CALLBACK ? side : NULL;
}

static bool is_real(const tf_side *side)
{
    return side->format == TF_REAL || side->is_paired || side->view.kind > TF_VIEW_PADDED;
}

static void emit_call(tf_text *source, const tf_side *side, const tf_callback *callback, tf_end end)
{
    const char *value = end == TF_INPUT ? "" : is_real(side) ? ", (z).x" : ", z";
    /* A load of the wrong type must fail to compile, and a cast alone would spread a scalar. */
    const char *ending = end == TF_OUTPUT ? "" : is_real(side) ? ", 0" : ".xy";
    tf_text_add(source, "%s(%s_FUNCTION((port).re, %sindex, (port).data%s%s)%s)\n",
                end == TF_INPUT ? "(pair_t)" : "(void)", roles[end],
                side->planar ? "(port).im, " : "", value,
                callback->local_bytes ? ", (port).memory" : "", ending);
}

void tf_emit_callback_calls(tf_text *source, const tf_pass *passes, const tf_callback *callbacks)
{
    for (tf_end end = TF_INPUT; end <= TF_OUTPUT; end++) {
        const tf_side *side = side_with_callback(passes, end);
        const uint64_t bytes = side ? callbacks[end].local_bytes : 0;
        tf_text_add(source, "#define %s_MEMORY %" PRIu64 "\n#define %s_CALLBACK(port, index%s) ",
                    roles[end], tf_max(tf_divide_up(bytes, MEMORY_UNIT_BYTES), 1), roles[end],
                    end == TF_INPUT ? "" : ", z");
        if (side) {
            emit_call(source, side, &callbacks[end], end);
        } else {
            tf_text_add(source, "%s\n", end == TF_INPUT ? "((pair_t)0)" : "(void)0");
        }
    }
}

static void emit_edition(tf_text *source, const tf_callback *callback)
{
    if (callback->edition) {
        tf_text_add(source, "/* Edition %" PRIx64 " */\n", callback->edition);
    }
}

void tf_emit_callback_sources(tf_text *source, const tf_pass *passes, const tf_callback *callbacks)
{
    const char *included = "";
    for (tf_end end = TF_INPUT; end <= TF_OUTPUT; end++) {
        if (!side_with_callback(passes, end)) {
            continue;
        }
        if (strcmp(callbacks[end].source, included) != 0) {
            included = callbacks[end].source;
            const tf_callback *store = &callbacks[TF_OUTPUT];
            emit_source(source, included,
                        callbacks[end].local_bytes ||
                            (store->local_bytes && strcmp(store->source, included) == 0));
        }
        tf_text_add(source, "#define " TF_RESERVED_PREFIX "%s_FUNCTION %s\n", roles[end],
                    callbacks[end].name);
        emit_edition(source, &callbacks[end]);
    }
}

void tf_emit_store_check(tf_text *source, const tf_pass *passes, const tf_callback *store)
{
    const tf_side *side = side_with_callback(passes, TF_OUTPUT);
    if (side && is_real(side)) {
        tf_text_add(source, "#ifndef %s\n#define TUNEFFT_STORE %s\n#define TUNEFFT_MEMORY(x) %s\n",
                    store->name, store->name, store->local_bytes ? ", x" : "");
        tf_emit_file(source, "store_check.cl");
        tf_text_add(source, "#endif\n");
    }
}

tunefft_status tf_generate_callback_check(const tf_callback *callback, char **source)
{
    tf_text text = {0};
    emit_source(&text, callback->source, callback->local_bytes > 0);
    tf_text_add(&text, "kernel void " TF_KERNEL_NAME "(void) {}\n");
    emit_edition(&text, callback);
    return tf_text_finish(&text, source);
}

tunefft_status tf_generate_filter_callbacks(const tf_problem *problem, const tf_taps *taps,
                                            const tf_filter_order *order, char **source)
{
    const bool is_complex = problem->kind == TF_C2C;
    const uint64_t filters = problem->filtering == TF_ONE_FILTER ? 1 : tf_problem_batch(problem);
    const tf_constant constants[] = {{"IS_COMPLEX", is_complex},
                                     {"IS_CIRCULAR", taps->is_circular},
                                     {"CORRELATES", taps->operation == TUNEFFT_CORRELATE},
                                     {"ELEMENTS", (int64_t)(filters * tf_problem_points(problem))},
                                     {"ROWS", (int64_t)order->rows},
                                     {"ROW_LENGTH", (int64_t)order->row_length},
                                     {"BIN_STEP", (int64_t)order->step}};
    tf_text text = {0};
    tf_emit_scalar_types(&text, problem->precision);
    tf_text_add(&text, "typedef %s tap_t;\ntypedef %s element_t;\n#define AXES(AXIS)",
                is_complex ? "pair_t" : "scalar_t", order->is_halved ? "scalar_t" : "pair_t");
    for (int axis = problem->rank - 1; axis >= 0; axis--) {
        tf_text_add(&text, " AXIS(%" PRIu64 ", %" PRIu64 ", %" PRIu64 ", %" PRIu64 ")",
                    problem->axes[axis].length, problem->data_lengths[axis][TF_INPUT],
                    taps->lengths[axis], taps->shifts[axis]);
    }
    tf_text_add(&text, "\n");
    tf_emit_defines(&text, constants, TF_COUNT(constants));
    tf_emit_file(&text, "filter.cl");
    return tf_text_finish(&text, source);
}
