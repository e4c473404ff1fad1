/* The user's callbacks, from the options of a plan into its request. */
#include "api/handles.h"
#include "codegen/codegen.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* What the smallest of our kernels needs, with what rounding up adds to the callbacks' memory. */
enum { MIN_LOCAL_BYTES = 4096, ROUNDING_BYTES = 128 };

static const char *const roles[] = {"load", "store", "factor"};

bool tf_is_identifier(const char *text)
{
    enum { MAX_LENGTH = 64 };
    const size_t length =
        strspn(text, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789");
    return length > 0 && length <= MAX_LENGTH && !text[length] && strspn(text, "0123456789") == 0;
}

/* A false alarm, as from a comment, only costs a compile. */
uint64_t tf_edition_of(const char *source)
{
    for (const char *at = strchr(source, '#'); at; at = strchr(at, '#')) {
        at += 1 + strspn(at + 1, " \t\\\r\n");
        if (tf_skip(&at, "include") || tf_skip(&at, "import") || tf_skip(&at, "/*")) {
            return tf_unique_number();
        }
    }
    return strstr(source, "__has_include") ? tf_unique_number() : 0;
}

static tunefft_status check_element(const tf_request *request, tf_array array)
{
    if (!request->grids) {
        return TF_REFUSE("%s: takes_element is set, but this kind of plan has no coordinates",
                         roles[array]);
    }
    return request->grids[array].is_nested
               ? TUNEFFT_OK
               : TF_REFUSE("%s: its coordinates need strides that each step over all that the "
                           "shorter ones reach",
                           roles[array]);
}

static tunefft_status add_callback(const tunefft_callback *given, tf_array array,
                                   tf_request *request)
{
    tunefft_callback user;
    TF_TRY(tf_read_grown_struct(given, roles[array], &user, sizeof user,
                                offsetof(tunefft_callback, takes_element)));
    const bool takes_element = user.takes_element || array == TF_MIDDLE;
    if (!user.source) {
        return TF_REFUSE("%s: source is NULL", roles[array]);
    }
    if (user.name && !tf_is_identifier(user.name)) {
        return TF_REFUSE("%s: name must be an identifier of at most 64 characters", roles[array]);
    }
    if (array != TF_MIDDLE && request->problem.storage[array] != TF_STORAGE_FULL) {
        return TF_REFUSE(
            request->problem.storage[array] == TF_STORAGE_F16
                ? "%s: that side's storage is f16, but a callback does its own conversion"
                : "%s: that side is a list of columns, which takes no callback",
            roles[array]);
    }
    if (array == TF_MIDDLE && user.local_bytes > 0) {
        return TF_REFUSE("factor: local_bytes must be 0");
    }
    TF_TRY(takes_element ? check_element(request, array) : TUNEFFT_OK);
    if ((uint64_t)user.local_bytes + MIN_LOCAL_BYTES > request->facts.local_bytes) {
        return TF_FAIL(TUNEFFT_ERROR_UNSUPPORTED,
                       "%s: local_bytes is %" PRIu32
                       ", which leaves too little of the device's %" PRIu32,
                       roles[array], user.local_bytes, request->facts.local_bytes);
    }
    tf_skip(&user.source, "\xEF\xBB\xBF"); /* Editors put this mark at the start of a file. */
    request->facts.local_bytes -= user.local_bytes + ROUNDING_BYTES;
    request->callbacks[array] =
        (tf_callback){user.source, user.name ? user.name : roles[array], user.local_bytes,
                      tf_edition_of(user.source), takes_element ? &request->grids[array] : NULL};
    if (array != TF_MIDDLE) {
        request->problem.storage[array] = TF_STORAGE_CALLBACK;
        request->problem.callback_element_bytes[array] = user.element_bytes;
    }
    return TUNEFFT_OK;
}

tunefft_status tf_check_callback_directions(const tunefft_problem *problem,
                                            const tunefft_plan_options *options)
{
    if (problem->kind == TUNEFFT_REAL && problem->directions == TUNEFFT_BOTH_DIRECTIONS &&
        (options->load || options->store)) {
        return TF_REFUSE("directions must name one in a real problem with a callback, since the "
                         "callback's type depends on it");
    }
    return TUNEFFT_OK;
}

tunefft_status tf_add_callbacks(const tunefft_plan_options *options, tf_request *request)
{
    const tunefft_callback *const given[] = {options->load, options->store, options->factor};
    if (!options->factor == (request->problem.factor == TUNEFFT_FACTOR_FUNCTION)) {
        return TF_REFUSE(
            "factor: a plan has that callback if, and only if, its problem's factor is "
            "TUNEFFT_FACTOR_FUNCTION");
    }
    for (tf_array array = 0; array < TF_ARRAY_COUNT; array++) {
        TF_TRY(given[array] ? add_callback(given[array], array, request) : TUNEFFT_OK);
    }
    return TUNEFFT_OK;
}

/* Compiled alone, a callback has its own line numbers even where a compiler ignores #line. */
void tf_blame_callbacks(tunefft_context *context, const tf_request *request)
{
    const tf_runtime *runtime = &context->runtime;
    char names[256] = "";
    for (tf_array array = 0; array < TF_ARRAY_COUNT; array++) {
        tf_program program;
        void *kernel = NULL;
        if (!request->callbacks[array].source ||
            tf_generate_callback_check(request, array, &program) != TUNEFFT_OK) {
            continue;
        }
        const tunefft_status status = runtime->launcher->load(runtime, &program, &kernel);
        runtime->launcher->unload(runtime, &kernel);
        free(program.source);
        if (status != TUNEFFT_OK) {
            tf_prefix_message("%s", roles[array]);
            return;
        }
        const size_t used = strlen(names);
        snprintf(names + used, sizeof names - used, "%s%s", used ? " or " : "",
                 request->callbacks[array].name);
    }
    if (*names) {
        tf_set_message(
            "%s: the source compiles alone, so check that it has a function of this name "
            "and the right type: %s",
            names, tunefft_last_error());
    }
}
