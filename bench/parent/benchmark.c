/* A run from start to end. This process only directs: it loads no driver. */
#include "benchmark.h"

#include "common/waiting.h"
#include "job/reference.h"
#include "measure.h"
#include "output.h"
#include "table.h"
#include "worker/caches.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static bool is_listed(const job *work, const result *results, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (strcmp(results[i].work.name, work->name) == 0) {
            return true;
        }
    }
    return false;
}

/* A name identifies a problem's rows, so it runs once. --in-place too can give two the same. */
static result *list_jobs(const settings *options, const machine *host, size_t *count)
{
    result *results = resize_array(NULL, options->problems.count, sizeof *results);
    *count = 0;
    for (size_t i = 0; i < options->problems.count; i++) {
        const job work = job_create(&options->problems.entries[i], host->device.type,
                                    options->inverse, options->in_place);
        if (is_listed(&work, results, *count)) {
            report_error("%s is listed again, and runs only once", work.name);
        } else {
            results[(*count)++].work = work;
        }
    }
    return results;
}

/* Workers inherit the shared memory, so it must suit the largest job from the start. */
static bool share_data(const bench *run, const result *results, size_t count)
{
    size_t input_bytes = 0;
    size_t output_bytes = 0;
    for (size_t i = 0; i < count; i++) {
        const job *work = &results[i].work;
        if (measure_fits(run->host, work)) {
            const size_t bytes = reference_bytes(work);
            input_bytes = work->input.bytes > input_bytes ? work->input.bytes : input_bytes;
            output_bytes = bytes > output_bytes ? bytes : output_bytes;
        }
    }
    return data_create(run->data, input_bytes, output_bytes);
}

/* Returns false if the file cannot be written. `done` counts the results that are complete. */
static bool measure_all(bench *run, result *results, size_t count, results_file *file, size_t *done)
{
    const double start = tf_seconds();
    while (*done < count) {
        result *outcome = &results[*done];
        fprintf(stderr, "[%zu/%zu, %.0f s] %s, batch %" PRIu64 "\n", *done + 1, count,
                tf_seconds() - start, outcome->work.name, outcome->work.problem.batch);
        measure(run, outcome);
        if (interrupted()) {
            break;
        }
        ++*done;
        if (!output_add(file, run->options, run->host, outcome, outcome == results)) {
            return false;
        }
        table_print_progress(run->options, outcome);
    }
    if (file->csv && *done > 0) {
        fprintf(stderr, "The rows are in %s\n", file->path);
    }
    return true;
}

static bool ours_are_sound(const settings *options, const result *results, size_t count)
{
    bool sound = true;
    for (size_t i = 0; i < count; i++) {
        for (size_t k = 0; k < options->library_count; k++) {
            const row *line = &results[i].rows[k];
            if (line->library->is_ours &&
                (line->status == ROW_WRONG || line->status == ROW_FAILED)) {
                sound = FAIL("%s on %s: %s", line->library->name, results[i].work.name,
                             row_status_name(line->status));
            }
        }
    }
    return sound;
}

static bool run_on(const settings *options, const machine *host)
{
    shared_data data = {0};
    results_file file = {0};
    char cache_root[PATH_BYTES] = "";
    bench run = {.options = options, .host = host, .data = &data};
    for (size_t i = 0; i < options->library_count; i++) {
        run.workers[i].setup =
            (worker_setup){options->libraries[i], options, host, &data, cache_root};
    }
    size_t count = 0;
    result *results = list_jobs(options, host, &count);
    size_t done = 0;
    bool ok = share_data(&run, results, count) && caches_create(cache_root) &&
              output_open(&file, options, host) && measure_all(&run, results, count, &file, &done);

    for (size_t i = 0; i < options->library_count; i++) {
        child_stop(&run.workers[i].process);
    }
    caches_remove(cache_root);
    data_release(&data);
    ok = results_close(&file) && ok;
    if (done > 0) {
        table_print(options, host, results, done);
    }
    ok = (fflush(stdout) == 0 || FAIL("cannot write to standard output")) && ok;
    ok = ours_are_sound(options, results, done) && ok;
    free(results);
    return ok;
}

exit_status benchmark_main(int argc, char **argv, const adapter *const *known)
{
    static const child_role *const roles[] = {&probe_role, &worker_role, &reference_role, NULL};
    report_set_program("tunefft-bench");
    streams_prepare();
    worker_set_libraries(known);
    child_serve(argc, argv, roles);
    settings options;
    const exit_status status = settings_parse(argc, argv, known, &options);
    if (status != STATUS_OK) {
        return status;
    }
    if (options.help) {
        settings_print_help(known);
        return STATUS_OK;
    }

    interrupt_catch(false);
    machine host;
    bool ok = machine_probe(options.device, &host);
    if (ok) {
        fprintf(stderr, "Device: %s, driver %s. Host: %s.\n", host.device.name, host.device.driver,
                host.host_name);
        settings_fit_machine(&options, &host);
        ok = run_on(&options, &host);
    }
    suite_release(&options.problems);
    interrupt_obey();
    return ok ? STATUS_OK : STATUS_FAILED;
}
