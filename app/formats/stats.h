/** What --stats writes, for the viewer and the batch commands alike. */
#pragma once

#include "app/platform/output.h"

enum { STATS_MAX_STAGES = 8 };

typedef struct {
    const char *name; /**< A string literal. */
    double seconds;
} stage_time;

/** Start from all zeros. */
typedef struct {
    cqt_backend backend;
    char device[256];
    bool shared; /**< Whether OpenCL wrote the textures directly. */
    unsigned sample_rate;
    int64_t samples, samples_dropped, frames_drawn;
    double seconds_drawn, latency_ms_p99;
    stage_time stages[STATS_MAX_STAGES];
} run_stats;

/** Notes the back end and the name of the device. */
void stats_set_device(run_stats *stats, const cqt_device *device);

/** Adds to the time of the stage with this name. */
void stats_add_time(run_stats *stats, const char *stage, double seconds);

/** Adds the counts and times of `part` to `total`, which takes on its device and rate. */
void stats_merge(run_stats *total, const run_stats *part);

/** Writes the JSON and commits it. */
bool stats_save(const run_stats *stats, output *out, cqt_error *error);
