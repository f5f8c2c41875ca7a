#include "app/sound/playback/synth.h"

#include <complex.h>
#include <math.h>

/* Phase and loudness are worked out this often, and move in straight lines between. */
enum { STEP_SAMPLES = 64 };

static const double VIBRATO_HZ = 5.4, VIBRATO_ONSET_SECONDS = 0.45;

static const synth_timbre TIMBRES[] = {
    [SYNTH_PIANO] = {.partials = {1, 0.5, 0.28, 0.16, 0.09, 0.05, 0.03, 0.015},
                     .attack_seconds = 0.005,
                     .decay_seconds = 1.6,
                     .dulling_seconds = 2,
                     .release_seconds = 0.08},
    [SYNTH_ORGAN] = {.partials = {1, 0.45, 0.3, 0.16, 0.09, 0.06, 0.02, 0.02},
                     .attack_seconds = 0.025,
                     .release_seconds = 0.06},
    [SYNTH_CLICK] = {.partials = {1, 0.3, 0.2},
                     .attack_seconds = 0.001,
                     .decay_seconds = 0.012,
                     .dulling_seconds = 0.01,
                     .release_seconds = 0.02},
    [SYNTH_KEY] = {.partials = {1, 0.35, 0.15, 0.08, 0.04},
                   .attack_seconds = 0.005,
                   .decay_seconds = 0.9,
                   .dulling_seconds = 1.2,
                   .release_seconds = 0.4},
};

const synth_timbre *synth_timbre_of(synth_sound sound) {
    return &TIMBRES[sound];
}

synth_note synth_click(double start_seconds, bool accented, double gain) {
    return (synth_note){.timbre = &TIMBRES[SYNTH_CLICK],
                        .hz = accented ? 1760 : 1175,
                        .start_seconds = start_seconds,
                        .seconds = SYNTH_CLICK_SECONDS,
                        .gain = gain * (accented ? 0.4 : 0.28)};
}

double synth_end_seconds(const synth_note *note) {
    return note->start_seconds + note->seconds + note->timbre->release_seconds;
}

/** From 0 to 1 as `x` goes from 0 to 1, with no corners to splatter the spectrum. */
static double ease(double x) {
    return x <= 0 ? 0 : x >= 1 ? 1 : 0.5 - 0.5 * cos(M_PI * x);
}

static double decay(double age, double seconds) {
    return seconds > 0 ? exp(-fmax(age, 0) / seconds) : 1;
}

/** The note at one instant. */
typedef struct {
    double radians;
    double amplitudes[SYNTH_PARTIALS];
} knot;

static knot knot_at(const synth_note *note, unsigned sample_rate, int64_t sample) {
    const synth_timbre *timbre = note->timbre;
    const double age = (double)sample / sample_rate - note->start_seconds;
    const double offset_hz = note->from_hz > 0 ? note->from_hz - note->hz : 0;
    const double glide = timbre->glide_seconds * (1 - decay(age, timbre->glide_seconds));
    const double swing_hz =
        note->hz * (exp2(timbre->vibrato_cents / 1200) - 1) * ease(age / VIBRATO_ONSET_SECONDS);
    knot made = {.radians = 2 * M_PI * (note->hz * age + offset_hz * glide) +
                            swing_hz / VIBRATO_HZ * sin(2 * M_PI * VIBRATO_HZ * age)};

    double level = note->gain * ease(age / timbre->attack_seconds) *
                   decay(age, timbre->decay_seconds) *
                   ease(1 - (age - note->seconds) / timbre->release_seconds);
    const double dulling = decay(age, timbre->dulling_seconds);
    for (int k = 0; k < SYNTH_PARTIALS && (k + 1) * note->hz < 0.45 * sample_rate; k++) {
        made.amplitudes[k] = level * timbre->partials[k];
        level *= dulling;
    }
    return made;
}

static void draw_step(const knot *from, const knot *to, double step[STEP_SAMPLES]) {
    /* sin((k + 1) x) = 2 cos(x) sin(k x) - sin((k - 1) x) gives each harmonic from two below. */
    double twice_cosine[STEP_SAMPLES], harmonic[STEP_SAMPLES], below[STEP_SAMPLES] = {0};
    const double complex turn = cexp(I * (to->radians - from->radians) / STEP_SAMPLES);
    double complex phasor = cexp(I * from->radians);
    for (int i = 0; i < STEP_SAMPLES; i++) {
        twice_cosine[i] = 2 * creal(phasor);
        harmonic[i] = cimag(phasor);
        step[i] = 0;
        phasor *= turn;
    }
    for (int k = 0; k < SYNTH_PARTIALS && from->amplitudes[k] + to->amplitudes[k] > 0; k++) {
        const double slope = (to->amplitudes[k] - from->amplitudes[k]) / STEP_SAMPLES;
        for (int i = 0; i < STEP_SAMPLES; i++) {
            step[i] += (from->amplitudes[k] + slope * i) * harmonic[i];
            const double above = twice_cosine[i] * harmonic[i] - below[i];
            below[i] = harmonic[i];
            harmonic[i] = above;
        }
    }
}

void synth_add(const synth_note *note, unsigned sample_rate, int64_t first, size_t count,
               float *stereo) {
    const int64_t end = first + (int64_t)count;
    if ((double)end <= note->start_seconds * sample_rate - STEP_SAMPLES ||
        (double)first >= synth_end_seconds(note) * sample_rate + STEP_SAMPLES) {
        return;
    }
    int64_t sample = first - (first % STEP_SAMPLES + STEP_SAMPLES) % STEP_SAMPLES;
    for (knot from = knot_at(note, sample_rate, sample); sample < end;) {
        const knot to = knot_at(note, sample_rate, sample + STEP_SAMPLES);
        double step[STEP_SAMPLES];
        draw_step(&from, &to, step);
        for (int i = 0; i < STEP_SAMPLES; i++, sample++) {
            if (sample >= first && sample < end) {
                stereo[2 * (sample - first)] += (float)(step[i] * (1 - note->pan));
                stereo[2 * (sample - first) + 1] += (float)(step[i] * (1 + note->pan));
            }
        }
        from = to;
    }
}
