/* Puts a kernel's source together: the constants, the common files, one copy of a template for each
 * butterfly and each stage, and the kernel function. */
#include "base/numbers.h"
#include "codegen/emit.h"
#include "plan/factors.h"
#include "plan/families/family.h"

#include <inttypes.h>

static void emit_types(tf_source *source, const tf_pass *pass)
{
    const bool is_f64 = pass->shape.precision == TUNEFFT_F64;
    const uint32_t lanes = pass->kernel.lanes;
    const char *integer = pass->wide_indices ? "long" : "int";
    tf_emit_scalar_types(source, pass->shape.precision);
    if (lanes == 1) {
        tf_text_add(&source->text, "\ntypedef scalar_t real_t;");
    } else {
        tf_text_add(&source->text, "\ntypedef %s%" PRIu32 " real_t;\ntypedef %s%" PRIu32 " mask_t;",
                    is_f64 ? "double" : "float", lanes, is_f64 ? "ulong" : "uint", lanes);
    }
    tf_text_add(&source->text, "\ntypedef %s offset_t;\ntypedef u%s index_t;\ntypedef u%s point_t;",
                integer, integer, tf_shape_is_staged(&pass->shape) ? integer : "int");
}

/* This is for the structs that stay in a work-item, and not for those that the host writes. */
static void emit_packing(tf_source *source, const tf_scope *scope, bool packs)
{
    if (scope->facts->needs_packed_structs) {
        tf_text_add(&source->text, "\n#pragma pack(%s)", packs ? "push, 1" : "pop");
    }
}

/* The butterflies of all stages, each after those that it is built from. */
static void emit_dfts(tf_source *source, const tf_launch *launch)
{
    bool needed[TF_MAX_RADIX + 1] = {false};
    for (const tf_pass *pass = launch->passes; pass < launch->passes + launch->pass_count; pass++) {
        for (int i = 0; i < pass->stage_count; i++) {
            const tf_stage *stage = &pass->stages[i];
            needed[stage->joins_lanes ? pass->kernel.lanes : stage->radix] = true;
        }
    }
    for (uint32_t radix = 0; launch->passes->kernel.family->is_general && radix <= TF_MAX_RADIX;
         radix++) {
        needed[radix] = radix <= TF_MAX_GENERAL_RADIX;
    }
    for (uint32_t radix = TF_MAX_RADIX; radix > 2; radix--) {
        if (needed[radix]) {
            needed[tf_radix_rows(radix)] = needed[radix / tf_radix_rows(radix)] = true;
        }
    }
    for (uint32_t radix = 3; radix <= TF_MAX_RADIX; radix++) {
        if (needed[radix]) {
            const size_t mark = source->undo.length;
            tf_emit_radix_constants(source, radix, launch->passes->shape.precision);
            tf_emit_file(source,
                         tf_radix_rows(radix) > 1 ? "math/dft_composite.cl" : "math/dft_prime.cl");
            tf_undefine(source, mark);
        }
    }
}

/* A staged pass has only its one step, which is then the whole tile. */
static void emit_general_steps(tf_source *source, const tf_pass *pass)
{
    const char *const files[] = {
        "general/tile.cl", pass->kernel.lanes > 1 ? "general/relay_lanes.cl" : "general/relay.cl",
        "general/butterflies.cl", "general/pass.cl"};
    tf_emit_file(source, "general/ragged.cl");
    if (tf_shape_is_staged(&pass->shape)) {
        tf_text_add(tf_define(source, "METHOD"), "%s", pass->shape.method->name);
        tf_text_add(tf_define(source, "STAGE"), "0");
        tf_text_add(tf_define(source, "run_tile_0"), "run_0");
        tf_emit_file(source, "stages/staged.cl");
        return;
    }
    for (int i = 0; i < TF_COUNT(files); i++) {
        tf_emit_file(source, files[i]);
    }
}

void tf_describe_pass(const tf_pass *pass, tf_description *description)
{
    const tf_launch launch = tf_launch_of(pass);
    tf_source unwritten = {{.failed = true}, {.failed = true}, description};
    tf_emit_pass_constants(&unwritten, (tf_scope){&launch, .pass = pass});
    tf_describe_loops(&pass->shape, description);
}

