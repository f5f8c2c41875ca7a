/* The commands that add, change and remove boxes. */
#include "app/viewer/listening/listening.h"
#include "app/viewer/playback.h"

#include <math.h>
#include <string.h>

enum { BASS_TOP_NOTE = 48 };

const char *const LISTENING_ROLES[HEARING_LISTS] = {
    [HEARING_KEEP] = "kept boxes",  [HEARING_REMOVE] = "removed boxes",
    [HEARING_SOLO] = "solo notes",  [HEARING_MUTE] = "muted notes",
    [HEARING_NOTES] = "notes beside them",
};

event_list *listening_events(const view_state *state, hearing_list list) {
    return project_events(state->work, LISTENING_ROLES[list]);
}

static hearing_list list_named(const command_args *args) {
    return strcmp(args->text, "keep") == 0 ? HEARING_KEEP : HEARING_REMOVE;
}

static bool replace(view_state *state, hearing_list list, const timed_event *removed,
                    const timed_event *added) {
    cqt_error error;
    const bool replaced =
        project_replace_event(state->work, LISTENING_ROLES[list], removed, added, &error);
    if (!replaced) {
        view_complain(state, &error);
    }
    return replaced;
}

bool selection_is_box(const view_state *state) {
    return view_has_selection(state) && state->selection.high_hz > state->selection.low_hz;
}

timed_event selection_box(const view_state *state) {
    const scene_selection *box = &state->selection;
    return (timed_event){box->start_seconds, box->end_seconds, box->low_hz, box->high_hz,
                         .text = ""};
}

scene_selection boxes_kept_time(const view_state *state) {
    const event_span kept = event_list_all(listening_events(state, HEARING_KEEP));
    scene_selection time = {0};
    for (size_t i = kept.count; i-- > 0;) {
        if (kept.events[i].end_seconds < EVENT_MAX_SECONDS) {
            time.start_seconds = kept.events[i].start_seconds;
            time.end_seconds = fmax(time.end_seconds, kept.events[i].end_seconds);
        }
    }
    return time;
}

view_effects boxes_add_selection(view_state *state, const command_args *args) {
    if (!view_has_selection(state)) {
        view_say(state, "First select a box with Ctrl+Drag");
        return 0;
    }
    const timed_event box = selection_box(state);
    const hearing_list list = list_named(args);
    if (!replace(state, list, NULL, &box)) {
        return 0;
    }
    playback_mark(state, list == HEARING_KEEP
                             ? boxes_kept_time(state)
                             : (scene_selection){box.start_seconds, box.end_seconds, 0, 0});
    view_say(state, "%s. Shift+E brings everything back",
             list == HEARING_KEEP ? "Hearing only the boxes" : "Hearing everything but the box");
    return EFFECT_RANGE;
}

const timed_event *boxes_bass(const view_state *state, hearing_list list) {
    const event_span boxes = event_list_all(listening_events(state, list));
    for (size_t i = 0; i < boxes.count; i++) {
        const timed_event *box = &boxes.events[i];
        if (box->start_seconds == 0 && box->end_seconds == EVENT_MAX_SECONDS && box->low_hz == 0) {
            return box;
        }
    }
    return NULL;
}

view_effects boxes_toggle_bass(view_state *state, const command_args *args) {
    const hearing_list list = list_named(args);
    const bool was_on = boxes_bass(state, list);
    /* An edge that the user has moved stays, going from the one to the other. */
    timed_event box = {.end_seconds = EVENT_MAX_SECONDS,
                       .high_hz = cqt_note_to_hz(BASS_TOP_NOTE, state->layout.naming.a4_hz)};
    for (hearing_list each = HEARING_KEEP; each <= HEARING_REMOVE; each++) {
        const timed_event *old = boxes_bass(state, each);
        if (old) {
            box.high_hz = old->high_hz;
            replace(state, each, old, NULL);
        }
    }
    if (was_on) {
        view_say(state, "%s: off", list == HEARING_KEEP ? "Bass only" : "No bass");
    } else if (replace(state, list, NULL, &box)) {
        view_say(state, "%s. Drag the line to move it",
                 list == HEARING_KEEP ? "Bass only" : "No bass");
    }
    return 0;
}

view_effects boxes_hear_everything(view_state *state, const command_args *args) {
    (void)args;
    cqt_error error;
    for (hearing_list list = 0; list < HEARING_LISTS; list++) {
        const project_track *track = project_find_role(state->work, LISTENING_ROLES[list]);
        if (track && !project_remove_track(state->work, track->id, &error)) {
            view_complain(state, &error);
            return 0;
        }
    }
    state->selection.low_hz = state->selection.high_hz = 0;
    view_say(state, "Hearing everything");
    return 0;
}

void boxes_place(viewer *v, const command_args *args) {
    listening_box *chosen = &v->listening->chosen;
    const timed_event *old =
        chosen->found ? event_list_find(listening_events(&v->state, chosen->list), &chosen->event)
                      : NULL;
    if ((!old && !args->event) || !replace(&v->state, chosen->list, old, args->event)) {
        return;
    }
    chosen->found = args->event != NULL;
    if (args->event) {
        chosen->event = *args->event;
        chosen->event.text = "";
    }
    if (v->listening->drag.edges && v->listening->drag.moves_loop) {
        playback_mark(&v->state, boxes_kept_time(&v->state));
        viewer_drive_player(v, EFFECT_RANGE);
    }
}
