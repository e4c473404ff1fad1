/* A snippet is the source of a pass with its tables written out, functions in place of a kernel,
 * and the snippet's name before all its names. */
#include "base/numbers.h"
#include "codegen/emit.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

/* As bits, since some entries are indices. */
static tunefft_status emit_tables(tf_text *source, const tf_pass *pass)
{
    const size_t bytes = tf_table_bytes(pass);
    void *tables = calloc(bytes, 1);
    const tunefft_status status = tables ? tf_fill_tables(pass, 1, tables) : TF_OUT_OF_MEMORY();
    tf_text_add(source, "\nconstant uint table_words[] __attribute__((aligned(16))) = {");
    for (size_t i = 0; status == TUNEFFT_OK && i < bytes / sizeof(uint32_t); i++) {
        tf_text_add(source, "%s0x%" PRIx32 ",", i % 8 ? " " : "\n", ((const uint32_t *)tables)[i]);
    }
    tf_text_add(source, "};");
    free(tables);
    return status;
}

tunefft_status tf_generate_snippet(const tf_pass *pass, const tf_facts *facts, const char *name,
                                   char **source)
{
    const uint32_t work_items = pass->kernel.work_items;
    const tf_constant constants[] = {
        {"WORK_GROUP_SIZE", work_items, "see include/tunefft_snippet.h"},
        {"POINTS_PER_ITEM", (int64_t)tf_divide_up(pass->shape.axes[0].length, work_items), ""},
        {"LOCAL_POINTS", pass->tile_cells, ""}};
    const tf_launch launch = tf_launch_of(pass);
    tf_source ours = {0};
    tf_emit_launch(&ours, (tf_scope){&launch, facts});
    tf_emit_constants(&ours, "", constants, TF_COUNT(constants), NULL);
    ours.text.failed = emit_tables(&ours.text, pass) != TUNEFFT_OK || ours.text.failed;
    tf_emit_file(&ours, "launch/snippet.cl");

    char prefix[80];
    snprintf(prefix, sizeof prefix, "%s_", name);
    tf_text all = {0};
    tf_emit_with_prefix(&all, &ours, prefix);
    return tf_text_finish(&all, source);
}
