/* The commands that add, change and remove boxes. */
#include "app/viewer/listening/listening.h"

#include <string.h>

enum { BASS_TOP_NOTE = 48 };

const char *const LISTENING_ROLES[HEARING_LISTS] = {
    [HEARING_KEEP] = "kept boxes",         [HEARING_REMOVE] = "removed boxes",
    [HEARING_SOLO] = "solo notes",         [HEARING_MUTE] = "muted notes",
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

const timed_event *boxes_chosen(const viewer *v) {
    const listening_box *chosen = &v->listening->chosen;
    return chosen->found
               ? event_list_find(listening_events(&v->state, chosen->list), &chosen->event)
               : NULL;
}

/** Makes `box` the chosen one, and plays it. A selected box becomes a loop of its time. */
static void present(viewer *v, hearing_list list, timed_event box) {
    v->listening->chosen = (listening_box){true, list, box};
    v->state.selection.low_hz = v->state.selection.high_hz = 0;
    loop_play_change(v, list, (scene_interval){box.start_seconds, box.end_seconds});
    view_say(&v->state, "%s. Shift+E brings everything back",
             list == HEARING_KEEP ? "Hearing only what is boxed" : "Hearing all but the box");
}

static void add_selection(viewer *v, hearing_list list) {
    const timed_event box = selection_box(&v->state);
    if (replace(&v->state, list, NULL, &box)) {
        if (list == HEARING_KEEP) { /* So that the loop goes on to cover all of the boxes. */
            v->listening->heard_time = (scene_interval){box.start_seconds, box.end_seconds};
        }
        present(v, list, box);
    }
}

void boxes_add(viewer *v, const command_args *args) {
    listening_view *own = v->listening;
    const hearing_list list = list_named(args);
    if (selection_is_box(&v->state)) {
        add_selection(v, list);
        return;
    }
    own->draws = !own->draws || own->drawn_list != list;
    own->drawn_list = list;
    view_say(&v->state, "%s",
             !own->draws            ? "Dragging moves the picture again"
             : list == HEARING_KEEP ? "Drag around what to hear. Esc ends"
                                    : "Drag around what to silence. Esc ends");
}

void boxes_invert(viewer *v, const command_args *args) {
    (void)args;
    const listening_box old = v->listening->chosen;
    const hearing_list list = old.list == HEARING_KEEP ? HEARING_REMOVE : HEARING_KEEP;
    if (selection_is_box(&v->state)) {
        add_selection(v, HEARING_REMOVE);
    } else if (replace(&v->state, old.list, &old.event, NULL) &&
               replace(&v->state, list, NULL, &old.event)) {
        present(v, list, old.event);
    }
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
    project_call_step_slight(state->work);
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

void boxes_hear_everything(viewer *v, const command_args *args) {
    (void)args;
    view_state *state = &v->state;
    project_call_step_slight(state->work);
    v->listening->draws = false;
    cqt_error error;
    for (hearing_list list = 0; list < HEARING_LISTS; list++) {
        const project_track *track = project_find_role(state->work, LISTENING_ROLES[list]);
        if (track && !project_remove_track(state->work, track->id, &error)) {
            view_complain(state, &error);
            return;
        }
    }
    state->selection.low_hz = state->selection.high_hz = 0;
    view_say(state, "Hearing everything");
}

void boxes_place(viewer *v, const command_args *args) {
    listening_box *chosen = &v->listening->chosen;
    if (!replace(&v->state, chosen->list, boxes_chosen(v), args->event)) {
        return;
    }
    chosen->found = args->event != NULL;
    if (args->event) {
        chosen->event = *args->event;
        chosen->event.text = "";
    }
}
