/* The user's callbacks, from the options of a plan into its request. */
#include "api/handles.h"
#include "codegen/codegen.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* What the smallest of our kernels needs, with what rounding up adds to the callbacks' memory. */
enum { MIN_LOCAL_BYTES = 4096, ROUNDING_BYTES = 128 };

static const char *const roles[] = {"load", "store"};

bool tf_is_identifier(const char *text)
{
    enum { MAX_LENGTH = 64 };
    const size_t length =
        strspn(text, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789");
    return length > 0 && length <= MAX_LENGTH && !text[length] && strspn(text, "0123456789") == 0;
}

/* A false alarm, as from a comment, only costs a compile. */
static bool includes_files(const char *source)
{
    for (const char *at = strchr(source, '#'); at; at = strchr(at, '#')) {
        at += 1 + strspn(at + 1, " \t\\\r\n");
        if (tf_skip(&at, "include") || tf_skip(&at, "import") || tf_skip(&at, "/*")) {
            return true;
        }
    }
    return strstr(source, "__has_include") != NULL;
}

static tunefft_status add_callback(const tunefft_callback *given, tf_end end, tf_request *request)
{
    tunefft_callback user;
    TF_TRY(tf_read_struct(given, roles[end], &user, sizeof user));
    if (!user.source) {
        return TF_REFUSE("%s: source is NULL", roles[end]);
    }
    if (user.name && !tf_is_identifier(user.name)) {
        return TF_REFUSE("%s: name must be an identifier of at most 64 characters", roles[end]);
    }
    if (request->problem.storage[end] == TF_STORAGE_F16) {
        return TF_REFUSE("%s: that side's storage is f16, but a callback does its own conversion",
                         roles[end]);
    }
    if ((uint64_t)user.local_bytes + MIN_LOCAL_BYTES > request->facts.local_bytes) {
        return TF_FAIL(TUNEFFT_ERROR_UNSUPPORTED,
                       "%s: local_bytes is %" PRIu32
                       ", which leaves too little of the device's %" PRIu32,
                       roles[end], user.local_bytes, request->facts.local_bytes);
    }
    tf_skip(&user.source, "\xEF\xBB\xBF"); /* Editors put this mark at the start of a file. */
    request->facts.local_bytes -= user.local_bytes + ROUNDING_BYTES;
    request->callbacks[end] =
        (tf_callback){user.source, user.name ? user.name : roles[end], user.local_bytes,
                      includes_files(user.source) ? tf_unique_number() : 0};
    request->problem.storage[end] = TF_STORAGE_CALLBACK;
    request->problem.callback_element_bytes[end] = user.element_bytes;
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
    TF_TRY(options->load ? add_callback(options->load, TF_INPUT, request) : TUNEFFT_OK);
    return options->store ? add_callback(options->store, TF_OUTPUT, request) : TUNEFFT_OK;
}

/* Compiled alone, a callback has its own line numbers even where a compiler ignores #line. */
void tf_blame_callbacks(tunefft_context *context, const tf_request *request)
{
    const tf_runtime *runtime = &context->runtime;
    const char *names[] = {NULL, NULL};
    for (tf_end end = TF_INPUT; end <= TF_OUTPUT; end++) {
        tf_program program;
        void *kernel = NULL;
        if (!request->callbacks[end].source ||
            tf_generate_callback_check(&request->callbacks[end], &program) != TUNEFFT_OK) {
            continue;
        }
        const tunefft_status status = runtime->launcher->load(runtime, &program, &kernel);
        runtime->launcher->unload(runtime, &kernel);
        free(program.source);
        if (status != TUNEFFT_OK) {
            tf_prefix_message("%s", roles[end]);
            return;
        }
        names[end] = request->callbacks[end].name;
    }
    if (names[TF_INPUT] || names[TF_OUTPUT]) {
        tf_set_message(
            "%s%s%s: the source compiles alone, so check that it has a function of this name "
            "and the right type: %s",
            names[TF_INPUT] ? names[TF_INPUT] : "",
            names[TF_INPUT] && names[TF_OUTPUT] ? " or " : "",
            names[TF_OUTPUT] ? names[TF_OUTPUT] : "", tunefft_last_error());
    }
}
