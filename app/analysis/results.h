/** What the worker thread has made since the drawing thread last collected. */
#pragma once

#include "app/analysis/backlog.h"
#include "app/analysis/readouts.h"

/** A copy of the readouts that another thread can own. All zeros is empty. */
typedef struct {
    bool present;
    readings values;
    scene_pitch *traces[SCENE_LAYERS];
    size_t trace_counts[SCENE_LAYERS];
} readout_copy;

bool readout_copy_take(readout_copy *copy, const readouts *meters, cqt_error *error);
void readout_copy_clear(readout_copy *copy);

/** It owns its patches and its copy. All zeros is empty. */
typedef struct {
    tile_delivery deliveries[BACKLOG_CAPACITY];
    size_t delivery_count;
    readout_copy readouts;
    double paint_seconds, readout_seconds;
} work_results;

void results_clear(work_results *results);
