/* Edits the text of a recipe, in which each parameter of a kernel is a word like "w256". */
#include "variation.h"

#include "options.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LARGEST_RADIX = 64, MOST_RADIX_LISTS = 24 };

static const char *const names[] = {"work-items", "transforms", "radices", "vector-width",
                                    "registers",  "lag",        NULL};

/* By name. With the value 0, a kernel lacks the word of those that may be missing. */
static const struct parameter {
    const char *word;
    const char *needs; /* The kernels with this text have the parameter. */
    bool may_be_missing;
    const char *usual;
} parameters[] = {{" w", " w", false, "32,64,96,128,192,256,384,512,768,1024"},
                  {" t", " t", false, "1,2,4,8,16,32,64,128"},
                  {" r", " r", false, NULL},
                  {" v", " v", false, "1,2,4,8,16"},
                  {" regs", " w", true, "0,32,40,48,56,64,80,96,128,168"},
                  {" lag", " chained", true, "0,2,5,10,20,40"}};

static int compare_values(const void *a, const void *b)
{
    const unsigned long left = strtoul(a, NULL, 10);
    const unsigned long right = strtoul(b, NULL, 10);
    return (left > right) - (left < right);
}

static bool add_value(variation *varied, const char *text, size_t length)
{
    const bool is_list = !varied->parameter->usual;
    if (length == 0 || length >= VALUE_BYTES ||
        strspn(text, is_list ? "0123456789." : "0123456789") < length) {
        return FAIL("--vary %s needs values like %s between commas, not '%.*s'", varied->name,
                    is_list ? "16.8.8" : "64", (int)length, text);
    }
    for (int i = 0; i < varied->count; i++) {
        if (strlen(varied->values[i]) == length && memcmp(varied->values[i], text, length) == 0) {
            return true;
        }
    }
    if (varied->count == MAX_VALUES) {
        return FAIL("--vary takes at most %d values", MAX_VALUES);
    }
    snprintf(varied->values[varied->count++], VALUE_BYTES, "%.*s", (int)length, text);
    return true;
}

static bool add_values(variation *varied, const char *list)
{
    for (;; list++) {
        list += strspn(list, " ");
        const size_t length = strcspn(list, ",");
        if (!add_value(varied, list, length)) {
            return false;
        }
        list += length;
        if (!*list) {
            return true;
        }
    }
}

bool variation_parse(const char *text, variation *found)
{
    char name[VALUE_BYTES];
    const size_t length = strcspn(text, "=");
    int index = 0;
    snprintf(name, sizeof name, "%.*s", (int)length, text);
    if (!option_choice("--vary", name, names, &index)) {
        return false;
    }
    *found = (variation){&parameters[index], names[index]};
    return !text[length] || add_values(found, text + length + 1);
}

/* The next kernel from `from` on that is chosen and has the parameter, or NULL. */
static const char *find_kernel(const variation *varied, const char *recipe, const char *from,
                               int kernel)
{
    int number = 0;
    for (const char *start = strchr(recipe, '['); start; start = strchr(start + 1, '['), number++) {
        const char *needed = strstr(start, varied->parameter->needs);
        if (start >= from && (kernel == ALL_KERNELS || kernel == number) && needed &&
            needed < strchr(start, ']')) {
            return start;
        }
    }
    return NULL;
}

/* The parameter's word in a kernel, or else where it would go. */
static const char *find_word(const variation *varied, const char *kernel, size_t *length)
{
    const char *word = varied->parameter->word;
    const char *end = strchr(kernel, ']');
    for (const char *next = strstr(kernel, word); next && next < end;
         next = strstr(next + 1, word)) {
        if (isdigit((unsigned char)next[strlen(word)])) {
            *length = 1 + strcspn(next + 1, " ]");
            return next;
        }
    }
    const char *chained = strstr(kernel, " chained");
    *length = 0;
    return chained && chained < end && strcmp(word, " regs") == 0 ? chained : end;
}

/* Adds each way to end `list` with `count` more radices, falling, that multiply to `rest`. */
static void add_radix_lists(variation *varied, const char *list, uint64_t rest, uint64_t most,
                            int count)
{
    if (count == 0 && rest == 1 && varied->count < MOST_RADIX_LISTS) {
        add_value(varied, list, strlen(list));
    }
    for (uint64_t radix = 2; count > 0 && radix <= most; radix++) {
        char longer[VALUE_BYTES];
        if (rest % radix == 0 && snprintf(longer, sizeof longer, "%s%s%" PRIu64, list,
                                          *list ? "." : "", radix) < VALUE_BYTES) {
            add_radix_lists(varied, longer, rest / radix, radix, count - 1);
        }
    }
}

/* Those of the pass's last axis change, from the fewest to one more than the recipe has. A summary
 * starts like "f32 dft 64x96 over". */
static void add_usual_radices(variation *varied, const char *summary)
{
    char kept[VALUE_BYTES];
    memcpy(kept, varied->values[0], sizeof kept);
    const char *last = strstr(summary, " over");
    while (last > summary && last[-1] != 'x') {
        last--;
    }
    const uint64_t length = last > summary ? strtoull(last, NULL, 10) : UINT64_MAX;
    uint64_t product = 1;
    int count = 0;
    for (; *kept && product < length; count++) {
        char *dot = strrchr(kept, '.');
        product *= strtoull(dot ? dot + 1 : kept, NULL, 10);
        *(dot ? dot : kept) = '\0';
    }
    for (int stages = 1; stages <= count + 1; stages++) {
        add_radix_lists(varied, kept, product, LARGEST_RADIX, stages);
    }
}

bool variation_complete(variation *varied, const char *recipe, int kernel, const char *summary)
{
    const struct parameter *parameter = varied->parameter;
    const char *first = find_kernel(varied, recipe, recipe, kernel);
    if (!first) {
        return FAIL("no %skernel has the parameter %s in %s", kernel == ALL_KERNELS ? "" : "such ",
                    varied->name, recipe);
    }
    if (!parameter->usual && find_kernel(varied, recipe, first + 1, kernel)) {
        return FAIL("--vary radices needs --pass, since there are several in %s", recipe);
    }
    if (varied->count > 0) {
        return true;
    }
    size_t length = 0;
    const char *own = find_word(varied, first, &length) + strlen(parameter->word);
    if (length > 0 && !add_value(varied, own, length - strlen(parameter->word))) {
        return false;
    }
    if (parameter->usual) {
        add_values(varied, parameter->usual);
        qsort(varied->values, (size_t)varied->count, VALUE_BYTES, compare_values);
    } else {
        add_usual_radices(varied, summary);
    }
    return true;
}

bool variation_apply(const variation *varied, int value, int kernel, recipe_text *recipe)
{
    const char *number = varied->values[value];
    const bool is_missing = varied->parameter->may_be_missing && strtoul(number, NULL, 10) == 0;
    for (const char *start = find_kernel(varied, recipe->text, recipe->text, kernel); start;
         start = find_kernel(varied, recipe->text, start + 1, kernel)) {
        size_t length = 0;
        const char *word = find_word(varied, start, &length);
        recipe_text edited;
        if (snprintf(edited.text, sizeof edited.text, "%.*s%s%s%s", (int)(word - recipe->text),
                     recipe->text, is_missing ? "" : varied->parameter->word,
                     is_missing ? "" : number, word + length) >= (int)sizeof edited.text) {
            return FAIL("the recipe would get too long");
        }
        *recipe = edited;
    }
    return true;
}
