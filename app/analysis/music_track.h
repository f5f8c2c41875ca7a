/** The beats, chords and key of a take as they are shown: found in the background once its notes
 *  are, and corrected by the project's edits. All zeros is a track with no take. One thread. */
#pragma once

#include "app/analysis/note_track.h"
#include "app/project/music_edits.h"

typedef struct {
    beat_list beats;
    chord_list chords;
    cqt_key found_key;
    uint64_t revision; /**< Differs whenever those may. */

    note_subject subject;
    beat_list found_beats;
    chord_list found_chords;
    scene_interval heard;      /**< The time that they cover, */
    double chords_end_seconds; /**< though in a live take the chords go on further. */
    uint64_t note_revision;    /**< Of the notes that gave the chords. */
    uint64_t edit_revisions[4];
    float confidence;
    bool chords_outdated; /**< Throughout, by a correction. */
    bool failed;
    struct music_search *search;
} music_track;

/** Never waits for analysis, which starts around `view`. `work` may be NULL. After a failure the
 *  track keeps what it has, and finds no more. */
bool music_track_update(music_track *track, const note_track *notes, const project *work,
                        scene_interval view, cqt_error *error);
void music_track_free(music_track *track);

/** Whether it has all of a file and agrees with its notes, or has some of a live take. */
bool music_track_is_ready(const music_track *track, const note_track *notes);

/** From 0 to 1, with the finding of the notes. It is 1 once the track is ready. */
double music_track_progress(const music_track *track, const note_track *notes);

/** Whether the settings draw anything that needs it. */
bool music_is_wanted(const user_settings *settings);

/** The key chosen in the project, or else that of the settings at sounding pitch, or else `found`.
 *  `work` may be NULL. */
cqt_key music_key_of(const user_settings *settings, const project *work, cqt_key found);

/** Gives the scene what the settings ask for. */
void music_track_show(const music_track *track, const user_settings *settings, const project *work,
                      scene_music *music);
