/** One take as the worker thread analyses it. Only that thread uses a layer. */
#pragma once

#include "app/analysis/trace.h"

#include <pthread.h>

/** Stands between layers and their takes. Once it is closed no take is touched, and any analysis
 *  ends at its next read. */
typedef struct {
    pthread_rwlock_t lock;
    bool closed;
} take_gate;

/** Any thread. Waits only for reads that have begun. */
void gate_set(take_gate *gate, bool closed);

/** What a layer shows. All zeros is nothing. */
typedef struct {
    take_channel input;
    cqt_plan *plan;
} layer_subject;

/** A tracker is quick near where it last worked, and these two may look at different times. */
typedef enum { TRACKER_TUNER, TRACKER_TRACE, TRACKER_USES } tracker_use;

/** All zeros but `gate` is an empty layer. Engines and trackers are made on first use. */
typedef struct {
    layer_subject subject;
    take_gate *gate;
    /** How much of the take the scene has. */
    int64_t samples;
    bool growing;
    double head_seconds; /**< As in scene_layer. */
    uint64_t rewrites;   /**< How often samples that it had were overwritten. */

    cqt_engine *paint_engine; /**< On the chosen device. */
    bool paints_on_cpu;
    cqt_engine *probe_engine; /**< On the CPU, for numbers that the host needs. */
    cqt_tracker *trackers[TRACKER_USES];
    pitch_trace trace;
} analysis_layer;

/** Takes over the subject's plan. The pitch is kept unless this is a `new_input`. */
void layer_assign(analysis_layer *layer, layer_subject subject, bool new_input);

double layer_rate(const analysis_layer *layer);

/** Valid while the layer keeps its subject. */
cqt_source layer_source(analysis_layer *layer);

/** The same, but ending at its head if it has one. */
cqt_source layer_source_to_head(analysis_layer *layer);

cqt_tracker *layer_tracker(analysis_layer *layer, tracker_use use, cqt_error *error);
cqt_engine *layer_probe_engine(analysis_layer *layer, cqt_device *cpu, cqt_error *error);

/** Forgets what the layer has learnt from samples that have since been overwritten. */
void layer_expire(analysis_layer *layer, sample_range rewritten);

/** Writes the `grid->rows` levels of column 0, in dB. */
bool layer_probe(analysis_layer *layer, cqt_device *cpu, const cqt_grid *grid, float *levels_db,
                 cqt_error *error);

/** A column with a row for each bin, over `span_seconds` from `start_seconds`. */
cqt_grid layer_bin_grid(const analysis_layer *layer, double start_seconds, double span_seconds);
