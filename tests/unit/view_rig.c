#include "tests/unit/view_rig.h"

#include "app/viewer/chrome.h"

#include <math.h>

view_state rig_open(source_kind kind, double seconds) {
    user_settings opts = settings_default(COMMAND_VIEW);
    opts.layout = kind == SOURCE_LIVE ? LAYOUT_DOWN : LAYOUT_ACROSS;
    opts.auto_level = false;
    view_state state = view_create(&opts);
    const view_facts facts = {.kind = kind,
                              .format = {44100, 2},
                              .time = {0, seconds},
                              .low_hz = 27.5,
                              .high_hz = 14080,
                              .floor_db = -77.5,
                              .ceiling_db = -12.5};
    view_begin(&state, &facts, (scene_interval){0, INFINITY});
    rig_draw(&state);
    return state;
}

void rig_draw(view_state *state) {
    const user_settings *settings = &state->settings;
    render_scene scene = {.width = settings->size.width,
                          .height = settings->size.height,
                          .scale = 1,
                          .layout = settings->layout,
                          .bare = settings->bare,
                          .naming = settings->naming,
                          .floor_db = (float)settings->floor_db,
                          .ceiling_db = (float)settings->ceiling_db};
    view_chrome chrome;
    chrome_add(&scene, &chrome, state, &(chrome_status){.loaded = 1, .painted = 1});
    state->layout = layout_scene(&scene);
}

void rig_wait(view_state *state, double seconds) {
    view_facts facts = state->facts;
    facts.clock_seconds += seconds;
    facts.time.end_seconds += facts.kind == SOURCE_LIVE ? seconds : 0;
    if (facts.playing) {
        facts.playhead_seconds += seconds * state->speed;
        const double stop_seconds = fmin(state->stop_seconds, facts.time.end_seconds);
        if (view_has_selection(state) && facts.playhead_seconds >= state->selection.end_seconds) {
            facts.playhead_seconds = state->selection.start_seconds;
        } else if (facts.playhead_seconds >= stop_seconds) {
            facts.playhead_seconds = stop_seconds;
            facts.playing = false;
        }
    }
    view_observe(state, &facts);
    rig_draw(state);
}

view_effects rig_send(view_state *state, input_event event) {
    const view_effects effects = view_apply(state, &event);
    rig_draw(state);
    return effects;
}

view_effects rig_key(view_state *state, const char *key) {
    return rig_send(state, (input_event){INPUT_KEY, .text = key});
}
