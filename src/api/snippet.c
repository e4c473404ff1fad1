/* The public functions of snippets. A snippet is planned like any transform, but as a single pass
 * whose two sides are registers. */
#include "tunefft_snippet.h"

#include "api/handles.h"
#include "base/numbers.h"
#include "codegen/codegen.h"
#include "plan/model/candidates.h"

#include <inttypes.h>
#include <stdlib.h>

enum { CANDIDATES = 6 };

struct tunefft_snippet {
    char *source;
    tunefft_snippet_info info;
};

static tunefft_status make_request(tunefft_context *context, uint64_t length,
                                   const tunefft_snippet_options *options, tf_request *request)
{
    if (length == 0) {
        return TF_REFUSE("length is 0; it must be at least 1");
    }
    /* Names that start with an underscore are the compiler's. */
    if (!tf_is_identifier(options->name) || options->name[0] == '_') {
        return TF_REFUSE(
            "name must be an identifier of at most 64 characters that starts with a letter");
    }
    const tunefft_problem problem = {.precision = options->precision,
                                     .rank = 1,
                                     .shape = {tf_min(length, TF_MAX_TILE_POINTS + 1)}};
    *request = (tf_request){.work_items = options->work_group_size};
    TF_TRY(tf_problem_from_user(&problem, TUNEFFT_FORWARD, &request->problem));
    TF_TRY(tf_complete_request(context, &(tunefft_plan_options){.family = TUNEFFT_FAMILY_GPU},
                               request));
    if (options->work_group_size > request->facts.max_work_items) {
        return TF_FAIL(TUNEFFT_ERROR_UNSUPPORTED,
                       "work_group_size is %" PRIu32 ", but the device allows %" PRIu32,
                       options->work_group_size, request->facts.max_work_items);
    }
    request->problem.storage[TF_INPUT] = request->problem.storage[TF_OUTPUT] = TF_STORAGE_REGISTERS;
    /* The user's kernel will have enough work-groups to fill the device, and its own registers. */
    request->problem.axes[1].length = 256 * (uint64_t)request->facts.units;
    request->facts.has_ptx = false;
    /* It may have local memory of its own, and need not declare its work-group size. */
    request->facts.grants_all_local = false;
    request->facts.max_work_items =
        (uint32_t)tf_max(context->runtime.quirks.reported_work_items, options->work_group_size);
    return TUNEFFT_OK;
}

static tunefft_status write_snippet(const tf_pass *pass, const tf_facts *facts, const char *name,
                                    tunefft_snippet *snippet)
{
    TF_TRY(tf_generate_snippet(pass, facts, name, &snippet->source));
    const uint32_t work_items = pass->kernel.work_items;
    snippet->info = (tunefft_snippet_info){
        .source = snippet->source,
        .work_group_size = work_items,
        .points_per_item = (uint32_t)tf_divide_up(pass->shape.axes[0].length, work_items),
        .local_bytes = (uint64_t)pass->tile_cells * tf_pass_cell_bytes(pass),
        .constant_bytes = tf_table_bytes(pass)};
    return TUNEFFT_OK;
}

static tunefft_status build(const tf_request *request, uint64_t length,
                            const tunefft_snippet_options *options, tunefft_snippet *snippet)
{
    tf_ranked_recipe ranked[CANDIDATES];
    int count = 0;
    if (tf_rank_recipes(request, TF_BREADTH_MODEL, ranked, CANDIDATES, &count) ==
        TUNEFFT_ERROR_MEMORY) {
        return TUNEFFT_ERROR_MEMORY;
    }
    for (int i = 0; i < count && !snippet->source; i++) {
        tf_schedule schedule;
        TF_TRY(tf_plan(request, &ranked[i].recipe, &schedule));
        const tunefft_status status =
            tf_table_bytes(schedule.passes) <= request->facts.constant_bytes
                ? write_snippet(schedule.passes, &request->facts, options->name, snippet)
                : TUNEFFT_OK;
        tf_schedule_free(&schedule);
        TF_TRY(status);
    }
    return snippet->source
               ? TUNEFFT_OK
               : TF_FAIL(TUNEFFT_ERROR_UNSUPPORTED,
                         "length is %" PRIu64 ", too long for the registers, local memory or "
                         "constant memory of a work-group%s",
                         length, options->work_group_size ? " of that work_group_size" : "");
}

tunefft_status tunefft_snippet_create(tunefft_context *context, uint64_t length,
                                      const tunefft_snippet_options *options,
                                      tunefft_snippet **snippet)
{
    TF_REQUIRE(snippet);
    *snippet = NULL;
    TF_REQUIRE(context);
    tunefft_snippet_options settings;
    tf_request request;
    TF_TRY(tf_read_struct(options, "options", &settings, sizeof settings));
    settings.name = settings.name ? settings.name : "fft";
    TF_TRY(make_request(context, length, &settings, &request));
    tunefft_snippet *made = calloc(1, sizeof *made);
    const tunefft_status status =
        made ? build(&request, length, &settings, made) : TF_OUT_OF_MEMORY();
    if (status != TUNEFFT_OK) {
        tunefft_snippet_destroy(made);
        return status;
    }
    *snippet = made;
    return TUNEFFT_OK;
}

tunefft_status tunefft_snippet_destroy(tunefft_snippet *snippet)
{
    if (snippet) {
        free(snippet->source);
        free(snippet);
    }
    return TUNEFFT_OK;
}

tunefft_status tunefft_snippet_get_info(const tunefft_snippet *snippet, tunefft_snippet_info *info)
{
    TF_REQUIRE(snippet);
    TF_REQUIRE(info);
    return tf_write_struct(info, "info", &snippet->info, sizeof snippet->info);
}
