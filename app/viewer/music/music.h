/** Beats, chords and MIDI export in the window: what the feature's files share. */
#pragma once

#include "app/analysis/music_track.h"
#include "app/formats/midi.h"
#include "app/viewer/notes/notes.h"
#include "app/viewer/viewer_internal.h"

enum { TYPED_CHORD_BYTES = 24 };

typedef struct {
    area_kind lane;       /**< AREA_NONE while no button is down. */
    double x, y, seconds; /**< Where it began. A beat that is held takes `seconds` with it. */
    double grip_seconds;  /**< How far that beat is after the pointer. */
    bool moved, holds_beat;
} lane_drag;

struct music_view {
    music_track track;

    timed_event *snap_times;
    uint64_t snap_revision;
    bool snaps_to_bars;

    double last_tap_seconds; /**< NAN before the first. */

    double drawn_progress;

    lane_drag drag;

    bool typing; /**< A name for the time of `renamed`. */
    cqt_chord_span renamed;
    char typed[TYPED_CHORD_BYTES];

    unsigned beat_grid;  /**< As in midi_score. */
    file_path midi_path; /**< An export that waits for the analysis; empty for none. */
    midi_score midi_style;
    cqt_note_list midi_notes; /**< Those that were selected. */
    scene_selection midi_box;
};

/** The key of the settings, or else the one found. */
cqt_key music_key(const viewer *v);

/** Brings the track up to date, as after an edit. */
void music_refresh(viewer *v);

/* commands.c */
extern const view_command music_commands[];
enum { MUSIC_COMMAND_COUNT = 27 };

/** The beats of the selection, without the one that it ends on; or all of them. */
beat_range music_chosen_beats(const viewer *v);

/** The chord at this time. It is empty where there is none. */
cqt_chord_span music_chord_at(const viewer *v, double seconds);

/** The same, but with the selection's times if that holds this one. */
cqt_chord_span music_chord_to_rename(const viewer *v, double seconds);

/** `time`, widened to bar lines. */
scene_selection music_whole_bars(const viewer *v, scene_selection time);

/* export.c */

/** The selected notes. One alone within selected bars is only left over from correcting them. */
cqt_note_list music_notes_to_export(const viewer *v);

void music_export_played(viewer *v, const command_args *args);
void music_export_quantised(viewer *v, const command_args *args);

/** Writes the export that waits, once it can. Returns whether it did. */
bool music_export_poll(viewer *v);

/* gestures.c */
bool music_handle(viewer *v, const input_event *event);

/** The beat that is held, or that a press would take hold of, or NULL. */
const cqt_beat *music_pointed_beat(const viewer *v);

/** The time under the pointer while that is in a lane, or else the playhead's. */
double music_focus_seconds(const viewer *v);

/* page.c */
void music_page(viewer *v, ui_context *ui);
