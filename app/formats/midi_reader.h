/** Reads a MIDI or karaoke file of format 0 or 1 as a song. No error message names the file. */
#pragma once

#include <tonefall.h>

enum { SONG_MAX_MEGABYTES = 4, SONG_MAX_HOURS = 24, SONG_TEXT_BYTES = 128 };

typedef struct {
    double start_seconds, end_seconds;
    double damped_seconds; /**< Later than the end while the pedal is down. */
    int note, velocity;
    size_t part;
} song_note;

/** The notes of one channel in one track. Drums are no part. */
typedef struct {
    char name[SONG_TEXT_BYTES]; /**< Its track's, or its instrument's, or "Part 2". */
    size_t track;
    size_t note_count;
} song_part;

typedef struct {
    double seconds;
    char *text; /**< A syllable, with a space at one end where a word ends. */
    bool starts_line;
    size_t track;
} song_syllable;

typedef struct {
    double seconds;
    unsigned place, beats_per_bar; /**< `place` is 0 on the first beat of a bar. */
} song_beat;

/** Each list is in order of time. There is at least one note, and there are two beats. */
typedef struct {
    song_note *notes;
    song_part *parts;
    song_syllable *syllables;
    song_beat *beats;
    size_t note_count, part_count, syllable_count, beat_count;
    double seconds;
} song;

/** Whether `path` is a file that begins as MIDI does, or that has a MIDI file's extension. */
bool song_is_midi(const char *path);

song *song_read(const char *path, cqt_error *error);
song *song_parse(const uint8_t *bytes, size_t size, cqt_error *error);
void song_destroy(song *music);

/** `wanted` is a number from 1, or a name or a piece of one in any letter case. NULL or empty is
 *  the part that has the words, or else the first. The error lists the parts. */
bool song_find_part(const song *music, const char *wanted, size_t *part, cqt_error *error);

/** The track whose syllables a part sings: its own if it has any, or else the one with most. */
size_t song_words_track(const song *music, size_t part);
