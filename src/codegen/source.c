/* Puts a kernel's source together: the header, the common files, one copy of a template for each
 * butterfly and each stage, and the kernel function. */
#include "base/numbers.h"
#include "base/roots.h"
#include "codegen/codegen.h"
#include "codegen/emit.h"
#include "plan/factors.h"

#include <inttypes.h>

static void emit_dft(tf_text *source, uint32_t radix, tunefft_precision precision)
{
    const uint32_t rows = tf_radix_rows(radix);
    const size_t start = source->length;
    const tf_constant constants[] = {{"RADIX", radix},
                                     {"ROWS", rows},
                                     {"COLUMNS", radix / rows},
                                     {"COPRIME", tf_gcd(rows, radix / rows) == 1}};
    tf_emit_defines(source, constants, TF_COUNT(constants));
    tf_text_add(source, "#define ROOTS");
    for (uint32_t k = 0; k < radix; k++) {
        const tf_root root = tf_root_of_unity(k, radix);
        tf_text_add(source, "%s (pair_t)(", k ? "," : "");
        tf_emit_scalar(source, root.re, precision);
        tf_text_add(source, ", ");
        tf_emit_scalar(source, root.im, precision);
        tf_text_add(source, ")");
    }
    tf_text_add(source, "\n");
    const size_t end = source->length;
    tf_emit_file(source, rows > 1 ? "dft_composite.cl" : "dft_prime.cl");
    tf_emit_undefines(source, start, end);
}

/* The butterflies of all stages, each after those that it is built from. */
static void emit_dfts(tf_text *source, const tf_pass *passes)
{
    bool needed[TF_MAX_RADIX + 1] = {false};
    for (const tf_pass *pass = passes; pass < passes + passes->link.pass_count; pass++) {
        for (int i = 0; i < pass->stage_count; i++) {
            const tf_stage *stage = &pass->stages[i];
            needed[stage->runner == TF_RUN_CPU_SPREAD ? pass->kernel.lanes : stage->radix] = true;
        }
    }
    for (uint32_t radix = TF_MAX_RADIX; radix > 2; radix--) {
        if (needed[radix]) {
            needed[tf_radix_rows(radix)] = needed[radix / tf_radix_rows(radix)] = true;
        }
    }
    for (uint32_t radix = 3; radix <= TF_MAX_RADIX; radix++) {
        if (needed[radix]) {
            emit_dft(source, radix, passes->shape.precision);
        }
    }
}

static void emit_layout(tf_text *source, const char *name, const tf_layout *layout)
{
    tf_text_add(source, "#define %s %" PRIu32 ", %" PRIu32 ", %" PRIu32 ", %" PRIu32 "\n", name,
                layout->base, layout->pitch, layout->block, layout->gap);
}

static void emit_stage(tf_text *source, const tf_pass *pass, int index, int number)
{
    static const char *const runners[] = {"fused_gpu.cl", "fused_cpu.cl", "cpu_rows.cl",
                                          "cpu_spread.cl"};
    const tf_stage *stage = &pass->stages[index];
    /* Work-items of a GPU read one row of twiddles together; a CPU reads all rows for one k. */
    const bool by_rows = stage->runner == TF_RUN_GPU;
    const tf_constant constants[] = {
        {"STAGE", number},
        {"STAGE_INDEX", index},
        {"POINTS", stage->points},
        {"LENGTH", stage->length},
        {"INNER", stage->inner},
        {"RADIX", stage->radix},
        {"SPAN", stage->span},
        {"BUTTERFLIES", stage->butterflies},
        {"HELD", stage->held},
        {"SLOTS_FIRST", stage->slots_first},
        {"READS_MEMORY", index == 0},
        {"WRITES_MEMORY", index == pass->stage_count - 1},
        {"READ_MAP", stage->maps[TF_INPUT]},
        {"WRITE_MAP", stage->maps[TF_OUTPUT]},
        {"RUN", (int64_t)tf_pass_run_points(pass, index == 0 ? TF_INPUT : TF_OUTPUT)},
        {"UNTANGLES", stage->pairs == TF_R2C || stage->pairs == TF_R2R},
        {"TANGLES", stage->pairs == TF_C2R || stage->pairs == TF_R2R},
        {"HALVED", stage->halved},
        {"CONVOLVES", stage->convolves},
        {"TWISTS_BEFORE", stage->twist == TF_TWIST_BEFORE},
        {"TWISTS_AFTER", stage->twist == TF_TWIST_AFTER},
        {"TWIDDLE_POWERS", (pass->kernel.flags & TF_POWERS) != 0},
        {"TWIDDLES_TABLE", (int64_t)stage->twiddles_table},
        {"TWIDDLE_K_STEP", by_rows ? 1 : tf_stage_twiddle_rows(stage, &pass->kernel)},
        {"TWIDDLE_ROW_STEP", by_rows ? tf_stage_used_span(stage) : 1},
    };
    const size_t start = source->length;
    tf_emit_defines(source, constants, TF_COUNT(constants));
    emit_layout(source, "READ_LAYOUT", &pass->stages[index > 0 ? index - 1 : 0].layout);
    emit_layout(source, "WRITE_LAYOUT", &stage->layout);
    const size_t end = source->length;
    tf_emit_file(source, "maps.cl");
    if (stage->runner != TF_RUN_GPU) {
        tf_emit_file(source, "cpu_prefetch.cl");
    }
    if (stage->runner == TF_RUN_GPU || stage->runner == TF_RUN_CPU) {
        tf_emit_file(source, stage->gathers_view      ? "view_stage.cl"
                             : stage->pairs == TF_C2C ? "stage.cl"
                                                      : "real_stage.cl");
    }
    tf_emit_file(source, runners[stage->runner]);
    tf_emit_undefines(source, start, end);
}

