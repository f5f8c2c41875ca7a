#include "app/commands/commands.h"
#include "app/platform/report.h"
#include "app/sound/device/catalog.h"

#include <inttypes.h>
#include <jansson.h>
#include <stdlib.h>
#include <string.h>
#include <tonefall/devices.h>

/* Probing real cards can take a second or two; a frozen sound server takes a minute. */
static const double LIST_WAIT_SECONDS = 4;

static const char *type_word(cqt_device_type type) {
    return type == CQT_DEVICE_GPU ? "GPU" : type == CQT_DEVICE_CPU ? "CPU" : "other";
}

/* ---- Text -------------------------------------------------------------------------------- */

static void print_text(const char *before, const char *text, const char *after) {
    fputs(before, stdout);
    report_write_escaped(stdout, text);
    fputs(after, stdout);
}

static void print_audio(const char *heading, const sound_device_list *list,
                        sound_direction direction) {
    puts(heading);
    bool any = false;
    for (size_t i = 0; i < list->count; i++) {
        const sound_device *device = &list->devices[i];
        if (device->channels[direction] == 0) {
            continue;
        }
        const sound_device *actual = catalog_resolve(list, device, direction);
        const unsigned channels = actual->channels[direction];
        printf("%4zu", i);
        print_text("  ", device->name, device->is_default[direction] ? " (the default)\n" : "\n");
        printf("      %s, %u Hz, %u channel%s", device->host_api, actual->sample_rate, channels,
               channels == 1 ? "" : "s");
        print_text(actual->id[0] ? ", " : "", actual->id, "\n");
        any = true;
    }
    puts(any ? "" : "      none\n");
}

static void print_extensions(const char *extensions) {
    enum { INDENT = 6, LINE_COLUMNS = 79 };
    int column = printf("%*sextensions:", INDENT, "");
    for (const char *word = extensions; *(word += strspn(word, " "));) {
        const int length = (int)strcspn(word, " ");
        if (column + 1 + length > LINE_COLUMNS) {
            column = printf("\n%*s", INDENT + 1, "") - 1;
        }
        column += printf(" %.*s", length, word);
        word += length;
    }
    putchar('\n');
}

static void print_opencl_device(const cqt_inventory *inventory, size_t index) {
    const cqt_device_info *device = &inventory->devices[index];
    printf("%4zu", index);
    print_text("  ", device->name, "\n");
    cqt_error reason;
    if (!cqt_inventory_usable(inventory, index, &reason)) {
        print_text("      not usable: ", reason.message, "\n");
    }
    printf("      %s, %u compute units at %u MHz, work-group size up to %zu\n",
           type_word(device->type), device->compute_units, device->clock_mhz,
           device->max_work_group_size);
    printf("      %" PRIu64 " MiB of memory, %" PRIu64 " KiB of local memory\n",
           device->memory_bytes >> 20, device->local_memory_bytes >> 10);
    print_text("      ", device->version, ", ");
    print_text("driver ", device->driver, "\n");
    print_extensions(device->extensions);
}

static void print_opencl(const cqt_inventory *inventory) {
    if (inventory->platform_count == 0) {
        puts("OpenCL platforms (--device)\n      none; the CPU back end needs none");
    }
    for (size_t p = 0; p < inventory->platform_count; p++) {
        const cqt_platform_info *platform = &inventory->platforms[p];
        print_text(p ? "\nOpenCL platform " : "OpenCL platform ", platform->name, " (--device)\n");
        print_text("      ", platform->vendor, ", ");
        print_text("", platform->profile, "\n");
        print_text("      ", platform->version, "\n");
        const char *advice = cqt_inventory_advice(inventory, p);
        if (advice) {
            print_text("      ", advice, "\n");
        }
        for (size_t i = 0; i < inventory->device_count; i++) {
            if (inventory->devices[i].platform == p) {
                print_opencl_device(inventory, i);
            }
        }
    }
}

/* ---- JSON -------------------------------------------------------------------------------- */

/** Drivers make no promise that their names are UTF-8. */
static json_t *text_json(const char *text) {
    json_t *value = json_string(text);
    char *copy = value ? NULL : strdup(text);
    if (copy) {
        for (char *byte = copy; *byte; byte++) {
            *byte = (char)((unsigned char)*byte < 0x80 ? *byte : '?');
        }
        value = json_string(copy);
    }
    free(copy);
    return value;
}

