/* The columns that tunefft-bench and tunefft-host-bench share. */
#include "csv_row.h"

#include "csv.h"

#include <inttypes.h>
#include <math.h>

void csv_write_header(FILE *file)
{
    fputs("problem,batch,library,version,device,status,median_us,min_us,max_us,"
          "gflops,rel_l2_error,plan_cold_ms,plan_warm_ms,rounds_us,recipe\n",
          file);
}

static void write_figure(FILE *file, double value)
{
    fputc(',', file);
    if (isfinite(value)) {
        fprintf(file, "%.3f", value);
    }
}

void csv_write_row(FILE *file, const csv_row *row)
{
    csv_write_text(file, row->problem);
    fprintf(file, ",%" PRIu64 ",%s,", row->batch, row->library);
    csv_write_text(file, row->version);
    fputc(',', file);
    csv_write_text(file, row->device);
    fprintf(file, ",%s", row->status);
    write_figure(file, 1e6 * row->median_seconds);
    write_figure(file, 1e6 * row->min_seconds);
    write_figure(file, 1e6 * row->max_seconds);
    write_figure(file, 1e-9 * row->flops / row->median_seconds);
    fputc(',', file);
    if (isfinite(row->error)) {
        fprintf(file, "%.2e", row->error);
    }
    write_figure(file, 1e3 * row->plan_cold_seconds);
    write_figure(file, 1e3 * row->plan_warm_seconds);
    fputc(',', file);
    for (size_t i = 0; i < row->round_count; i++) {
        fprintf(file, "%s%.3f", i ? " " : "", 1e6 * row->round_seconds[i]);
    }
    fputc(',', file);
    csv_write_text(file, row->recipe ? row->recipe : "");
    fputc('\n', file);
}
