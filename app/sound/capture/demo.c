#include "app/sound/capture/demo.h"

#include "app/sound/playback/synth.h"

#include <math.h>
#include <string.h>

enum { SINES = 8, BARS = 8, BEATS_A_BAR = 4, CHORD_NOTES = 4 };

static const double SINES_SECONDS = 5, BEAT_SECONDS = 0.66;

static const synth_timbre SINE = {.partials = {1}, .attack_seconds = 0.05, .release_seconds = 0.4};
static const synth_timbre BASS = {
    .partials = {1, 0.4, 0.08},
    .attack_seconds = 0.07,
    .release_seconds = 0.2,
    .decay_seconds = 1.6,
    .dulling_seconds = 1.5,
};
static const synth_timbre KEYS = {
    .partials = {1, 0.15, 0.03},
    .attack_seconds = 0.04,
    .release_seconds = 0.25,
    .decay_seconds = 1.1,
    .dulling_seconds = 0.6,
};
/* The rise at the sixth harmonic is a trained voice's ring. */
static const synth_timbre VOICE = {
    .partials = {1, 0.5, 0.3, 0.14, 0.11, 0.12, 0.07, 0.04, 0.028, 0.02, 0.014, 0.01, 0.007, 0.005},
    .attack_seconds = 0.06,
    .release_seconds = 0.06,
    .decay_seconds = 5,
    .glide_seconds = 0.06,
    .vibrato_cents = 38,
};
static const synth_timbre CHIME = {
    .partials = {1, 0.1, 0.15},
    .attack_seconds = 0.004,
    .release_seconds = 0.3,
    .decay_seconds = 0.35,
};
static const synth_timbre DRUM = {
    .partials = {1},
    .attack_seconds = 0.004,
    .release_seconds = 0.1,
    .decay_seconds = 0.05,
    .glide_seconds = 0.025,
};

/* Notes are MIDI numbers: 69 is A4, and 0 a rest. */
static const struct {
    int root, chord[CHORD_NOTES];
} HARMONY[BARS] = {
    {33, {52, 57, 60, 64}}, /* A minor */
    {41, {53, 57, 60, 64}}, /* F major 7 */
    {36, {52, 55, 60, 64}}, /* C */
    {43, {50, 55, 59, 62}}, /* G */
    {38, {53, 57, 60, 62}}, /* D minor 7 */
    {33, {52, 57, 60, 64}}, /* A minor */
    {41, {53, 57, 60, 65}}, /* F */
    {40, {52, 56, 59, 62}}, /* E 7 */
};

static const struct {
    int note;
    double beats;
} MELODY[] = {
    {69, 1},   {72, 0.5}, {74, 0.5}, {76, 2},   {77, 1.5}, {76, 0.5}, {72, 1.5}, {0, 0.5},
    {67, 0.5}, {72, 0.5}, {76, 1},   {79, 1.5}, {76, 0.5}, {74, 3},   {0, 1},    {74, 0.5},
    {77, 0.5}, {81, 2},   {79, 0.5}, {77, 0.5}, {76, 1.5}, {74, 0.5}, {72, 1.5}, {0, 0.5},
    {69, 1},   {77, 1.5}, {76, 0.5}, {74, 0.5}, {72, 0.5}, {71, 2},   {68, 1.5}, {0, 0.5},
};

typedef struct {
    int64_t first;
    size_t count;
    float *stereo;
} canvas;

static double note_hz(int note) {
    return 440 * exp2((note - 69) / 12.0);
}

/** Plays a note whose start and length are given in beats of the tune. */
static void play(const canvas *out, double beat, double beats, synth_note note) {
    note.start_seconds = SINES_SECONDS + beat * BEAT_SECONDS;
    note.seconds = beats * BEAT_SECONDS;
    synth_add(&note, DEMO_SAMPLE_RATE, out->first, out->count, out->stereo);
}

/** They leave from the top down, and the lowest becomes the tune's first bass note. */
static void play_sines(const canvas *out) {
    for (int i = 0; i < SINES; i++) {
        const synth_note note = {
            .timbre = &SINE, .hz = 55 << i, .seconds = SINES_SECONDS - 0.3 - 0.08 * i, .gain = 0.1};
        synth_add(&note, DEMO_SAMPLE_RATE, out->first, out->count, out->stereo);
    }
}