static json_t *audio_json(const sound_device_list *list, sound_direction direction) {
    json_t *array = json_array();
    for (size_t i = 0; i < list->count; i++) {
        const sound_device *device = &list->devices[i];
        if (device->channels[direction] > 0) {
            const sound_device *actual = catalog_resolve(list, device, direction);
            json_array_append_new(
                array, json_pack("{si so so* ss si si sb sb}", "index", (int)i, "name",
                                 text_json(device->name), "id",
                                 device->id[0] ? text_json(device->id) : NULL, "host_api",
                                 device->host_api, "sample_rate", (int)actual->sample_rate,
                                 "channels", (int)actual->channels[direction], "default",
                                 device->is_default[direction], "monitor", device->is_monitor));
        }
    }
    return array;
}

static json_t *opencl_device_json(const cqt_inventory *inventory, size_t index) {
    const cqt_device_info *device = &inventory->devices[index];
    cqt_error reason;
    const bool usable = cqt_inventory_usable(inventory, index, &reason);
    json_t *extensions = json_array();
    for (const char *word = device->extensions; *(word += strspn(word, " "));) {
        const size_t length = strcspn(word, " ");
        json_array_append_new(extensions, json_stringn(word, length));
        word += length;
    }
    return json_pack("{si so so so so ss sI sI sI si si sI so so*}", "index", (int)index, "name",
                     text_json(device->name), "vendor", text_json(device->vendor), "version",
                     text_json(device->version), "driver", text_json(device->driver), "type",
                     type_word(device->type), "memory_bytes", (json_int_t)device->memory_bytes,
                     "local_memory_bytes", (json_int_t)device->local_memory_bytes,
                     "max_allocation_bytes", (json_int_t)device->max_allocation_bytes, "clock_mhz",
                     (int)device->clock_mhz, "compute_units", (int)device->compute_units,
                     "max_work_group_size", (json_int_t)device->max_work_group_size, "extensions",
                     extensions, "unusable", usable ? NULL : text_json(reason.message));
}

static json_t *platforms_json(const cqt_inventory *inventory) {
    json_t *array = json_array();
    for (size_t p = 0; p < inventory->platform_count; p++) {
        json_t *devices = json_array();
        for (size_t i = 0; i < inventory->device_count; i++) {
            if (inventory->devices[i].platform == p) {
                json_array_append_new(devices, opencl_device_json(inventory, i));
            }
        }
        const cqt_platform_info *platform = &inventory->platforms[p];
        json_array_append_new(
            array, json_pack("{so so so so so}", "name", text_json(platform->name), "vendor",
                             text_json(platform->vendor), "version", text_json(platform->version),
                             "profile", text_json(platform->profile), "devices", devices));
    }
    return array;
}

static bool print_json(const sound_device_list *list, const cqt_inventory *inventory,
                       cqt_error *error) {
    json_t *root =
        json_pack("{s{so so} s{so}}", "audio", "inputs", audio_json(list, SOUND_INPUT), "outputs",
                  audio_json(list, SOUND_OUTPUT), "opencl", "platforms", platforms_json(inventory));
    if (!root) {
        return cqt_out_of_memory(error);
    }
    json_dumpf(root, stdout, JSON_INDENT(2));
    putchar('\n');
    json_decref(root);
    return true;
}

/* ---- The command ------------------------------------------------------------------------- */

/** What can be listed is, even if the sound system does not answer. */
static bool list_devices(sound_system *sound, const cqt_inventory *inventory, bool json,
                         cqt_error *error) {
    sound_device_list list;
    const bool answered = sound_system_devices(sound, LIST_WAIT_SECONDS, &list, error);
    if (json && !print_json(&list, inventory, error)) {
        return false;
    }
    if (!json) {
        print_audio("Audio inputs (--input)", &list, SOUND_INPUT);
        print_audio("Audio outputs (--output-device)", &list, SOUND_OUTPUT);
        print_opencl(inventory);
    }
    return answered;
}

int command_devices(const options *opts) {
    cqt_error error;
    /* In this order, since OpenCL drivers set environment variables as they load. */
    cqt_inventory *inventory = cqt_inventory_create(&error);
    sound_system *sound = inventory ? sound_system_create(&error) : NULL;
    const bool listed = sound && list_devices(sound, inventory, opts->json, &error);
    if (!listed) {
        report_error(&error);
    }
    sound_system_destroy(sound);
    cqt_inventory_destroy(inventory);
    return listed ? STATUS_DONE : STATUS_FAILED;
}