static void emit_pass(tf_source *source, const tf_scope *scope)
{
    const tf_pass *pass = scope->pass;
    const char *lanes = pass->kernel.lanes == 1 ? "io/lanes_scalar.cl" : "cpu/lanes_vector.cl";
    const char *const templates[] = {"io/location.cl", "io/storage.cl", "io/views.cl",
                                     "io/element.cl",  lanes,           "math/roots.cl",
                                     "math/filters.cl"};
    tf_description unused;
    source->description = pass->is_general ? &unused : NULL;
    tf_emit_pass_constants(source, *scope);
    source->description = NULL;
    if (pass->is_general) {
        tf_text_add(tf_define(source, "HAS_PLAIN_SIDES"), "%d",
                    tf_side_is_plain(&pass->shape.sides[TF_INPUT]) &&
                        tf_side_is_plain(&pass->shape.sides[TF_OUTPUT]));
        emit_packing(source, scope, false);
        tf_emit_file(source, "general/description.h");
        emit_packing(source, scope, true);
        tf_emit_file(source, "general/constants.cl");
    }
    for (int i = 0; i < TF_COUNT(templates); i++) {
        if (pass > scope->launch->passes) {
            tf_number_functions(source, templates[i], (int)(pass - scope->launch->passes));
        }
        tf_emit_file(source, templates[i]);
    }
    if (pass->is_general) {
        emit_general_steps(source, pass);
        return;
    }
    for (int i = 0; i < pass->stage_count; i++) {
        const size_t mark = source->undo.length;
        const char *files[5] = {NULL};
        pass->kernel.family->list_files(&pass->stages[i], files);
        tf_emit_stage_constants(source, scope, i);
        for (const char **file = files; *file; file++) {
            tf_emit_file(source, *file);
        }
        tf_undefine(source, mark);
    }
    tf_emit_file(source, "stages/pass.cl");
}

void tf_emit_launch(tf_source *source, tf_scope scope)
{
    static const char *const common[] = {"math/real.cl", "launch/call.cl", "io/caching.cl",
                                         "io/exchange.cl", "stages/tile.cl"};
    const tf_launch *launch = scope.launch;
    scope.pass = launch->passes;
    emit_types(source, scope.pass);
    tf_emit_launch_constants(source, &scope);
    tf_emit_file(source, "shared.h");
    tf_emit_file(source, "math/complex.cl");
    emit_packing(source, &scope, true);
    for (int i = 0; i < TF_COUNT(common); i++) {
        tf_emit_file(source, common[i]);
    }
    if (scope.pass->kernel.lanes > 1) {
        tf_emit_file(source, "cpu/vectors.cl");
    }
    emit_dfts(source, launch);
    for (; scope.pass < launch->passes + launch->pass_count; scope.pass++) {
        const size_t mark = source->undo.length;
        emit_pass(source, &scope);
        scope.first_stage += scope.pass->stage_count;
        if (launch->pass_count > 1) {
            tf_undefine(source, mark);
        }
    }
    emit_packing(source, &scope, false);
}

tunefft_status tf_generate_program(const tf_launch *launch, const tf_request *request,
                                   tf_program *program)
{
    const tf_kernel *kernel = &launch->passes->kernel;
    const tf_scope scope = {launch, &request->facts, request->callbacks};
    *program = (tf_program){.name = "tunefft_pass",
                            .work_items = kernel->work_items,
                            .cluster = launch->cluster,
                            .max_registers = request->facts.has_ptx ? kernel->max_registers : 0};
    tf_source source = {0};
    /* A static function is compiled at its first call, and the caller's hints get lost meanwhile.
     * An ordinary one is compiled where it stands, before its callers. */
    if (request->facts.loses_unroll_hints) {
        tf_text_add(&source.text, "#define static\n#define inline\n");
    }
    tf_emit_launch(&source, scope);
    tf_emit_parameters(&source, &scope, program);
    if (launch->pass_count > 1) {
        tf_emit_file(&source, "launch/chain.cl");
    }
    tf_emit_file(&source, launch->cluster          ? "gpu/join.cl"
                          : launch->pass_count > 1 ? kernel->family->chain_file
                                                   : "launch/single.cl");
    return tf_side_with_callback(launch, TF_INPUT) || tf_side_with_callback(launch, TF_OUTPUT) ||
                   tf_side_with_callback(launch, TF_MIDDLE)
               ? tf_join_callbacks(&source, &scope, &program->source)
               : tf_source_finish(&source, &program->source);
}