/** White noise from -1 to 1, by SplitMix64's finaliser. */
static double noise(int64_t sample) {
    uint64_t bits = (uint64_t)sample * 0x9e3779b97f4a7c15;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return (double)(bits >> 11) / (double)(UINT64_C(1) << 52) - 1;
}

static void play_shaker(const canvas *out, double beat, double gain) {
    const double start = SINES_SECONDS + beat * BEAT_SECONDS, length = 0.16;
    const int64_t from = llround(start * DEMO_SAMPLE_RATE) - out->first;
    const int64_t to = from + llround(length * DEMO_SAMPLE_RATE);
    for (int64_t i = from > 0 ? from : 0; i < to && i < (int64_t)out->count; i++) {
        const double age = (double)(i - from) / DEMO_SAMPLE_RATE;
        const int64_t n = out->first + i;
        /* Differences two samples apart leave a band around a quarter of the rate. */
        const double hiss = noise(n) - 3 * noise(n - 2) + 3 * noise(n - 4) - noise(n - 6);
        const double value = gain * hiss * (1 - exp(-age / 0.003)) * exp(-age / 0.025);
        out->stereo[2 * i] += (float)(0.7 * value);
        out->stereo[2 * i + 1] += (float)(1.3 * value);
    }
}

static void play_band(const canvas *out, int64_t bar) {
    const double beat = (double)(bar * BEATS_A_BAR);
    const int root = HARMONY[bar % BARS].root, *chord = HARMONY[bar % BARS].chord;
    play(out, beat, 2.2, (synth_note){&BASS, note_hz(root), .gain = 0.17});
    play(out, beat + 2.5, 1.2, (synth_note){&BASS, note_hz(root + 7), .gain = 0.13});
    for (int i = 0; i < CHORD_NOTES; i++) {
        const synth_note note = {&KEYS, note_hz(chord[i]), .gain = 0.06, .pan = 0.2 * i - 0.4};
        play(out, beat + 0.5 * i, 1.9, note);
        play(out, beat + 2.5 + 0.06 * i, 1.2, note);
        if (bar / BARS % 2 == 1) {
            play(out, beat + 3 - 0.5 * i, 1.5,
                 (synth_note){&CHIME, note_hz(chord[i] + 36), .gain = 0.02, .pan = 0.5 - 0.3 * i});
        }
    }
    play(out, beat, 0.3, (synth_note){&DRUM, 46, .from_hz = 120, .gain = 0.04});
    for (int i = 0; i < BEATS_A_BAR; i++) {
        play_shaker(out, beat + i + 0.5, i % 2 ? 0.006 : 0.002);
    }
}

static void play_melody(const canvas *out, int64_t verse) {
    double beat = (double)(verse * BARS * BEATS_A_BAR);
    int before = 0;
    for (size_t i = 0; i < sizeof MELODY / sizeof *MELODY; i++) {
        const int note = MELODY[i].note;
        /* After a breath the voice scoops up from below. */
        const double from_hz = note_hz(before ? before : note - 2);
        if (note) {
            play(out, beat, MELODY[i].beats,
                 (synth_note){&VOICE, note_hz(note), .from_hz = from_hz, .gain = 0.15});
        }
        before = note;
        beat += MELODY[i].beats;
    }
}

static int64_t bar_at(int64_t sample) {
    const double beats = ((double)sample / DEMO_SAMPLE_RATE - SINES_SECONDS) / BEAT_SECONDS;
    return (int64_t)(fmax(beats, 0) / BEATS_A_BAR);
}

void demo_render(int64_t first, size_t count, float *stereo) {
    memset(stereo, 0, 2 * count * sizeof *stereo);
    const canvas out = {first, count, stereo};
    play_sines(&out);
    /* A bar's notes ring on into the next. */
    const int64_t first_bar = bar_at(first) > 0 ? bar_at(first) - 1 : 0;
    const int64_t last_bar = bar_at(first + (int64_t)count);
    for (int64_t bar = first_bar; bar <= last_bar; bar++) {
        play_band(&out, bar);
    }
    for (int64_t verse = first_bar / BARS; verse <= last_bar / BARS; verse++) {
        play_melody(&out, verse);
    }
}
