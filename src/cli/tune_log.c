/* What `tunefft tune` tells. */
#include "tune_log.h"

#include "child.h"
#include "columns.h"
#include "csv.h"
#include "files.h"
#include "report.h"

#include <errno.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

/* A file or pipe keeps every line of progress, so it gets few. */
static const double logged_progress_seconds = 10;

static const char *const end_names[] = {[TUNING_INTERRUPTED] = "interrupted",
                                        [TUNING_FAILED] = "failed",
                                        [TUNING_NOT_STORED] = "not-stored",
                                        [TUNING_BUDGET_SPENT] = "budget-spent",
                                        [TUNING_COMPLETE] = "complete"};

static tuning *current(const tune_log *log)
{
    return &log->tunings[log->count - 1];
}

/* ---- The trace ------------------------------------------------------------------------------- */

static void trace_trial(FILE *trace, const tuning *subject, const tunefft_trial *trial)
{
    const bool ok = trial->outcome == TUNEFFT_TRIAL_OK;
    csv_write_text(trace, subject->entry.text);
    fprintf(trace, ",%" PRIu64, subject->entry.problem.batch);
    csv_write_number(trace, trial->pass, trial->pass >= 0);
    fputc(',', trace);
    csv_write_text(trace, trial->recipe);
    fprintf(trace, ",%s", outcome_name(trial->outcome));
    csv_write_number(trace, trial->work_group_size, trial->work_group_size > 0);
    csv_write_number(trace, trial->transforms_per_group, trial->transforms_per_group > 0);
    csv_write_number(trace, trial->time_us, ok);
    csv_write_number(trace, trial->model_us, trial->model_us > 0);
    csv_write_number(trace, trial->rel_l2_error, ok || trial->outcome == TUNEFFT_TRIAL_WRONG);
    fputc(',', trace);
    csv_write_text(trace, trial->message);
    fputc('\n', trace);
    fflush(trace);
}

bool tune_log_open(tune_log *log, size_t problem_count, const char *trace_path)
{
    *log = (tune_log){.trace_path = trace_path, .expected_count = problem_count};
    if (trace_path) {
        log->trace = file_open_output(trace_path, "w");
        if (!log->trace) {
            return FAIL("cannot write %s: %s", trace_path, strerror(errno));
        }
        fputs("problem,batch,pass,recipe,outcome,work_group_size,transforms_per_group,time_us,"
              "model_us,rel_l2_error,message\n",
              log->trace);
    }
    log->tunings = resize_array(NULL, problem_count, sizeof *log->tunings);
    return true;
}

/* ---- Progress -------------------------------------------------------------------------------- */

static void start_line(tune_log *log)
{
    static const char erase_line[] = "\r\033[K";
    fprintf(stderr, "%s[%zu/%zu] %s: ", log->line_is_open ? erase_line : "", log->count,
            log->expected_count, current(log)->entry.text);
    log->line_is_open = false;
    log->progress_seconds = tf_seconds();
}

static void print_standing(tune_log *log)
{
    const tuning *subject = current(log);
    start_line(log);
    fprintf(stderr, "%" PRIu32 " tried in %.1f s", subject->tried,
            tf_seconds() - subject->start_seconds);
    if (subject->after_us > 0) {
        fprintf(stderr, ", best %.1f us", subject->after_us);
    }
}

static void show_progress(tune_log *log)
{
    if (stream_is_terminal(stderr)) {
        print_standing(log);
        log->line_is_open = true;
    } else if (tf_seconds() - log->progress_seconds >= logged_progress_seconds) {
        print_standing(log);
        fputc('\n', stderr);
    }
}

void tune_log_note(tune_log *log, const char *format, ...)
{
    start_line(log);
    va_list arguments;
    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fputc('\n', stderr);
}

tuning *tune_log_begin(tune_log *log, suite_entry entry)
{
    log->progress_seconds = tf_seconds();
    log->tunings[log->count++] = (tuning){.entry = entry, .start_seconds = log->progress_seconds};
    show_progress(log);
    return current(log);
}

void tune_log_trial(tune_log *log, const tunefft_trial *trial)
{
    tuning *subject = current(log);
    subject->tried++;
    if (trial->best_us > 0) {
        subject->before_us = subject->before_us > 0 ? subject->before_us : trial->best_us;
        subject->after_us = trial->best_us;
    }
    if (trial->outcome != TUNEFFT_TRIAL_OK) {
        subject->rejected++;
        tune_log_note(log, "rejected (%s): %s", outcome_name(trial->outcome), trial->recipe);
    }
    if (log->trace) {
        trace_trial(log->trace, subject, trial);
    }
    show_progress(log);
}

void tune_log_end(tune_log *log)
{
    print_standing(log);
    fprintf(stderr, ", %s\n", end_names[current(log)->end]);
}

/* ---- The table ------------------------------------------------------------------------------- */

static void write_measure(tf_text *rows, double value, int decimals)
{
    if (value > 0) {
        tf_text_add(rows, "%.*f\t", decimals, value);
    } else {
        tf_text_add(rows, "-\t");
    }
}

static void write_rows(tf_text *rows, const void *data)
{
    const tune_log *log = data;
    tf_text_add(rows,
                "problem\tbatch\tbefore_us\tafter_us\tspeedup\ttried\trejected\tsearch\trecipe\n");
    for (size_t i = 0; i < log->count; i++) {
        const tuning *row = &log->tunings[i];
        tf_text_add(rows, "%s\t%" PRIu64 "\t", row->entry.text, row->entry.problem.batch);
        write_measure(rows, row->before_us, 1);
        write_measure(rows, row->after_us, 1);
        write_measure(rows, row->after_us > 0 ? row->before_us / row->after_us : 0, 2);
        tf_text_add(rows, "%" PRIu32 "\t%" PRIu32 "\t%s\t%s\n", row->tried, row->rejected,
                    end_names[row->end], *row->winner.text ? row->winner.text : "-");
    }
}

bool tune_log_close(tune_log *log)
{
    if (log->count > 0) {
        columns_print_from(write_rows, log, "lrrrrrr");
    }
    free(log->tunings);
    if (!log->trace) {
        return true;
    }
    const bool written = !ferror(log->trace);
    return (fclose(log->trace) == 0 && written) ||
           FAIL("cannot write all of %s: is the disk full?", log->trace_path);
}
