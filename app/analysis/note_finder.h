/** Finds the note candidates of a take in the background: from a place of interest outwards, and
 *  at the edge of a live take. Use the functions from one thread. */
#pragma once

#include "app/project/take.h"
#include "render/scene.h"

#include <tonefall/transcribe.h>

typedef struct note_finder note_finder;

typedef struct {
    take_channel source; /**< The finder retains the take. */
    double a4_hz;
    bool live; /**< It grows as the sound is made, and is not a file that is still loading. */
    unsigned threads;
} note_subject;

note_finder *note_finder_start(note_subject subject, cqt_error *error);
void note_finder_destroy(note_finder *finder);

/** Has this time analysed first. With `everything`, the rest follows, nearest first. Without,
 *  a live edge rests once it has passed this time. Returns false if it has rested for so long that
 *  a new finder would serve better. */
bool note_finder_aim(note_finder *finder, scene_interval time, bool everything);

/** Takes in what has been found since the last call, and lowers `changed_seconds` to the earliest
 *  start of a candidate that may have come, changed or gone. Fails if the analysis has. */
bool note_finder_poll(note_finder *finder, double *changed_seconds, cqt_error *error);

/* The rest answer as of the last poll. */

/** Appends the candidates, those that are still pending included. */
bool note_finder_copy(const note_finder *finder, cqt_note_list *candidates, cqt_error *error);

/** The same, for those that start at or after this time. */
bool note_finder_copy_from(const note_finder *finder, double seconds, cqt_note_list *candidates,
                           cqt_error *error);

/** Whether this time has been analysed, as far as the take goes. */
bool note_finder_covers(const note_finder *finder, scene_interval time);

/** From 0 to 1: the share of the take that has been analysed, a live edge aside. */
double note_finder_progress(const note_finder *finder);

/** The latest time that the network has spoken about at a live edge; otherwise infinity. */
double note_finder_edge_seconds(const note_finder *finder);

/** The part of a list in order of start that starts at or after this time. It is not a copy. */
cqt_note_list notes_from(cqt_note_list list, double seconds);
