/** Paints wants for the worker thread, in jobs short enough not to hold up a live edge. */
#pragma once

#include "app/analysis/backlog.h"
#include "app/analysis/layer.h"

/** All zeros but `cpu` is ready. */
typedef struct {
    cqt_device *cpu;
    cqt_device *device;       /**< NULL paints on `cpu`. */
    double job_audio_seconds; /**< How much audio a short job has come to cover. */
    double
        quickest_seconds; /**< The quickest job so far, which is taken for the cost of any job. */
} tile_maker;

typedef struct {
    tile_want want;
    bool whole;   /**< Paints all of the want, however long that takes. */
    bool to_host; /**< Fetches the patch, so that the drawing thread need not wait for that. */
} paint_job;

/** Paints the start of the job's want, or all of it. The caller destroys the patch. */
bool tile_maker_paint(tile_maker *maker, analysis_layer *layer, const paint_job *job,
                      tile_delivery *delivery, cqt_error *error);
