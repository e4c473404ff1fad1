/* The parameters of a kernel. Each one adds to the time of a launch, so a pass takes only those
 * that it needs. src/runtime/run.c gives them their values. A general pass may need any array. */
#include "codegen/emit.h"

static const struct {
    const char *type;
    const char *name;
    const char *stand_in; /* The parameter whose value it has if it is not needed. */
} parameters[TF_PARAMETER_COUNT] = {
    [TF_INPUT_RE] = {"global const scalar_t *", "input_re"},
    [TF_INPUT_IM] = {"global const scalar_t *", "input_im", "input_re"},
    [TF_OUTPUT_RE] = {"global scalar_t *", "output_re"},
    [TF_OUTPUT_IM] = {"global scalar_t *", "output_im", "output_re"},
    [TF_INPUT_DATA] = {"global void *", "input_data", "output_re"},
    [TF_OUTPUT_DATA] = {"global void *", "output_data", "output_re"},
    [TF_FILTER] = {"global const pair_t *restrict ", "filter", "tables"},
    [TF_SCRATCH] = {"global uint *", "scratch", "output_re"},
    [TF_TABLES] = {"global const pair_t *restrict ", "tables"},
    [TF_NUMBERS] = {"const tf_numbers ", "numbers"},
    [TF_SCALING] = {"const factors_t ", "factors"},
    [TF_CALLBACK_ARGUMENTS] = {"const arguments_t ", "arguments", "factors"},
};

static bool has_data(const tf_side *side)
{
    return side->storage == TF_STORAGE_CALLBACK || side->storage == TF_STORAGE_LISTED;
}

static void list_parameters(tf_source *source, const tf_launch *launch, const tf_program *program)
{
    tf_text *text = tf_define(source, "PARAMETERS");
    for (int pass = 0; pass < launch->pass_count; pass++) {
        for (int i = 0; i < TF_PARAMETER_COUNT; i++) {
            /* A function may write to its data. */
            const bool is_data =
                i == TF_FILTER && launch->passes[pass].shape.filter.factor == TF_FACTOR_FUNCTION;
            if (program->takes[pass][i]) {
                tf_text_add(text, "%s%s%s_%d", pass + i ? ", " : "",
                            parameters[is_data ? TF_INPUT_DATA : i].type, parameters[i].name, pass);
            }
        }
    }
}

void tf_emit_parameters(tf_source *source, const tf_scope *scope, tf_program *program)
{
    const tf_launch *launch = scope->launch;
    program->may_start_early = true;
    for (int pass = 0; pass < launch->pass_count; pass++) {
        const tf_shape *shape = &launch->passes[pass].shape;
        const bool needs[TF_PARAMETER_COUNT] = {
            [TF_INPUT_IM] = shape->sides[TF_INPUT].planar,
            [TF_OUTPUT_IM] = shape->sides[TF_OUTPUT].planar,
            [TF_INPUT_DATA] = has_data(&shape->sides[TF_INPUT]),
            [TF_OUTPUT_DATA] = has_data(&shape->sides[TF_OUTPUT]),
            [TF_FILTER] = shape->filter.points > 0,
            [TF_CALLBACK_ARGUMENTS] = tf_takes_arguments(scope),
            [TF_SCRATCH] = pass == 0 && tf_launch_counter_bytes(launch, 1) > 0};
        program->may_start_early &=
            !needs[TF_FILTER] && !needs[TF_INPUT_DATA] && !needs[TF_OUTPUT_DATA];
        for (int i = 0; i < TF_PARAMETER_COUNT; i++) {
            program->takes[pass][i] =
                needs[i] || !parameters[i].stand_in ||
                (launch->passes->is_general && (i <= TF_OUTPUT_IM || i == TF_FILTER));
            if (!program->takes[pass][i]) {
                tf_text_add(tf_define(source, "%s_%d", parameters[i].name, pass), "%s_%d",
                            parameters[i].stand_in, pass);
            }
        }
    }
    list_parameters(source, launch, program);
}
