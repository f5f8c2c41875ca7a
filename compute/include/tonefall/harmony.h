/** Chords and key, found from notes. Conventions are those of tonefall.h. */
#ifndef TONEFALL_HARMONY_H
#define TONEFALL_HARMONY_H

#include <tonefall.h>
#include <tonefall/rhythm.h>

#ifdef __cplusplus
extern "C" {
#endif

#pragma GCC visibility push(default)

typedef enum {
    CQT_NO_CHORD,
    CQT_CHORD_MAJOR,
    CQT_CHORD_MINOR,
    CQT_CHORD_7,
    CQT_CHORD_MAJOR_7,
    CQT_CHORD_MINOR_7,
    CQT_CHORD_DIMINISHED,
    CQT_CHORD_DIMINISHED_7,
    CQT_CHORD_HALF_DIMINISHED_7,
    CQT_CHORD_AUGMENTED,
    CQT_CHORD_SUSPENDED_2,
    CQT_CHORD_SUSPENDED_4,
    /* The rest can be read and written, but are never found. */
    CQT_CHORD_MINOR_MAJOR_7,
    CQT_CHORD_MAJOR_6,
    CQT_CHORD_MINOR_6,
    CQT_CHORD_9,
    CQT_CHORD_MAJOR_9,
    CQT_CHORD_MINOR_9,
    CQT_CHORD_ADDED_9,
    CQT_CHORD_MINOR_ADDED_9,
    CQT_CHORD_7_SUSPENDED_4,
    CQT_CHORD_AUGMENTED_7,
    CQT_CHORD_7_FLAT_9,
    CQT_CHORD_7_SHARP_9,
    CQT_CHORD_11,
    CQT_CHORD_MINOR_11,
    CQT_CHORD_13,
    CQT_CHORD_POWER,
} cqt_chord_quality;

/** All zeros is no chord. */
typedef struct {
    cqt_chord_quality quality;
    int root; /**< A pitch class. */
    int bass; /**< Semitones above the root, from 0 to 11. */
} cqt_chord;

/** Bit n is set if the chord has the note n semitones above its root. The bass is left out. */
unsigned cqt_chord_degrees(cqt_chord_quality quality);

/** In Harte's syntax, for files: C:maj, F#:min7, G:7/3, N. It is spelled to suit `key`, which may
 *  be all zeros. */
cqt_name cqt_chord_label(cqt_chord chord, cqt_key key);

/** As on a lead sheet: C, F#m7, G7/B, N.C. `naming` may be NULL. */
cqt_name cqt_chord_symbol(cqt_chord chord, cqt_key key, const cqt_naming *naming,
                          cqt_charset charset);

/** Reads a label, or a symbol in letters. */
bool cqt_chord_parse(const char *text, cqt_chord *chord, cqt_error *error);

typedef struct {
    double start_seconds, end_seconds;
    cqt_chord chord;
} cqt_chord_span;

/** Each span starts where the one before it ends, and has another chord. */
typedef struct {
    const cqt_chord_span *spans;
    size_t count;
} cqt_chords;

/** Finds the chords from 0 to `seconds`. `notes` come in any order. Chords change more readily on
 *  `beats`, of which there may be none. */
cqt_chords *cqt_find_chords(const cqt_heard_note *notes, size_t note_count, cqt_beats beats,
                            double seconds, cqt_error *error);
void cqt_chords_destroy(cqt_chords *chords);

/** The major or minor key that fits the notes best. All zeros with fewer than three pitch classes.
 */
cqt_key cqt_find_key(const cqt_heard_note *notes, size_t count);

/** Such as "Eb major" or "F# minor", which cqt_key_parse reads. Empty for no key. */
cqt_name cqt_key_name(cqt_key key, cqt_charset charset);

/** The sharps in the signature of a major or minor key; flats count down from 0. */
int cqt_key_sharps(cqt_key key);
bool cqt_key_is_minor(cqt_key key);

#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif

#endif
