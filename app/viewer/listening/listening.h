/** What the files of the listening feature share. Its boxes and notes are tracks of the project. */
#pragma once

#include "app/viewer/viewer_internal.h"

/** The role of the track that holds each list. */
extern const char *const LISTENING_ROLES[HEARING_LISTS];

/** A box, and the list that it is in. */
typedef struct {
    bool found;
    hearing_list list;
    timed_event event;
} listening_box;

typedef struct listening_view {
    /** The kept boxes with the selection among them, while that is a box. */
    event_list *kept, *kept_track;
    scene_selection kept_selection;

    listening_box chosen;
    struct {
        unsigned edges; /**< 0 while no box is held. */
        bool moved, is_new, is_selection, moves_loop;
        timed_event grabbed;
        double x, y;
    } drag;

    double pressed_seconds; /**< On the clock; 0 unless a press may yet become a sustain. */
    enum { SUSTAIN_NONE, SUSTAIN_HELD, SUSTAIN_LATCHED } sustain;
    double sustained_seconds;
    bool resumes; /**< Playback was paused for the sustain. */

    double played_speed;
    bool begun;
} listening_view;

event_list *listening_events(const view_state *state, hearing_list list);

/* box_edits.c */
bool selection_is_box(const view_state *state);
timed_event selection_box(const view_state *state);

/** The time that the kept boxes cover, leaving out any without an end; empty if there are none. */
scene_selection boxes_kept_time(const view_state *state);

/** "bass" is the one box of this list that covers all time up to a pitch; NULL if there is none. */
const timed_event *boxes_bass(const view_state *state, hearing_list list);

/* Commands. Those with `text` take "keep" or "remove". */
view_effects boxes_add_selection(view_state *state, const command_args *args);
view_effects boxes_toggle_bass(view_state *state, const command_args *args);
view_effects boxes_hear_everything(view_state *state, const command_args *args);

/** Puts `event` in the place of the chosen box, or with no event deletes that. */
void boxes_place(viewer *v, const command_args *args);

/* solo.c: `text` is "solo" or "mute". */
void solo_chosen(viewer *v, const command_args *args);

/* gestures.c */
bool gestures_handle(viewer *v, const input_event *event);

/** Starts to sustain once a press has been held still. Returns whether it did. */
bool gestures_update(viewer *v);
void gestures_toggle_sustain(viewer *v, const command_args *args);
void gestures_end_sustain(viewer *v);

/** The box that is being dragged, or is under the pointer, or was chosen. */
listening_box gestures_active_box(const viewer *v);

/* page.c */
void listening_page(viewer *v, ui_context *ui);
