#include "scenes.h"

#include "support.h"

#include <math.h>

static const scene_pitch TRACE[] = {{1, 220}, {2, 225}, {3, 0}, {4, 440}, {5, 880}, {6, 870}};
static const scene_interval GAPS[] = {{7, 8}};

render_scene plain_scene(int width, int height) {
    return (render_scene){.width = width,
                          .height = height,
                          .scale = 1,
                          .colormap = COLORMAP_GRAY,
                          .bare = true,
                          .view = {0, 10, 55, 1760},
                          .floor_db = -80,
                          .layers = {{.sample_rate = SCENE_RATE, .samples = 10 * SCENE_RATE}}};
}

render_scene full_scene(int width, int height, double scale, layout_kind layout) {
    render_scene scene = plain_scene(width, height);
    scene.scale = scale;
    scene.layout = layout;
    scene.colormap = COLORMAP_MAGMA;
    scene.bare = false;
    scene.title = "Title";
    scene.subtitle = "Subtitle";
    scene.layers[0].trace = TRACE;
    scene.layers[0].trace_count = sizeof TRACE / sizeof *TRACE;
    scene.layers[0].gaps = GAPS;
    scene.layers[0].gap_count = 1;
    scene.spectrum = (scene_spectrum){true, true, 5, 0.02};
    scene.overview = (scene_overview){true, {0, 10}, 55, 1760};
    scene.tuner = (scene_tuner){.shown = true, .hz = 442};
    scene.chroma = (scene_chroma){true, {1, [4] = 0.8F, [7] = 0.6F}};
    scene.key_lights[69] = 1;
    scene.has_playhead = true;
    scene.playhead_seconds = 5;
    scene.selection = (scene_selection){2, 3, 0, 0};
    scene.pointer =
        (scene_pointer){true, false, width / 3.0, height / 2.0, true, true, .level_db = -20};
    scene.widgets_top = (int)(44 * scale);
    scene.status_left = "Microphone";
    scene.status_right = "CPU · copied · 60 fps";
    scene.meter = (scene_meter){true, true, -20, -2};
    scene.progress = 0.5F;
    scene.toast.text = "Saved a picture";
    return scene;
}

static bool coin(uint64_t *seed) {
    return random_unit(seed) < 0.7;
}

render_scene random_scene(uint64_t *seed, int largest_side) {
    int width = (int)pow(largest_side, sqrt(random_unit(seed)));
    int height = (int)pow(largest_side, sqrt(random_unit(seed)));
    double scale = coin(seed) ? random_between(seed, 0.5, 4) : 1;
    render_scene scene = full_scene(width, height, scale, coin(seed) ? LAYOUT_DOWN : LAYOUT_ACROSS);
    scene.colormap = (colormap_kind)(random_unit(seed) * COLORMAP_COUNT);
    scene.theme = (theme_kind)(random_unit(seed) * THEME_COUNT);
    scene.naming.names = coin(seed) ? CQT_NAMES_LETTER : CQT_NAMES_SOLFEGE;
    scene.spectrum.shown = coin(seed);
    scene.overview.shown = coin(seed);
    scene.tuner.shown = coin(seed);
    scene.chroma.shown = coin(seed);
    scene.widgets_right = coin(seed) ? 0 : (int)(324 * scale);
    if (!coin(seed)) {
        scene.status_left = scene.status_right = NULL;
    }
    if (!coin(seed)) {
        scene.title = scene.subtitle = NULL;
    }
    if (!coin(seed)) {
        scene.layers[1] = scene.layers[0];
    }
    if (!coin(seed)) {
        scene.banner = (scene_banner){"No microphone", "Plug one in, or drop a file", true};
    }
    return scene;
}
