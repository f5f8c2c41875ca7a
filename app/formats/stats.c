#include "app/formats/stats.h"

#include <jansson.h>
#include <stdio.h>
#include <string.h>

void stats_set_device(run_stats *stats, const cqt_device *device) {
    stats->backend = cqt_device_backend(device);
    snprintf(stats->device, sizeof stats->device, "%s", cqt_device_name(device));
}

void stats_add_time(run_stats *stats, const char *stage, double seconds) {
    for (stage_time *time = stats->stages; time < stats->stages + STATS_MAX_STAGES; time++) {
        if (!time->name || strcmp(time->name, stage) == 0) {
            *time = (stage_time){stage, time->seconds + seconds};
            return;
        }
    }
}

void stats_merge(run_stats *total, const run_stats *part) {
    total->backend = part->backend;
    memcpy(total->device, part->device, sizeof total->device);
    total->shared = part->shared;
    total->sample_rate = part->sample_rate;
    total->samples += part->samples;
    total->samples_dropped += part->samples_dropped;
    total->frames_drawn += part->frames_drawn;
    total->seconds_drawn += part->seconds_drawn;
    for (size_t i = 0; i < STATS_MAX_STAGES && part->stages[i].name; i++) {
        stats_add_time(total, part->stages[i].name, part->stages[i].seconds);
    }
}

static int write_json(const char *text, size_t size, void *out) {
    return output_write(out, text, size, NULL) ? 0 : -1;
}

bool stats_save(const run_stats *stats, output *out, cqt_error *error) {
    json_t *stages = json_object();
    for (size_t i = 0; i < STATS_MAX_STAGES && stats->stages[i].name; i++) {
        json_object_set_new(stages, stats->stages[i].name, json_real(stats->stages[i].seconds));
    }
    /* Jansson makes no value of a name that is not UTF-8, or of a NaN: "o?" writes null. */
    json_t *root = json_pack(
        "{ss so? ss sI sI sI sI so? so? so}", "backend", cqt_backend_name(stats->backend), "device",
        json_string(stats->device), "interop", stats->shared ? "share" : "copy", "sample_rate",
        (json_int_t)stats->sample_rate, "samples", (json_int_t)stats->samples, "samples_dropped",
        (json_int_t)stats->samples_dropped, "frames_drawn", (json_int_t)stats->frames_drawn,
        "seconds_drawn", json_real(stats->seconds_drawn), "latency_ms_p99",
        json_real(stats->latency_ms_p99), "stage_seconds", stages);
    if (!root) {
        return cqt_out_of_memory(error);
    }
    json_dump_callback(root, write_json, out, JSON_INDENT(2) | JSON_REAL_PRECISION(6));
    json_decref(root);
    return output_write(out, "\n", 1, error) && output_commit(out, error);
}
