#include "tests/unit/view_rig.h"

#include "app/viewer/chrome.h"

#include <math.h>
#include <stdlib.h>

view_state rig_open(source_kind kind, double seconds) {
    user_settings opts = settings_default(COMMAND_VIEW);
    opts.layout = kind == SOURCE_LIVE ? LAYOUT_DOWN : LAYOUT_ACROSS;
    opts.auto_level = false;
    static project *work; /* The last one is still reachable at exit, so it is no leak. */
    project_destroy(work);
    work = project_create(NULL);
    view_state state = {work, opts, .chosen_track = 0};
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
    chrome_add(&scene, &chrome, state, &(chrome_status){.loaded = 1, .painted = 1, .exported = 1});
    state->layout = layout_scene(&scene);
}

void rig_wait(view_state *state, double seconds) {
    view_facts facts = state->facts;
    facts.clock_seconds += seconds;
    facts.time.end_seconds += facts.kind == SOURCE_LIVE ? seconds : 0;
    if (facts.playing) {
        facts.playhead_seconds += seconds * state->settings.speed;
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

static short_string last_command;

static view_effects apply_queue(view_state *state) {
    view_effects effects = 0;
    last_command.text[0] = '\0';
    for (queued_command *call; (call = command_queue_take(&state->queue)); free(call)) {
        last_command = string_of("%s", call->name);
        effects |= command_apply(state, NULL, call->name, call->args);
    }
    rig_draw(state);
    return effects;
}

view_effects rig_send(view_state *state, input_event event) {
    view_track_pointer(state, &event);
    view_use_next_drag(state, &event);
    const view_effects effects = view_apply(state, &event);
    return effects | apply_queue(state);
}

view_effects rig_run(view_state *state, const char *name, command_args args) {
    view_queue(state, name, args);
    return apply_queue(state);
}

const char *rig_last_command(void) {
    return last_command.text;
}

view_effects rig_key(view_state *state, const char *key) {
    return rig_send(state, (input_event){INPUT_KEY, .text = key});
}
