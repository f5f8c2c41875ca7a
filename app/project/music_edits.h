/** Corrections to the beats and chords that analysis finds, as the project keeps them.
 *
 *  The first correction of a beat puts all the beats in the project, as they depend on each other.
 *  Of chords it keeps only those that were renamed. All hold for any new analysis. */
#pragma once

#include "app/project/beat_edits.h"
#include "app/project/project.h"

#include <tonefall/harmony.h>

/* Moments, each with its place in the bar as text, and a span: the time in which they are the only
 * beats. */
#define ROLE_BEATS "beats"
#define ROLE_CHORDS "chords" /* Spans, each with its label as text. */
#define ROLE_KEY "key"       /* A moment, with the key's name as text. */

/** Release with free(spans). */
typedef struct {
    cqt_chord_span *spans;
    size_t count;
} chord_list;

static inline cqt_chords chords_of(chord_list list) {
    return (cqt_chords){list.spans, list.count};
}

/** `under`, with `over` in its place wherever that has a span. Both are in order. */
bool chords_overlay(cqt_chords under, cqt_chords over, chord_list *out, cqt_error *error);

/** The project's beats, and those of `found` before and after the corrected time. Later ones carry
 *  on a halved or doubled tempo and the counting of bars. `edits` are the events of ROLE_BEATS, and
 *  may be NULL. */
bool beats_corrected(const event_list *edits, cqt_beats found, beat_list *out, cqt_error *error);

/** Likewise, with the events of ROLE_CHORDS. */
bool chords_corrected(const event_list *edits, cqt_chords found, chord_list *out, cqt_error *error);

/** The key that was chosen in the project, or else `found`. `work` may be NULL. */
cqt_key key_corrected(const project *work, cqt_key found);

/* These make their changes in the project's current step. */

/** `beats` take the place of `old`, which are those that were shown. */
bool project_set_beats(project *work, cqt_beats old, cqt_beats beats, cqt_error *error);

/** With a key of all zeros, the one that is found returns. */
bool project_set_key(project *work, cqt_key key, cqt_error *error);
bool project_name_chord(project *work, cqt_chord_span span, cqt_key key, cqt_error *error);
