/* A problem's key in the store, and a recipe on a second line. Each has only one spelling, and a
 * recipe that some device takes passes the check of an import. */
#include "fuzz.h"
#include "planning.h"

static bool read_key(const char *key, tf_problem *problem)
{
    if (tf_problem_read_key(key, problem) != TUNEFFT_OK) {
        return false;
    }
    char *written = key_of(problem);
    REQUIRE(strlen(written) == strcspn(key, "~") && strncmp(written, key, strlen(written)) == 0);
    free(written);
    return true;
}

static bool read_recipe(const char *text, tf_recipe *recipe)
{
    if (tf_recipe_parse(text, recipe) != TUNEFFT_OK) {
        return false;
    }
    char *written = NULL;
    tf_recipe again;
    REQUIRE(tf_recipe_to_text(recipe, &written) == TUNEFFT_OK);
    REQUIRE(tf_recipe_parse(written, &again) == TUNEFFT_OK && tf_recipe_equals(recipe, &again));
    free(written);
    return true;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t count)
{
    char *key = text_of(bytes, count);
    const char *text = cut_first_line(key);
    tf_problem problem;
    tf_recipe recipe;
    const bool has_problem = read_key(key, &problem);
    if (read_recipe(text, &recipe) && has_problem) {
        const bool is_importable = tf_recipe_check(key, text) == TUNEFFT_OK;
        for (int device = 0; device < DEVICE_COUNT; device++) {
            const tf_request request = request_on(device, &problem);
            if (tf_check_request(&request) == TUNEFFT_OK &&
                plan_and_generate(&request, &recipe) == TUNEFFT_OK) {
                REQUIRE(is_importable);
            }
        }
    }
    free(key);
    return 0;
}
