/* Puts a kernel's source together: the header, the common files, one copy of a template for each
 * butterfly and each stage, and the kernel function. */
#include "base/numbers.h"
#include "base/roots.h"
#include "codegen/codegen.h"
#include "codegen/emit.h"
#include "plan/factors.h"

#include <inttypes.h>

/* Emits the butterfly of a radix after those that it is built from, unless it is `done`. */
static void emit_dft(tf_text *source, uint32_t radix, tunefft_precision precision, bool *done)
{
    if (done[radix]) {
        return;
    }
    done[radix] = true;
    const uint32_t rows = tf_radix_rows(radix);
    if (rows > 1) {
        emit_dft(source, rows, precision, done);
        emit_dft(source, radix / rows, precision, done);
    }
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
    tf_emit_file(source, rows > 1 ? "dft_composite.cl" : "dft_prime.cl");
    tf_emit_undefines(source, constants, TF_COUNT(constants));
    tf_text_add(source, "#undef ROOTS\n");
}

static void emit_layout(tf_text *source, const char *name, const tf_layout *layout)
{
    tf_text_add(source, "#define %s %" PRIu32 ", %" PRIu32 ", %" PRIu32 ", %" PRIu32 "\n", name,
                layout->base, layout->pitch, layout->block, layout->gap);
}

static void emit_stage(tf_text *source, const tf_pass *pass, int index)
{
    static const char *const runners[] = {"fused_gpu.cl", "fused_cpu.cl", "cpu_rows.cl",
                                          "cpu_spread.cl"};
    const tf_stage *stage = &pass->stages[index];
    /* Work-items of a GPU read one row of twiddles together; a CPU reads all rows for one k. */
    const bool by_rows = stage->runner == TF_RUN_GPU;
    const tf_constant constants[] = {
        {"STAGE", index},
        {"POINTS", stage->points},
        {"LENGTH", stage->length},
        {"INNER", stage->inner},
        {"RADIX", stage->radix},
        {"SPAN", stage->span},
        {"BUTTERFLIES", stage->butterflies},
        {"SLOTS_FIRST", stage->slots_first},
        {"READS_MEMORY", index == 0},
        {"WRITES_MEMORY", index == pass->stage_count - 1},
        {"READ_MAP", stage->maps[TF_INPUT]},
        {"WRITE_MAP", stage->maps[TF_OUTPUT]},
        {"RUN", (int64_t)tf_pass_run_points(pass, index == 0 ? TF_INPUT : TF_OUTPUT)},
        {"HALVED", stage->halved},
        {"CONVOLVES", stage->convolves},
        {"TWISTS_BEFORE", stage->twist == TF_TWIST_BEFORE},
        {"TWISTS_AFTER", stage->twist == TF_TWIST_AFTER},
        {"TWIDDLE_POWERS", (pass->kernel.flags & TF_POWERS) != 0},
        {"TWIDDLES_TABLE", (int64_t)stage->twiddles_table},
        {"TWIDDLE_K_STEP", by_rows ? 1 : tf_stage_twiddle_rows(stage, &pass->kernel)},
        {"TWIDDLE_ROW_STEP", by_rows ? tf_stage_used_span(stage) : 1},
    };
    tf_emit_defines(source, constants, TF_COUNT(constants));
    emit_layout(source, "READ_LAYOUT", &pass->stages[index > 0 ? index - 1 : 0].layout);
    emit_layout(source, "WRITE_LAYOUT", &stage->layout);
    tf_emit_file(source, "maps.cl");
    if (stage->runner == TF_RUN_GPU || stage->runner == TF_RUN_CPU) {
        tf_emit_file(source, "stage.cl");
    }
    tf_emit_file(source, runners[stage->runner]);
    tf_emit_undefines(source, constants, TF_COUNT(constants));
    tf_text_add(source, "#undef READ_LAYOUT\n#undef WRITE_LAYOUT\n");
}

static void emit_fused(tf_text *source, const tf_pass *pass)
{
    bool done[TF_MAX_RADIX + 1] = {[1] = true, [2] = true};
    tf_emit_file(source, "tile.cl");
    for (int i = 0; i < pass->stage_count; i++) {
        const tf_stage *stage = &pass->stages[i];
        emit_dft(source, stage->runner == TF_RUN_CPU_SPREAD ? pass->kernel.lanes : stage->radix,
                 pass->shape.precision, done);
        emit_stage(source, pass, i);
    }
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

tunefft_status tf_generate_source(const tf_pass *pass, char **source)
{
    tf_text text = {0};
    tf_emit_pass_header(&text, pass);
    tf_emit_file(&text, "complex.cl");
    tf_emit_file(&text, "site.cl");
    tf_emit_file(&text, "element.cl");
    tf_emit_file(&text, pass->kernel.lanes == 1 ? "lanes_scalar.cl" : "lanes_vector.cl");
    tf_emit_file(&text, "roots.cl");
    (tf_shape_is_staged(&pass->shape) ? emit_staged : emit_fused)(&text, pass);
    tf_text_add(&text, "#define STAGES(RUN_STAGE)");
    for (int i = 0; i == 0 || i < pass->stage_count; i++) {
        tf_text_add(&text, " RUN_STAGE(%d)", i);
    }
    tf_text_add(&text, "\n");
    tf_emit_file(&text, "pass.cl");
    return tf_text_finish(&text, source);
}
