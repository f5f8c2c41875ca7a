/** The work: tracks of audio and of events, with settings and a view. It needs no window.
 *
 *  Tracks change only through the edits below, each of which can be undone. One thread. */
#pragma once

#include "app/project/event.h"
#include "app/project/settings.h"
#include "app/project/track_audio.h"
#include "render/scene.h"

enum { PROJECT_MAX_TRACKS = 1000, PROJECT_MAX_UNDO_STEPS = 10000, TRACK_ROLE_BYTES = 32 };

/* A role says what a track is for. Undo and saving treat all roles alike, so any word will do for
 * another kind of event. */
#define ROLE_FILE "file"
#define ROLE_LIVE "live"
#define ROLE_SINGING "singing"
#define ROLE_MARKS "marks"

/** Never reused within a project. 0 is none. */
typedef unsigned track_id;

typedef struct {
    track_id id;
    char role[TRACK_ROLE_BYTES];
    uint64_t revision; /**< Differs after any edit of the track. */
    short_string name;
    bool hidden, muted;
    double offset_seconds; /**< Where on the timeline its audio begins. It may be negative. */
    track_audio *sound;    /**< One of these two is not NULL. */
    event_list *events;
} project_track;

/** What was in view and what was being heard. All zeros is a project that was never shown. */
typedef struct {
    scene_view view; /**< With no pitches, the whole range. */
    double playhead_seconds;
    scene_selection selection; /**< It loops. */
} project_view;

typedef struct {
    /** The settings that a project keeps have ORIGIN_PROJECT when read. These two are not edits. */
    user_settings settings;
    project_view view;

    event_list *chosen_marks; /**< Copies, which the project frees. They are not saved. */

    project_track *tracks;
    size_t track_count;
    uint64_t revision; /**< Differs after any edit. */

    track_id last_id;
    struct project_history *history;
} project;

project *project_create(cqt_error *error);
void project_destroy(project *work);

/* These give NULL for none, and otherwise a pointer that lasts until the next edit. */
const project_track *project_find(const project *work, track_id id);
const project_track *project_find_role(const project *work, const char *role);

/** Audio track number `index`. The first is the main track. */
const project_track *project_audio(const project *work, size_t index);

/** The events of the track with this role; NULL if there is none. Retain them to keep them. */
event_list *project_events(const project *work, const char *role);

bool track_has_role(const project_track *track, const char *role);

/** A track that is yet to be added. `name` may hold any bytes. */
project_track track_of_audio(const char *role, const char *name, track_audio *sound);

/* Edits. One that fails changes nothing. The project retains the sound or events of a track. */

/** Edits from here to the next call are undone as one. `label`, such as "Move mark", is a literal.
 *  With `continues`, they join the last step if that has the same label. */
void project_begin_step(project *work, const char *label, bool continues);

/** Says that the step that has begun takes no effort to make again: see project_has_work. */
void project_call_step_slight(project *work);

/** Gives `settings` a number or a switch as it is in `after`. Undoing gives it that of `before`. */
bool project_change_setting(project *work, setting_id id, const user_settings *before,
                            const user_settings *after, cqt_error *error);

/** Returns its id, or 0. */
track_id project_add_track(project *work, project_track track, cqt_error *error);

/** Replaces the track that has this one's id. */
bool project_change_track(project *work, project_track track, cqt_error *error);
bool project_remove_track(project *work, track_id id, cqt_error *error);

/** Takes `removed` out of the track with this role, and puts `added` in. Either may be NULL.
 *  The track is made if there is none. */
bool project_edit_events(project *work, const char *role, event_list *removed, event_list *added,
                         cqt_error *error);

/** The same for single events. */
bool project_replace_event(project *work, const char *role, const timed_event *removed,
                           const timed_event *added, cqt_error *error);

/** Adds those of `events` that the track lacks, and sets `count` to how many they are. */
bool project_merge_events(project *work, const char *role, const event_list *events, size_t *count,
                          cqt_error *error);

/** The label of the step that would be undone, or redone; NULL if there is none. */
const char *project_undo_label(const project *work);
const char *project_redo_label(const project *work);
bool project_undo(project *work, cqt_error *error);
bool project_redo(project *work, cqt_error *error);

/** Whether the history holds an edit that would take effort to make again: one of events, or one
 * that moved a track. */
bool project_has_work(const project *work);

bool project_view_equal(const project_view *a, const project_view *b);

/** Makes the project as it is now the start of its history. */
void project_forget_history(project *work);
