/* A plan's callbacks, and the OpenCL C that fits them to tunefft's. The user's source comes first,
 * so that it keeps its line numbers. Each name that follows has a prefix, against the user's
 * macros.
 *
 * To tunefft a scale of zero means "default", so a store callback applies that one. */
#include "callbacks.h"

#include "base/text.h"

#include <stdlib.h>
#include <string.h>

static const char *const adapter_names[] = {"clfft_adapted_load", "clfft_adapted_store"};

clfftStatus callback_create(const char *name, const char *source, uint32_t local_bytes, cl_mem data,
                            callback *created)
{
    TRY(data ? clRetainMemObject(data) : CL_SUCCESS);
    *created = (callback){strdup(name), strdup(source), local_bytes, data};
    if (!created->name || !created->source) {
        callback_clear(created);
        return CLFFT_OUT_OF_HOST_MEMORY;
    }
    return CLFFT_SUCCESS;
}

void callback_clear(callback *unwanted)
{
    if (unwanted->data) {
        clReleaseMemObject(unwanted->data);
    }
    free(unwanted->name);
    free(unwanted->source);
    *unwanted = (callback){0};
}

bool callback_has_same_code(const callback *a, const callback *b)
{
    return a->name && b->name && strcmp(a->name, b->name) == 0 &&
           strcmp(a->source, b->source) == 0 && a->local_bytes == b->local_bytes;
}

static void write_element_type(tf_text *text, const settings *wanted, side which)
{
    tf_text_add(text, "%s%s", wanted->precision == CLFFT_DOUBLE ? "double" : "float",
                wanted->layouts[which] == CLFFT_REAL ? "" : "2");
}

static void write_load(tf_text *text, const settings *wanted, const callback *user)
{
    const bool planar = is_planar(wanted->layouts[INPUT]);
    write_element_type(text, wanted, INPUT);
    tf_text_add(text,
                " %s(global const void *clfft_re, %sulong clfft_index, global void *clfft_data%s)\n"
                "{\n"
                "    return %s((global void *)clfft_re, %sclfft_index, clfft_data%s);\n"
                "}\n",
                adapter_names[INPUT], planar ? "global const void *clfft_im, " : "",
                user->local_bytes ? ", local void *clfft_memory" : "", user->name,
                planar ? "(global void *)clfft_im, " : "",
                user->local_bytes ? ", clfft_memory" : "");
}

static void write_plain_store(tf_text *text, const settings *wanted)
{
    const char *scalar = wanted->precision == CLFFT_DOUBLE ? "double" : "float";
    if (is_planar(wanted->layouts[OUTPUT])) {
        tf_text_add(text, "    ((global %s *)clfft_re)[clfft_index] = clfft_value.s0;\n", scalar);
        tf_text_add(text, "    ((global %s *)clfft_im)[clfft_index] = clfft_value.s1;\n", scalar);
    } else {
        tf_text_add(text, "    ((global ");
        write_element_type(text, wanted, OUTPUT);
        tf_text_add(text, " *)clfft_re)[clfft_index] = clfft_value;\n");
    }
}

static void write_store(tf_text *text, const settings *wanted, const callback *user, bool zeroes)
{
    const bool planar = is_planar(wanted->layouts[OUTPUT]);
    tf_text_add(text,
                "void %s(global void *clfft_re, %sulong clfft_index, global void *clfft_data, ",
                adapter_names[OUTPUT], planar ? "global void *clfft_im, " : "");
    write_element_type(text, wanted, OUTPUT);
    tf_text_add(text, " clfft_value%s)\n{\n%s",
                user->local_bytes ? ", local void *clfft_memory" : "",
                zeroes ? "    clfft_value *= 0;\n" : "");
    if (user->name) {
        tf_text_add(text, "    %s(clfft_re, %sclfft_index, clfft_data, %s%s);\n", user->name,
                    planar ? "clfft_im, " : "",
                    planar ? "clfft_value.s0, clfft_value.s1" : "clfft_value",
                    user->local_bytes ? ", clfft_memory" : "");
    } else {
        write_plain_store(text, wanted);
    }
    tf_text_add(text, "}\n");
}

/* clFFT may have the two callbacks in different kernels where we have them in one. So a source that
 * serves both gets both adapters, and tunefft then includes it once. Of two different functions
 * with one name, the second is renamed. */
static void write_source(tf_text *text, const plan *owner, side which, bool zeroes)
{
    const callback *pre = &owner->callbacks[INPUT];
    const callback *post = &owner->callbacks[OUTPUT];
    const bool has_both = pre->name && post->name;
    const bool is_shared = has_both && strcmp(pre->source, post->source) == 0;
    const bool renames =
        which == OUTPUT && has_both && !is_shared && strcmp(pre->name, post->name) == 0;
    if (renames) {
        tf_text_add(text, "#define %s clfft_renamed_post\n#line 1\n", post->name);
    }
    tf_text_add(text, "%s\n\n", owner->callbacks[which].name ? owner->callbacks[which].source : "");
    if (which == INPUT || is_shared) {
        write_load(text, &owner->wanted, pre);
    }
    if (which == OUTPUT || is_shared) {
        write_store(text, &owner->wanted, post, zeroes);
    }
    if (renames) {
        tf_text_add(text, "#undef %s\n", post->name);
    }
}

clfftStatus callback_adapt(const plan *owner, side which, way going, char **source,
                           tunefft_callback *adapted)
{
    const bool zeroes = owner->wanted.scales[going] == 0;
    *source = NULL;
    if (!owner->callbacks[which].name && !(which == OUTPUT && zeroes)) {
        return CLFFT_SUCCESS;
    }
    tf_text text = {0};
    write_source(&text, owner, which, zeroes);
    if (tf_text_finish(&text, source) != TUNEFFT_OK) {
        return CLFFT_OUT_OF_HOST_MEMORY;
    }
    /* No `element_bytes`: the buffer is the callback's to interpret. */
    *adapted = (tunefft_callback){.struct_size = sizeof *adapted,
                                  .source = *source,
                                  .name = adapter_names[which],
                                  .local_bytes = owner->callbacks[which].local_bytes};
    return CLFFT_SUCCESS;
}
