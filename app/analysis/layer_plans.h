/** The settings and takes in force, and what follows from them alone. */
#pragma once

#include "app/analysis/layer.h"
#include "app/project/settings.h"

typedef struct {
    take *audio; /**< NULL leaves the layer out. */
    cqt_params params;
    double low_hz, high_hz;
    int64_t reach_samples;
} layer_settings;

/** All zeros shows nothing. */
typedef struct {
    user_settings chosen;
    layer_settings layers[SCENE_LAYERS];
    unsigned revision;
} layer_plans;

/** Whether `next` has other takes or another channel. Its `chosen` and `audio` must be set. */
bool layer_plans_change_input(const layer_plans *old, const layer_plans *next);

/** Whether `next` needs other plans for the same input. */
bool layer_plans_change_transform(const layer_plans *old, const layer_plans *next);

/** Makes a subject for each layer, and fills in the rest of the layers' settings from them. */
bool layer_plans_make(layer_plans *plans, layer_subject subjects[SCENE_LAYERS], cqt_error *error);

render_scene layer_plans_scene(const layer_plans *plans);
