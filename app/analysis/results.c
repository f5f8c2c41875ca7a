#include "app/analysis/results.h"

#include <stdlib.h>

bool snapshot_take(readout_snapshot *snapshot, const readouts *meters, cqt_error *error) {
    *snapshot = (readout_snapshot){.present = true, .values = meters->values};
    for (size_t i = 0; i < SCENE_LAYERS; i++) {
        const analysis_layer *layer = &meters->layers[i];
        if (layer->trace.count == 0) {
            continue;
        }
        snapshot->traces[i] = malloc(layer->trace.count * sizeof(scene_pitch));
        if (!snapshot->traces[i]) {
            snapshot_clear(snapshot);
            return cqt_out_of_memory(error);
        }
        snapshot->trace_counts[i] =
            trace_export(&layer->trace, layer_rate(layer), snapshot->traces[i]);
    }
    return true;
}

void snapshot_clear(readout_snapshot *snapshot) {
    for (size_t i = 0; i < SCENE_LAYERS; i++) {
        free(snapshot->traces[i]);
    }
    *snapshot = (readout_snapshot){0};
}

void results_clear(work_results *results) {
    for (size_t i = 0; i < results->delivery_count; i++) {
        cqt_patch_destroy(results->deliveries[i].patch);
    }
    snapshot_clear(&results->readouts);
    results->delivery_count = 0;
    results->paint_seconds = results->readout_seconds = 0;
}
