/** A small additive synthesiser. A note is a function of time, so any piece of it can be had. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { SYNTH_PARTIALS = 14 };

/** Fields left zero have no effect, except that attack and release must be above 0. */
typedef struct {
    double partials[SYNTH_PARTIALS]; /**< Each harmonic's amplitude, up to the first 0. */
    double attack_seconds, release_seconds;
    double decay_seconds;   /**< In this time the note falls to 1/e. */
    double dulling_seconds; /**< And in this, each harmonic to 1/e of the one below. */
    double glide_seconds;   /**< How quickly the pitch comes from `from_hz`. */
    double vibrato_cents;   /**< It sets in gradually, as a singer's does. */
} synth_timbre;

typedef struct {
    const synth_timbre *timbre;
    double hz, from_hz;            /**< No `from_hz` is no glide. */
    double start_seconds, seconds; /**< The release comes after these. */
    double gain;
    double pan; /**< From -1, left, to 1. */
} synth_note;

typedef enum {
    SYNTH_PIANO, /**< Dies away, and stops soon after its note ends. */
    SYNTH_ORGAN, /**< Steady, with the low harmonics that a singer tunes to. */
    SYNTH_CLICK, /**< A wood block. */
    SYNTH_KEY,   /**< The piano with a long release, for a lone note. */
} synth_sound;

const synth_timbre *synth_timbre_of(synth_sound sound);

#define SYNTH_CLICK_SECONDS 0.03

/** A metronome's click. A `gain` of 1 stands out over a recording. */
synth_note synth_click(double start_seconds, bool accented, double gain);

double synth_end_seconds(const synth_note *note);

/** Adds samples `first` to `first + count - 1` of the note to `stereo`. */
void synth_add(const synth_note *note, unsigned sample_rate, int64_t first, size_t count,
               float *stereo);
