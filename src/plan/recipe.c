/* Writes and reads the text form of a recipe. */
#include "plan/recipe.h"

#include "base/numbers.h"
#include "plan/algorithms/algorithm.h"
#include "plan/families/family.h"

#include <inttypes.h>
#include <string.h>

enum { MAX_LANES = 16, MAX_REGISTERS = 255, MAX_LAG_MIB = 256 };

static const struct {
    const char *word;
    tf_kernel_flag flag;
} flag_words[] = {
    {" pad", TF_PAD},           {" powers", TF_POWERS},
    {" relay-in", TF_RELAY_IN}, {" relay-out", TF_RELAY_OUT},
    {" spread", TF_SPREAD},     {" prefetch", TF_PREFETCH},
};

bool tf_kernel_has_same_radices(const tf_kernel *a, const tf_kernel *b)
{
    return a->radix_count == b->radix_count &&
           memcmp(a->radices, b->radices, (size_t)a->radix_count * sizeof a->radices[0]) == 0;
}

bool tf_kernel_equals(const tf_kernel *a, const tf_kernel *b)
{
    return a->family == b->family && tf_kernel_has_same_radices(a, b) &&
           a->work_items == b->work_items && a->lanes == b->lanes &&
           a->transforms_per_group == b->transforms_per_group && a->flags == b->flags &&
           a->max_registers == b->max_registers && a->is_chained == b->is_chained &&
           a->lag_mib == b->lag_mib && a->is_joined == b->is_joined;
}

bool tf_outline_equals(const tf_outline *a, const tf_outline *b)
{
    bool same = a->count == b->count;
    for (int i = 0; same && i < a->count; i++) {
        same = a->steps[i].algorithm == b->steps[i].algorithm &&
               a->steps[i].count == b->steps[i].count &&
               memcmp(a->steps[i].lengths, b->steps[i].lengths,
                      (size_t)a->steps[i].count * sizeof(uint64_t)) == 0;
    }
    return same;
}

bool tf_recipe_equals(const tf_recipe *a, const tf_recipe *b)
{
    bool same = tf_outline_equals(&a->outline, &b->outline) && a->kernel_count == b->kernel_count;
    for (int i = 0; same && i < a->kernel_count; i++) {
        same = tf_kernel_equals(&a->kernels[i], &b->kernels[i]);
    }
    return same;
}

bool tf_recipe_has_chain(const tf_recipe *recipe)
{
    bool has_chain = false;
    for (int i = 0; i < recipe->kernel_count; i++) {
        has_chain = has_chain || recipe->kernels[i].is_chained;
    }
    return has_chain;
}

void tf_kernel_write(const tf_kernel *kernel, tf_text *text)
{
    const bool has_lanes = kernel->family->has_lanes || kernel->lanes > 1;
    tf_text_add(text, "[%s r", kernel->family->name);
    for (int i = 0; i < kernel->radix_count; i++) {
        tf_text_add(text, "%s%" PRIu32, i ? "." : "", kernel->radices[i]);
    }
    tf_text_add(text, " %c%" PRIu32 " t%" PRIu32, has_lanes ? 'v' : 'w',
                has_lanes ? kernel->lanes : kernel->work_items, kernel->transforms_per_group);
    for (int i = 0; i < TF_COUNT(flag_words); i++) {
        if (kernel->flags & flag_words[i].flag) {
            tf_text_add(text, "%s", flag_words[i].word);
        }
    }
    if (kernel->max_registers > 0) {
        tf_text_add(text, " regs%" PRIu32, kernel->max_registers);
    }
    tf_text_add(text, "%s", kernel->is_joined ? " joined" : kernel->is_chained ? " chained" : "");
    if (kernel->lag_mib > 0) {
        tf_text_add(text, " lag%" PRIu32, kernel->lag_mib);
    }
    tf_text_add(text, "]");
}

tunefft_status tf_recipe_to_text(const tf_recipe *recipe, char **text)
{
    tf_text draft = {0};
    for (int i = 0; i < recipe->outline.count; i++) {
        const tf_step *step = &recipe->outline.steps[i];
        tf_text_add(&draft, "%s%s", i ? "+" : "", step->algorithm->name);
        for (int j = 0; j < step->count; j++) {
            tf_text_add(&draft, "%c%" PRIu64, j ? 'x' : ':', step->lengths[j]);
        }
    }
    for (int i = 0; i < recipe->kernel_count; i++) {
        tf_text_add(&draft, " ");
        tf_kernel_write(&recipe->kernels[i], &draft);
    }
    return tf_text_finish(&draft, text);
}

