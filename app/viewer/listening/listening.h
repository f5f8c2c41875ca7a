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

typedef struct {
    unsigned edges; /**< 0 while no box is held. */
    bool moved, is_new, is_selection;
    timed_event grabbed;
} box_drag;

typedef enum {
    SUSTAIN_NONE,
    SUSTAIN_SLIDING, /**< The button is held, and the moment follows the pointer. */
    SUSTAIN_RESTING, /**< The button is held on something that a move would drag instead. */
    SUSTAIN_LATCHED, /**< The moment follows the playhead. */
} sustain_kind;

typedef struct listening_view {
    bool begun;

    /** The kept boxes with the selection among them, while that is a box. */
    event_list *kept, *kept_track;
    scene_selection kept_selection;

    scene_interval heard_time; /**< As of the last round that had boxes to hear or a solo. */
    short_string summary;

    bool draws; /**< A plain drag draws a box, in `drawn_list`. */
    hearing_list drawn_list;
    listening_box chosen;
    box_drag drag;

    double press_x, press_y;
    double pressed_seconds; /**< On the clock; 0 unless a press may yet become a sustain. */
    sustain_kind sustain;
    double sustained_seconds;
    bool resumes; /**< Playback was paused for the sustain. */
} listening_view;

event_list *listening_events(const view_state *state, hearing_list list);

/* loop.c */

/** Moves a loop that lies on the kept boxes and the soloed notes along with them. */
void loop_follow(viewer *v);

/** Plays a change to `list` at this time, starting a loop unless one touches it already. */
void loop_play_change(viewer *v, hearing_list list, scene_interval time);

/* box_edits.c */
bool selection_is_box(const view_state *state);
timed_event selection_box(const view_state *state);

/** "bass" is the one box of this list that covers all time up to a pitch; NULL if there is none. */
const timed_event *boxes_bass(const view_state *state, hearing_list list);

/** The box that was last clicked or drawn, if it is still there; else NULL. */
const timed_event *boxes_chosen(const viewer *v);

/* Commands. Those with `text` take "keep" or "remove". */
view_effects boxes_toggle_bass(view_state *state, const command_args *args);
void boxes_hear_everything(viewer *v, const command_args *args);

/** Adds the selection if that is a box, and otherwise starts or stops drawing boxes. */
void boxes_add(viewer *v, const command_args *args);

/** Makes the selected or chosen box one that is not heard, or the reverse. */
void boxes_invert(viewer *v, const command_args *args);

/** Puts `event` in the place of the chosen box, or with no event deletes that. */
void boxes_place(viewer *v, const command_args *args);

/* solo.c: `text` is "solo" or "mute". */
void solo_chosen(viewer *v, const command_args *args);

/* pointer.c */

/** The layout on screen, with the view as it is now. */
scene_layout pointer_layout(const view_state *state);
bool pointer_is_on_sound(const view_state *state);
double pointer_seconds(const view_state *state);

/** Whether it has left the place of the last press. */
bool pointer_has_wandered(const viewer *v);

/* box_gestures.c */
bool box_gestures_handle(viewer *v, const input_event *event);

/** The box that is being dragged, or is under the pointer, or was chosen. */
listening_box box_gestures_active(const viewer *v);
pointer_shape box_gestures_shape(const viewer *v);

/* hold.c: sustaining a moment. It sees events before the boxes do. */
bool hold_handle(viewer *v, const input_event *event);

/** Starts to sustain once a press has been held still. Returns whether it did. */
bool hold_update(viewer *v);
void hold_toggle(viewer *v, const command_args *args);

/* page.c */
short_string listening_channel_name(channel_choice channel);
void listening_page(viewer *v, ui_context *ui);
