/** What the files of the notes feature share. */
#pragma once

#include "app/project/note_editor.h"
#include "app/viewer/notes/notes.h"
#include "app/viewer/viewer_internal.h"
#include "render/parts/piano_roll.h"

typedef struct {
    bool held, moved;
    double x, y; /**< Where it began. */
    double seconds, hz;
    cqt_heard_note note;
    roll_grip grip;
    note_shift shift; /**< So far. */
} note_drag;

struct notes_view {
    note_track track;
    note_editor editor;
    note_drag drag;
    unsigned threads;
    double lit_seconds; /**< The time whose keys were last on the screen. */

    /* What has been acted on. */
    uint64_t drawn_revision, heard_revision;
    notes_hearing heard;
    scene_selection selection;
    bool failure_told;
};

/** The tuning of the picture. */
double notes_a4_hz(const viewer *v);

/** Brings the notes and the selection up to date with the project and the analysis. */
void notes_refresh(viewer *v);

/** Says what is selected, and sounds a lone note. */
void notes_announce(viewer *v);

/* edits.c: the commands. */
void notes_add(viewer *v, const command_args *args);
void notes_delete(viewer *v, const command_args *args);
void notes_split(viewer *v, const command_args *args);
void notes_join(viewer *v, const command_args *args);
void notes_raise(viewer *v, const command_args *args);
void notes_lower(viewer *v, const command_args *args);
void notes_delay(viewer *v, const command_args *args);
void notes_advance(viewer *v, const command_args *args);
void notes_lengthen(viewer *v, const command_args *args);
void notes_shorten(viewer *v, const command_args *args);
void notes_choose_all(viewer *v, const command_args *args);
void notes_choose_next(viewer *v, const command_args *args);
void notes_reset(viewer *v, const command_args *args);

/* gestures.c */
bool notes_handle(viewer *v, const input_event *event);