/* Reads `prefix` and a number from 1 to `limit`. */
static bool read_count(const char **cursor, const char *prefix, uint32_t limit, uint32_t *count)
{
    const char *end = *cursor;
    uint64_t value = 0;
    if (!tf_skip(&end, prefix) || !tf_read_number(&end, &value) || value < 1 || value > limit) {
        return false;
    }
    *cursor = end;
    *count = (uint32_t)value;
    return true;
}

/* One name may be the start of another. */
static bool skip_name(const char **cursor, const char *name)
{
    return strcspn(*cursor, ": ]") == strlen(name) && tf_skip(cursor, name);
}

/* The readers below return what they expected and missed, or NULL. */

static const char *read_step(const char **cursor, tf_step *step)
{
    const tf_algorithm *const *algorithm = tf_algorithms;
    while (!skip_name(cursor, (*algorithm)->name)) {
        if (!*++algorithm) {
            return "an algorithm";
        }
    }
    step->algorithm = *algorithm;
    while (step->count < TF_MAX_FACTORS && tf_skip(cursor, step->count ? "x" : ":")) {
        uint64_t *length = &step->lengths[step->count++];
        if (!tf_read_number(cursor, length) || *length == 0) {
            return "a length";
        }
    }
    return step->count ? NULL : "\":\" and a length";
}

/* The words that end a kernel, and say how it is launched. */
static void read_launch(const char **cursor, bool has_lanes, tf_kernel *kernel)
{
    if (!has_lanes) {
        read_count(cursor, " regs", MAX_REGISTERS, &kernel->max_registers);
    }
    kernel->is_joined = !has_lanes && tf_skip(cursor, " joined");
    kernel->is_chained = kernel->is_joined || tf_skip(cursor, " chained");
    if (kernel->is_chained && !kernel->is_joined && !has_lanes) {
        read_count(cursor, " lag", MAX_LAG_MIB, &kernel->lag_mib);
    }
}

static const char *read_kernel(const char **cursor, tf_kernel *kernel)
{
    const tf_family *const *family = tf_families + 1;
    while (!(*family)->list_kernels || !skip_name(cursor, (*family)->name)) {
        if (!*++family) {
            return "\"gpu\", \"cpu\" or \"general\"";
        }
    }
    *kernel = (tf_kernel){.family = *family, .work_items = 1, .lanes = 1};
    while (kernel->radix_count < TF_MAX_RADICES &&
           read_count(cursor, kernel->radix_count ? "." : " r", TF_MAX_RADIX,
                      &kernel->radices[kernel->radix_count])) {
        kernel->radix_count++;
    }
    if (kernel->radix_count == 0 || **cursor == '.') {
        return "up to 14 radices from 1 to 64, as in \"r16.8\"";
    }
    const bool has_lanes =
        (*family)->has_lanes || ((*family)->is_general && strncmp(*cursor, " v", 2) == 0);
    if (!has_lanes && !read_count(cursor, " w", TF_MAX_GROUP, &kernel->work_items)) {
        return "a work-group size from \"w1\" to \"w4096\"";
    }
    if (has_lanes && (!read_count(cursor, " v", MAX_LANES, &kernel->lanes) ||
                      !tf_is_power_of_two(kernel->lanes))) {
        return "a vector width of \"v1\", \"v2\", \"v4\", \"v8\" or \"v16\"";
    }
    if (!read_count(cursor, " t", TF_MAX_GROUP, &kernel->transforms_per_group)) {
        return "transforms per group from \"t1\" to \"t4096\"";
    }
    for (int i = 0; i < TF_COUNT(flag_words); i++) {
        kernel->flags |= tf_skip(cursor, flag_words[i].word) ? flag_words[i].flag : 0;
    }
    read_launch(cursor, has_lanes, kernel);
    return tf_skip(cursor, "]") ? NULL : "the flags in their order, and \"]\"";
}

static const char *read_recipe(const char **cursor, tf_recipe *recipe)
{
    const char *missing = NULL;
    tf_outline *outline = &recipe->outline;
    do {
        missing = read_step(cursor, &outline->steps[outline->count++]);
    } while (!missing && outline->count < TUNEFFT_MAX_RANK && tf_skip(cursor, "+"));
    while (!missing && recipe->kernel_count < TF_MAX_PASSES && tf_skip(cursor, " [")) {
        missing = read_kernel(cursor, &recipe->kernels[recipe->kernel_count++]);
    }
    return !missing && **cursor ? "the end" : missing;
}

tunefft_status tf_recipe_parse(const char *text, tf_recipe *recipe)
{
    *recipe = (tf_recipe){0};
    const char *cursor = text;
    const char *missing = read_recipe(&cursor, recipe);
    if (missing) {
        return TF_REFUSE("recipe \"%.300s\": expected %s at character %td", text, missing,
                         cursor - text + 1);
    }
    return TUNEFFT_OK;
}
