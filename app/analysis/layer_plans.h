/** The options and takes in force, and what follows from them alone. */
#pragma once

#include "app/analysis/layer.h"
#include "app/cli/options.h"

typedef struct {
    take *audio; /**< NULL leaves the layer out. */
    cqt_params params;
    double low_hz, high_hz;
    int64_t reach_samples;
} layer_settings;

/** All zeros shows nothing. */
typedef struct {
    options opts;
    layer_settings layers[SCENE_LAYERS];
    unsigned revision;
} analysis_settings;

/** Whether `next` has other takes or another channel. Its `opts` and `audio` must be set. */
bool settings_change_input(const analysis_settings *old, const analysis_settings *next);

/** Whether `next` needs other plans for the same input. */
bool settings_change_transform(const analysis_settings *old, const analysis_settings *next);

/** Makes a subject for each layer, and fills in the rest of the layers' settings from them. */
bool settings_plan(analysis_settings *settings, layer_subject subjects[SCENE_LAYERS],
                   cqt_error *error);

render_scene settings_scene(const analysis_settings *settings);
