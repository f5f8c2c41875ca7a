#include "tests/unit/tones.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

recording make_recording(double sample_rate, double seconds) {
    recording audio = {sample_rate, (size_t)(seconds * sample_rate), NULL};
    audio.samples = calloc(audio.count + 1, sizeof *audio.samples);
    assert_non_null(audio.samples);
    return audio;
}

void add_tone(recording audio, tone sound) {
    const int lowest = sound.lowest_harmonic ? sound.lowest_harmonic : 1;
    const double highest = fmin(sound.highest_harmonic ? sound.highest_harmonic : 8,
                                0.48 * audio.sample_rate / sound.hz);
    const size_t end = (size_t)fmin((double)audio.count, sound.to_seconds * audio.sample_rate);
    double phase = 0;
    for (size_t i = (size_t)(sound.from_seconds * audio.sample_rate); i < end; i++) {
        const double sway = sin(2 * M_PI * 5.5 * (double)i / audio.sample_rate);
        phase += 2 * M_PI * sound.hz * exp2(sound.vibrato_cents * sway / 1200) / audio.sample_rate;
        for (int k = lowest; k <= highest; k++) {
            audio.samples[i] += (float)(0.2 / k * sin(k * (phase + k)));
        }
    }
}

void add_hiss(recording audio, double below_db) {
    const double tone_rms = 0.175, peak = sqrt(3) * tone_rms * pow(10, -below_db / 20);
    uint64_t seed = 1;
    for (size_t i = 0; i < audio.count; i++) {
        audio.samples[i] += (float)random_between(&seed, -peak, peak);
    }
}

static bool read_recording(void *context, int64_t first, size_t count, float *out,
                           cqt_error *error) {
    const recording *audio = context;
    if (first < 0 || (size_t)first + count > audio->count) {
        return cqt_fail(error, CQT_ERROR_IO, "a read outside the recording");
    }
    memcpy(out, audio->samples + first, count * sizeof *out);
    return true;
}

cqt_source recording_source(recording *audio) {
    return (cqt_source){.read = read_recording, .context = audio, .samples = (int64_t)audio->count};
}

cqt_tracker *start_tracker(recording audio) {
    cqt_error error;
    cqt_tracker *tracker = cqt_tracker_create(audio.sample_rate, &error);
    assert_works(tracker, error);
    return tracker;
}
