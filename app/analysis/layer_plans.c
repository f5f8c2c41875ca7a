#include "app/analysis/layer_plans.h"

#include "app/platform/clock.h"
#include "app/platform/report.h"

#include <math.h>

/** The range of a scene that has no take yet. */
static const double EMPTY_LOW_HZ = 27.5, EMPTY_HIGH_HZ = 20000;

bool layer_plans_change_input(const layer_plans *old, const layer_plans *next) {
    for (size_t i = 0; i < SCENE_LAYERS; i++) {
        if (old->layers[i].audio != next->layers[i].audio) {
            return true;
        }
    }
    return old->chosen.channel.kind != next->chosen.channel.kind ||
           old->chosen.channel.number != next->chosen.channel.number;
}

bool layer_plans_change_transform(const layer_plans *old, const layer_plans *next) {
    const cqt_params a = settings_params(&old->chosen, 0), b = settings_params(&next->chosen, 0);
    return a.fmin_hz != b.fmin_hz || a.fmax_hz != b.fmax_hz || a.bins != b.bins ||
           a.bins_per_octave != b.bins_per_octave || a.gamma_hz != b.gamma_hz ||
           a.filter_scale != b.filter_scale ||
           old->chosen.naming.a4_hz != next->chosen.naming.a4_hz;
}

static cqt_plan *plan_layer(layer_settings *layer, const user_settings *chosen, cqt_error *error) {
    const double began_seconds = clock_seconds();
    cqt_plan *plan = settings_plan(chosen, take_format(layer->audio).sample_rate, error);
    if (plan) {
        layer->params = *cqt_plan_params(plan);
        layer->low_hz = cqt_plan_bin_hz(plan, -0.5);
        layer->high_hz = cqt_plan_bin_hz(plan, (double)layer->params.bins - 0.5);
        layer->reach_samples = (int64_t)cqt_plan_reach_samples(plan);
        report_verbose("planned %zu bins from %g to %g Hz for %g Hz audio in %.1f ms",
                       layer->params.bins, layer->params.fmin_hz, layer->params.fmax_hz,
                       layer->params.sample_rate, 1000 * (clock_seconds() - began_seconds));
    }
    return plan;
}

bool layer_plans_make(layer_plans *plans, layer_subject subjects[SCENE_LAYERS], cqt_error *error) {
    const channel_choice channel = plans->chosen.channel;
    take *main = plans->layers[0].audio;
    if (main && !channel_check(channel, take_format(main).channels, error)) {
        return false;
    }
    for (size_t i = 0; i < SCENE_LAYERS; i++) {
        layer_settings *layer = &plans->layers[i];
        subjects[i] = (layer_subject){0};
        *layer = (layer_settings){.audio = layer->audio};
        if (!layer->audio) {
            continue;
        }
        /* A microphone or a second file that lacks the main take's channel shows its mix. */
        const bool has_channel = channel_needs(channel) <= take_format(layer->audio).channels;
        subjects[i].input =
            (take_channel){layer->audio, has_channel ? channel : (channel_choice){0}};
        subjects[i].plan = plan_layer(layer, &plans->chosen, error);
        if (!subjects[i].plan) {
            while (i-- > 0) {
                cqt_plan_destroy(subjects[i].plan);
            }
            return false;
        }
    }
    plans->revision++;
    return true;
}

render_scene layer_plans_scene(const layer_plans *plans) {
    const user_settings *chosen = &plans->chosen;
    render_scene scene = {
        .layout = chosen->layout,
        .theme = chosen->theme,
        .colormap = chosen->colormap,
        .bare = chosen->bare,
        .view = {.low_hz = EMPTY_LOW_HZ, .high_hz = EMPTY_HIGH_HZ},
        .floor_db = (float)chosen->floor_db,
        .ceiling_db = (float)chosen->ceiling_db,
        .sharpen = chosen->sharpen,
        .naming = chosen->naming,
        .key = chosen->key,
        .spectrum.peak_hold = chosen->peak_hold,
        .tuner.shown = chosen->tuner,
        .chroma.shown = chosen->chroma,
    };
    for (size_t i = 0; i < SCENE_LAYERS; i++) {
        const layer_settings *layer = &plans->layers[i];
        if (layer->audio) {
            const take_extent extent = take_measure(layer->audio);
            scene.layers[i] = (scene_layer){
                .sample_rate = layer->params.sample_rate,
                .samples = extent.kept.end,
                .growing = extent.growing,
                .revision = plans->revision,
            };
            scene.view.low_hz = layer->low_hz;
            scene.view.high_hz = fmax(layer->high_hz, i > 0 ? scene.view.high_hz : 0);
        }
    }
    return scene;
}
