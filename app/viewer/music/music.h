/** Beats, chords and MIDI export in the window: what the feature's files share. */
#pragma once

#include "app/analysis/music_track.h"
#include "app/formats/midi.h"
#include "app/viewer/notes/notes.h"
#include "app/viewer/viewer_internal.h"

enum { TYPED_CHORD_BYTES = 24 };

struct music_view {
    music_track track;

    timed_event *snap_times;
    uint64_t snap_revision;
    bool snaps_to_bars;

    double last_tap_seconds; /**< NAN before the first. */

    bool pressed; /**< In a lane. */
    bool holds_beat, moved_beat;
    double held_seconds; /**< Where that beat is now. */
    double press_x, press_y;

    bool typing; /**< A name for the time of `renamed`. */
    cqt_chord_span renamed;
    char typed[TYPED_CHORD_BYTES];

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
enum { MUSIC_COMMAND_COUNT = 23 };

/** The selection, or else the chord at this time. It is empty where there is neither. */
cqt_chord_span music_chord_at(const viewer *v, double seconds);

/* export.c */
void music_export_played(viewer *v, const command_args *args);
void music_export_quantised(viewer *v, const command_args *args);

/** Writes the export that waits, once it can. Returns whether it did. */
bool music_export_poll(viewer *v);

/* gestures.c */
bool music_handle(viewer *v, const input_event *event);

/** The time under the pointer while that is in a lane, or else the playhead's. */
double music_focus_seconds(const viewer *v);

/* page.c */
void music_page(viewer *v, ui_context *ui);