static void emit_staged(tf_text *source, const tf_pass *pass)
{
    static const char *const steps[] = {"bit_reversal", "butterfly", "scale", "untangle", "tangle"};
    const tf_shape *shape = &pass->shape;
    const tf_constant constants[] = {{"STAGE", 0},
                                     {"LENGTH", (int64_t)shape->axes[0].length},
                                     {"LENGTH_BITS", tf_log2(shape->axes[0].length)},
                                     {"TASKS", (int64_t)pass->tasks},
                                     {"ROOT_ORDER", (int64_t)shape->root_order}};
    tf_emit_defines(source, constants, TF_COUNT(constants));
    tf_text_add(source, "#define STEP %s\n", steps[shape->method - TF_METHOD_BIT_REVERSAL]);
    tf_emit_file(source, "staged.cl");
}

/* The stages of a launch are numbered through, from `first_stage` in this pass. */
static void emit_pass(tf_text *source, const tf_pass *pass, int number, int first_stage)
{
    const size_t start = source->length;
    tf_emit_pass_header(source, pass, number);
    tf_text_add(source, "#define FIRST_STAGE %d\n#define LATER_STAGES(EACH)", first_stage);
    for (int i = 1; i < pass->stage_count; i++) {
        tf_text_add(source, " EACH(%d)", first_stage + i);
    }
    tf_text_add(source, "\n");
    const size_t end = source->length;

    tf_emit_file(source, "site.cl");
    tf_emit_file(source, "storage.cl");
    tf_emit_file(source, "views.cl");
    tf_emit_file(source, "element.cl");
    tf_emit_file(source, pass->kernel.lanes == 1 ? "lanes_scalar.cl" : "lanes_vector.cl");
    tf_emit_file(source, "roots.cl");
    if (tf_shape_is_staged(&pass->shape)) {
        emit_staged(source, pass);
    }
    for (int i = 0; i < pass->stage_count; i++) {
        emit_stage(source, pass, i, first_stage + i);
    }
    tf_emit_file(source, "pass.cl");
    if (pass->link.pass_count != 1) {
        tf_emit_undefines(source, start, end);
    }
}

void tf_emit_launch(tf_text *source, const tf_pass *passes, const tf_callback *callbacks)
{
    static const char *const common[] = {"complex.cl", "real.cl", "call.cl", "caching.cl",
                                         "tile.cl"};
    tf_emit_launch_header(source, passes);
    tf_emit_callback_calls(source, passes, callbacks);
    for (int i = 0; i < TF_COUNT(common); i++) {
        tf_emit_file(source, common[i]);
    }
    if (passes->kernel.lanes > 1) {
        tf_emit_file(source, "vectors.cl");
    }
    if (passes->link.pass_count > 1) {
        tf_emit_file(source, "chain.cl");
    }
    emit_dfts(source, passes);
    for (int i = 0, stages = 0; i < passes->link.pass_count; stages += passes[i++].stage_count) {
        emit_pass(source, &passes[i], i, stages);
    }
}

tunefft_status tf_generate_source(const tf_pass *passes, const tf_callback *callbacks,
                                  char **source)
{
    const bool is_gpu = passes->kernel.family == TUNEFFT_FAMILY_GPU;
    const char *chain = is_gpu ? "chain_gpu.cl" : "chain_cpu.cl";
    tf_text ours = {0};
    tf_emit_launch(&ours, passes, callbacks);
    tf_emit_file(&ours, passes->link.pass_count > 1 ? chain : "single.cl");
    if (!tf_launch_get_traits(passes).has_callback) {
        return tf_text_finish(&ours, source);
    }
    tf_text all = {0};
    tf_emit_callback_sources(&all, passes, callbacks);
    tf_emit_with_prefix(&all, &ours, TF_RESERVED_PREFIX);
    tf_emit_store_check(&all, passes, &callbacks[TF_OUTPUT]);
    return tf_text_finish(&all, source);
}
