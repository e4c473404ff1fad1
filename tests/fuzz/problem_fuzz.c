/* A problem as users type it. A second line gives it a device and a layout, in numbers:
 *
 *     DEVICE AXES FORMATS SIGNAL_DISTANCE SPECTRUM_DISTANCE [SIGNAL_STRIDE SPECTRUM_STRIDE]...
 *
 * A third makes it a convolution: MODE FILTER_PER_ENTRY [FILTER_LENGTH]...
 *
 * Whatever is accepted and fits the device gets a plan, which the store could export and import. */
#include "fuzz.h"
#include "plan/model/candidates.h"
#include "planning.h"

static int64_t take_number(char **cursor)
{
    return strtoll(*cursor, cursor, 10);
}

static void read_layout(char *cursor, tunefft_problem *user)
{
    user->axes = (uint32_t)take_number(&cursor);
    const uint64_t formats = (uint64_t)take_number(&cursor);
    user->signal_format = formats & 1U ? TUNEFFT_PLANAR : TUNEFFT_INTERLEAVED;
    user->spectrum_format = formats & 2U ? TUNEFFT_PLANAR : TUNEFFT_INTERLEAVED;
    user->signal_distance = take_number(&cursor);
    user->spectrum_distance = take_number(&cursor);
    for (uint32_t axis = 0; axis < user->rank; axis++) {
        user->signal_strides[axis] = take_number(&cursor);
        user->spectrum_strides[axis] = take_number(&cursor);
    }
}

static tunefft_status read_convolution(char *cursor, const tunefft_problem *user,
                                       tf_problem *problem)
{
    tunefft_convolution convolution = {.kind = user->kind,
                                       .precision = user->precision,
                                       .rank = user->rank,
                                       .batch = user->batch,
                                       .placement = user->placement,
                                       .input_distance = user->signal_distance,
                                       .output_distance = user->spectrum_distance,
                                       .input_storage = user->signal_storage};
    convolution.mode = (tunefft_convolution_mode)take_number(&cursor);
    convolution.filter_per_entry = take_number(&cursor) != 0;
    for (int axis = 0; axis < TUNEFFT_MAX_CONVOLUTION_RANK; axis++) {
        convolution.shape[axis] = user->shape[axis];
        convolution.filter_shape[axis] = (uint64_t)take_number(&cursor);
        convolution.input_strides[axis] = user->signal_strides[axis];
        convolution.output_strides[axis] = user->spectrum_strides[axis];
    }
    tf_taps taps;
    uint64_t output_shape[TUNEFFT_MAX_CONVOLUTION_RANK];
    return tf_problem_from_convolution(&convolution, problem, &taps, output_shape);
}

static void require_usable(const tf_request *request, const tf_recipe *recipe)
{
    /* Data and scratch may fit the device where the tables do not. */
    const tunefft_status status = plan_and_generate(request, recipe);
    REQUIRE(status == TUNEFFT_OK || status == TUNEFFT_ERROR_MEMORY);
    char *key = key_of(&request->problem);
    char *text = NULL;
    REQUIRE(tf_recipe_to_text(recipe, &text) == TUNEFFT_OK);
    REQUIRE(tf_recipe_check(key, text) == TUNEFFT_OK);
    free(text);
    free(key);
}

static void plan(const tf_request *request)
{
    tf_ranked_recipe best;
    tf_ranked_recipe chain;
    int count = 0;
    const tunefft_status status = tf_rank_recipes(request, TF_BREADTH_MODEL, &best, 1, &count);
    if (status == TUNEFFT_ERROR_MEMORY) {
        return;
    }
    REQUIRE(status == TUNEFFT_OK);
    require_usable(request, &best.recipe);
    if (tf_rank_chains(request, &best, TF_BREADTH_MODEL, &chain, 1) == 1) {
        require_usable(request, &chain.recipe);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t count)
{
    char *text = text_of(bytes, count);
    char *layout = cut_first_line(text);
    char *filter = cut_first_line(layout);
    const int device = (int)((uint64_t)take_number(&layout) % DEVICE_COUNT);
    tunefft_problem user = {.struct_size = sizeof user};
    if (tunefft_problem_parse(text, &user) == TUNEFFT_OK) {
        REQUIRE(tunefft_problem_get_bytes(&user, NULL, NULL) == TUNEFFT_OK);
        read_layout(layout, &user);
        tf_problem problem;
        const tunefft_status status = *filter
                                          ? read_convolution(filter, &user, &problem)
                                          : tf_problem_from_user(&user, user.directions, &problem);
        if (status == TUNEFFT_OK) {
            const tf_request request = request_on(device, &problem);
            if (tf_check_request(&request) == TUNEFFT_OK) {
                plan(&request);
            }
        }
    }
    free(text);
    return 0;
}
