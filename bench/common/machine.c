/* What the benchmark runs on. */
#include "machine.h"

#include "report.h"
#include "waiting.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

enum { PROBE_SECONDS = 60 };

/* File systems take names of at most 255 bytes, and some of far fewer. */
enum { MAX_FOLDER_LENGTH = 64 };

static void describe_host(machine *found)
{
    char model[256] = "host";
    machine_processor(model);
    found->cores = (int)machine_usable_cores();
    found->host_memory_bytes = machine_memory_bytes();
    snprintf(found->host_name, sizeof found->host_name, "%s (%d threads)", model, found->cores);
}

static bool find_device(const char *selector, machine *found)
{
    const tunefft_context_options options = {.struct_size = sizeof options,
                                             .device_selector = selector};
    tunefft_context *context = NULL;
    found->device.struct_size = sizeof found->device;
    bool ok = succeeded(tunefft_context_create(&options, &context)) &&
              succeeded(tunefft_context_get_device_info(context, &found->device));
    for (found->device_index = 0; ok; found->device_index++) {
        tunefft_device_info listed = {.struct_size = sizeof listed};
        ok = succeeded(tunefft_device_get_info(found->device_index, &listed));
        if (ok && listed.device == found->device.device) {
            break;
        }
    }
    tunefft_context_destroy(context);
    return ok;
}

/* Without a device, the answer is all zeros. */
static void probe(system_handle channel)
{
    machine found = {0};
    if (!find_device(channel_receive_text(channel), &found)) {
        found = (machine){0};
    }
    channel_send(channel, &found, sizeof found);
}

const child_role probe_role = {"bench-probe", probe};

bool machine_probe(const char *selector, machine *found)
{
    child process;
    if (!child_start(&process, &probe_role, NULL)) {
        return false;
    }
    const bool answered = channel_send_text(process.channel, selector) &&
                          wait_for_answer(&process, PROBE_SECONDS, found, sizeof *found);
    child_stop(&process);
    if (!answered) {
        return !interrupted() && FAIL("an OpenCL driver crashed or hung while listing its devices");
    }
    describe_host(found);
    found->is_cpu = (found->device.type & CL_DEVICE_TYPE_CPU) != 0;
    found->is_nvidia = strstr(found->device.vendor, "NVIDIA") != NULL;
    return found->device.struct_size != 0;
}

/* PoCL puts its driver and the instruction set first: "pthread-haswell-AMD EPYC". */
static const char *skip_pocl_prefix(const char *name)
{
    const char *model = name;
    for (const char *next = name; *next && *next != ' '; next++) {
        if (*next == '-') {
            model = next + 1;
        }
    }
    return model;
}

/* A word that says how much memory or how many cores, or just "CPU", comes after the model. */
static bool ends_model(const char *word, const char *rest)
{
    const char *unit = word + strspn(word, "0123456789");
    if (unit != word) {
        return strcmp(unit, "gb") == 0 || (*unit == '\0' && strncmp(rest, "-Core", 5) == 0);
    }
    return strcmp(word, "processor") == 0;
}

static bool is_filler(const char *word)
{
    return !*word || !strcmp(word, "r") || !strcmp(word, "tm") || !strcmp(word, "cpu");
}

void machine_folder_name(const tunefft_device_info *device, char name[NAME_BYTES])
{
    const bool is_pocl = strstr(device->platform, "Portable Computing Language") != NULL;
    const char *next = is_pocl ? skip_pocl_prefix(device->name) : device->name;
    size_t used = (size_t)snprintf(name, NAME_BYTES, "%s", is_pocl ? "pocl" : "");
    while (*next && *next != '@') {
        char word[sizeof device->name] = "";
        for (size_t length = 0; isalnum((unsigned char)*next); next++) {
            word[length++] = (char)tolower((unsigned char)*next);
        }
        if (ends_model(word, next)) {
            break;
        }
        if (!is_filler(word)) {
            used += (size_t)snprintf(name + used, NAME_BYTES - used, "%s%s", used ? "-" : "", word);
        }
        next += *next != '\0';
    }
    if (used == 0) {
        snprintf(name, NAME_BYTES, "device");
    }
    name[MAX_FOLDER_LENGTH] = '\0';
}
