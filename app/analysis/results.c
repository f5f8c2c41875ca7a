#include "app/analysis/results.h"

#include <stdlib.h>

bool readout_copy_take(readout_copy *copy, const readouts *meters, cqt_error *error) {
    *copy = (readout_copy){.present = true, .values = meters->values};
    for (size_t i = 0; i < SCENE_LAYERS; i++) {
        const analysis_layer *layer = &meters->layers[i];
        if (layer->trace.count == 0) {
            continue;
        }
        copy->traces[i] = malloc(layer->trace.count * sizeof(scene_pitch));
        if (!copy->traces[i]) {
            readout_copy_clear(copy);
            return cqt_out_of_memory(error);
        }
        copy->trace_counts[i] = trace_export(&layer->trace, layer_rate(layer), copy->traces[i]);
    }
    return true;
}

void readout_copy_clear(readout_copy *copy) {
    for (size_t i = 0; i < SCENE_LAYERS; i++) {
        free(copy->traces[i]);
    }
    *copy = (readout_copy){0};
}

void results_clear(work_results *results) {
    for (size_t i = 0; i < results->delivery_count; i++) {
        cqt_patch_destroy(results->deliveries[i].patch);
    }
    readout_copy_clear(&results->readouts);
    results->delivery_count = 0;
    results->paint_seconds = results->readout_seconds = 0;
}
