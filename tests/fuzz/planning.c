/* The way from a problem and a recipe to kernels, without a device. */
#include "planning.h"

#include "base/numbers.h"
#include "codegen/codegen.h"
#include "fuzz.h"
#include "planner/profiles.h"

enum { LONGEST_FILLED_TABLE = 4096 };

tf_request request_on(int device, const tf_problem *problem)
{
    tf_request request = {.problem = *problem,
                          .facts = profiles[device == 0 ? NVIDIA : SMALL].facts,
                          .max_scratch_bytes = TF_TOO_LARGE};
    if (device == 2) {
        tf_facts *cpu = &request.facts;
        cpu->is_cpu = true;
        cpu->vector_bytes = 64;
        cpu->unit_registers = 32;
        cpu->local_bytes = cpu->unit_local_bytes = cpu->chain_cache_bytes = 2 << 20;
        /* So that nothing but the library's own limits keeps a problem from the planner. */
        cpu->memory_bytes = cpu->max_buffer_bytes = (uint64_t)1 << 60U;
    }
    return request;
}

static void generate(const tf_request *request, const tf_pass *pass)
{
    const uint64_t local_bytes = (uint64_t)pass->tile_cells * tf_pass_cell_bytes(pass);
    REQUIRE(local_bytes <= tf_usable_local_bytes(&request->facts));
    REQUIRE(pass->kernel.work_items <= request->facts.max_work_items);
    REQUIRE(tf_pass_tile_count(pass, pass->shape.batch) > 0);
    if (pass->table_length <= LONGEST_FILLED_TABLE) {
        void *tables = calloc(tf_table_bytes(pass), 1);
        REQUIRE(tables && tf_fill_tables(pass, 1, tables) == TUNEFFT_OK);
        free(tables);
    }
}

tunefft_status plan_and_generate(const tf_request *request, const tf_recipe *recipe)
{
    tf_schedule schedule;
    TF_TRY(tf_plan(request, recipe, &schedule));
    REQUIRE(schedule.slice >= 1 && schedule.slice <= tf_problem_batch(&request->problem));
    REQUIRE(schedule.scratch_bytes <= tf_scratch_limit(request));
    for (int i = 0; i < schedule.pass_count; i++) {
        generate(request, &schedule.passes[i]);
    }
    for (int i = 0; i < schedule.launch_count; i++) {
        tf_program program;
        REQUIRE(tf_generate_program(&schedule.launches[i], request, &program) == TUNEFFT_OK);
        REQUIRE(strstr(program.source, program.name));
        free(program.source);
    }
    tf_schedule_free(&schedule);
    return TUNEFFT_OK;
}

char *key_of(const tf_problem *problem)
{
    tf_text text = {0};
    char *key = NULL;
    tf_problem_write_key(problem, &text);
    REQUIRE(tf_text_finish(&text, &key) == TUNEFFT_OK);
    return key;
}
