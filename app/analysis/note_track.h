/** The notes of a take as they are shown: found in the background, chosen by confidence, and
 *  corrected by the project's edits. All zeros is a track with no take. One thread. */
#pragma once

#include "app/analysis/note_finder.h"
#include "app/project/project.h"

typedef struct {
    cqt_note_list notes; /**< In order of start. */
    uint64_t revision;   /**< Differs whenever the notes may. */

    note_subject subject;
    note_finder *finder;
    float confidence;
    uint64_t edit_revisions[2];
} note_track;

typedef struct {
    note_subject subject; /**< With no take, the track is emptied. */
    const project *work;  /**< May be NULL. */
    float confidence;
    scene_interval time; /**< What is needed first. */
    bool everything;
} note_request;

/** Never waits for analysis. After a failure the track keeps its notes, and finds no more. */
bool note_track_update(note_track *track, const note_request *request, cqt_error *error);
void note_track_free(note_track *track);

/** Whether the notes of this time are all there. With a take still growing, as far as it goes. */
bool note_track_covers(const note_track *track, scene_interval time);
bool note_track_is_complete(const note_track *track);

/** Gives a scene the notes. `time` is when its spectrum is, or will be. */
void note_track_show(const note_track *track, scene_interval time, scene_notes *shown);
