/* Reads the models that are compiled into the library. */
#include "plan/model/constants.h"

#include "base/embedded.h"
#include "base/numbers.h"
#include "base/os.h"
#include "base/text.h"

#include <math.h>
#include <string.h>

extern const tf_embedded_file tf_shipped_models[];

enum { MAX_MODELS = 64 };

static const char *const stand_in_names[] = {"nvidia-sm90", "cpu-256bit"}; /* By `is_cpu`. */
static const tf_model *stand_ins[2];
static tf_model models[MAX_MODELS];
static tf_once reading = TF_ONCE_INIT;

/* strtod() would follow the user's locale. */
static bool read_value(const char **cursor, double *value)
{
    uint64_t whole = 0;
    uint64_t fraction = 0;
    const bool has_whole = tf_read_number(cursor, &whole);
    const bool has_point = tf_skip(cursor, ".");
    const char *digits = *cursor;
    const bool is_sound = has_whole && (!has_point || tf_read_number(cursor, &fraction));
    *value = (double)whole + (double)fraction / pow(10, (double)(*cursor - digits));
    return is_sound && strchr("\r\n", **cursor) != NULL;
}

bool tf_model_read(const char *text, tf_model *model)
{
#define GPU_ENTRY(name) {"gpu." #name "\t", &model->gpu.name},
#define CPU_ENTRY(name) {"cpu." #name "\t", &model->cpu.name},
    const struct {
        const char *start;
        double *value;
    } entries[] = {{"launch_us\t", &model->launch_us},
                   TF_GPU_CONSTANTS(GPU_ENTRY) TF_CPU_CONSTANTS(CPU_ENTRY)};
    for (text += strspn(text, "\r\n"); *text; text += strspn(text, "\r\n")) {
        int i = 0;
        while (i < TF_COUNT(entries) && !tf_skip(&text, entries[i].start)) {
            i++;
        }
        if (i < TF_COUNT(entries) ? !read_value(&text, entries[i].value) : *text != '#') {
            return false;
        }
        text += strcspn(text, "\r\n");
    }
    return true;
}

static int find_file(const char *family)
{
    for (int i = 0; i < MAX_MODELS && tf_shipped_models[i].name; i++) {
        const char *name = tf_shipped_models[i].name;
        if (tf_skip(&name, family) && strcmp(name, ".tsv") == 0) {
            return i;
        }
    }
    return -1;
}

/* A file has the constants for its own kind of kernel, and takes the others from the stand-ins. */
static void read_models(void)
{
    tf_model both = {0};
    for (int i = 0; i < TF_COUNT(stand_ins); i++) {
        tf_model_read(tf_shipped_models[find_file(stand_in_names[i])].text, &both);
        stand_ins[i] = &models[find_file(stand_in_names[i])];
    }
    for (int i = 0; i < MAX_MODELS && tf_shipped_models[i].name; i++) {
        models[i] = both;
        tf_model_read(tf_shipped_models[i].text, &models[i]);
    }
}

const tf_model *tf_find_model(const char *family)
{
    const int index = find_file(family);
    tf_run_once(&reading, read_models);
    return index < 0 ? NULL : &models[index];
}

const tf_model *tf_model_of(const tf_facts *facts)
{
    tf_run_once(&reading, read_models);
    return facts->model ? facts->model : stand_ins[facts->is_cpu];
}
