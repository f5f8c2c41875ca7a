#include "tests/unit/tones.h"

#include <math.h>
#include <stdlib.h>

enum { HOP = 256, MELODY_RATE = 22050, MELODY_FRAMES = 5 * MELODY_RATE / HOP };

static void track(cqt_tracker *tracker, cqt_source source, int64_t first_sample, size_t hop,
                  size_t count, cqt_pitch *out) {
    cqt_error error;
    assert_works(cqt_track(tracker, &source, first_sample, hop, count, out, &error), error);
}

/** From a tracker with no past. */
static void track_whole(recording *audio, size_t hop, size_t count, cqt_pitch *out) {
    cqt_tracker *tracker = start_tracker(*audio);
    track(tracker, recording_source(audio), 0, hop, count, out);
    cqt_tracker_destroy(tracker);
}

static recording make_melody(void) {
    recording audio = make_recording(MELODY_RATE, 5);
    const double notes_hz[] = {220, 41.2, 1318.5, 330, 98, 659};
    for (int i = 0; i < 6; i++) {
        add_tone(audio, (tone){notes_hz[i], 0.8 * i, 0.8 * i + 0.7, .vibrato_cents = 10 * i});
    }
    add_hiss(audio, 30);
    return audio;
}

static void any_tone_at_any_rate_is_within_half_a_cent(void **state) {
    (void)state;
    const double rates[] = {100, 1000, 8000, 11025, 32000, 44100, 48000, 96000, 768000};
    uint64_t seed = 1;
    for (size_t trial = 0; trial < 45; trial++) {
        const double rate = rates[trial % 9];
        const double hz = 27.5 * pow(fmin(4186, 0.4 * rate) / 27.5, random_unit(&seed));
        const bool lacks_fundamental = trial % 2 && 4 * hz < 0.4 * rate;
        recording audio = make_recording(rate, 0.4 + 100 / rate);
        add_tone(audio, (tone){hz, 0, INFINITY, .lowest_harmonic = 1 + lacks_fundamental});
        cqt_pitch pitches[11];
        track_whole(&audio, audio.count / 10, 11, pitches);
        for (size_t i = 0; i < 11; i++) {
            assert_near(1200 * log2(pitches[i].hz / hz), 0, 0.5);
            assert_true(pitches[i].confidence > 0.9F && pitches[i].confidence <= 1);
        }
        free(audio.samples);
    }
}

static void a_pitch_does_not_depend_on_what_else_is_asked(void **state) {
    (void)state;
    recording audio = make_melody();
    cqt_pitch whole[MELODY_FRAMES];
    track_whole(&audio, HOP, MELODY_FRAMES, whole);
    cqt_tracker *tracker = start_tracker(audio);
    uint64_t seed = 2;
    for (int trial = 0; trial < 40; trial++) {
        const size_t first = (size_t)random_between(&seed, 0, MELODY_FRAMES - 30);
        cqt_pitch part[10];
        track(tracker, recording_source(&audio), (int64_t)first * HOP, 3 * HOP, 10, part);
        for (size_t i = 0; i < 10; i++) {
            assert_memory_equal(&part[i], &whole[first + 3 * i], sizeof *part);
        }
    }
    cqt_tracker_destroy(tracker);
    free(audio.samples);
}

static void a_growing_source_settles_to_what_the_file_gives(void **state) {
    (void)state;
    recording audio = make_melody();
    cqt_pitch whole[MELODY_FRAMES], live[MELODY_FRAMES];
    track_whole(&audio, HOP, MELODY_FRAMES, whole);
    cqt_tracker *tracker = start_tracker(audio);
    const int64_t reach = (int64_t)cqt_tracker_reach_samples(tracker);
    cqt_source source = recording_source(&audio);
    source.growing = true;
    uint64_t seed = 3;
    int64_t settled = 0;
    for (source.samples = 0; source.samples < MELODY_FRAMES * HOP;) {
        track(tracker, source, settled * HOP, HOP, (size_t)(source.samples / HOP + 1 - settled),
              live + settled);
        for (; settled * HOP + reach < source.samples; settled++) {
            assert_memory_equal(&live[settled], &whole[settled], sizeof *live);
        }
        source.samples += (int64_t)random_between(&seed, 1, 1500);
    }
    assert_true(settled > MELODY_FRAMES * 3 / 4);
    source.samples = (int64_t)audio.count;
    track(tracker, source, 0, HOP, MELODY_FRAMES, live);
    source.growing = false;
    track(tracker, source, 0, HOP, MELODY_FRAMES, live);
    assert_memory_equal(live, whole, sizeof live);
    cqt_tracker_destroy(tracker);
    free(audio.samples);
}

static void bad_samples_count_as_zero(void **state) {
    (void)state;
    recording audio = make_melody();
    cqt_pitch clean[MELODY_FRAMES], spoiled[MELODY_FRAMES];
    audio.samples[5000] = audio.samples[9000] = audio.samples[40000] = 0;
    track_whole(&audio, HOP, MELODY_FRAMES, clean);
    audio.samples[5000] = NAN;
    audio.samples[9000] = -INFINITY;
    audio.samples[40000] = 3e38F;
    track_whole(&audio, HOP, MELODY_FRAMES, spoiled);
    assert_memory_equal(clean, spoiled, sizeof clean);
    free(audio.samples);
}

static void outside_the_audio_and_in_scraps_of_it_nothing_is_pitched(void **state) {
    (void)state;
    for (size_t count = 0; count < 40; count += 3) {
        recording audio = make_recording(44100, 0.01);
        add_tone(audio, (tone){.hz = 440, .to_seconds = 1});
        audio.count = count;
        cqt_tracker *tracker = start_tracker(audio);
        cqt_pitch pitches[6];
        track(tracker, recording_source(&audio), -10, 10, 3, pitches);
        track(tracker, recording_source(&audio), INT64_MIN, SIZE_MAX, 3, pitches + 3);
        for (size_t i = 0; i < 6; i++) {
            assert_true(pitches[i].hz == 0);
        }
        cqt_tracker_destroy(tracker);
        free(audio.samples);
    }
}

static void a_failed_read_is_reported_and_forgotten(void **state) {
    (void)state;
    recording audio = make_melody();
    cqt_pitch expected[MELODY_FRAMES], found[MELODY_FRAMES];
    track_whole(&audio, HOP, MELODY_FRAMES, expected);
    cqt_tracker *tracker = start_tracker(audio);
    const cqt_source source = recording_source(&audio);
    cqt_error error;
    audio.count /= 10;
    assert_false(cqt_track(tracker, &source, 0, HOP, 50, found, &error));
    assert_string_equal(error.message, "a read outside the recording");
    assert_false(cqt_estimate_a4(&source, MELODY_RATE, &(double){0}, NULL));
    audio.count *= 10;
    track(tracker, source, 0, HOP, MELODY_FRAMES, found);
    assert_memory_equal(found, expected, sizeof found);
    cqt_tracker_destroy(tracker);
    free(audio.samples);
}

static void bad_parameters_are_errors(void **state) {
    (void)state;
    recording audio = make_recording(8000, 0.1);
    cqt_source source = recording_source(&audio);
    const double rates[] = {0, -1, 99, 768001, NAN, INFINITY};
    for (size_t i = 0; i < sizeof rates / sizeof *rates; i++) {
        cqt_error error;
        assert_null(cqt_tracker_create(rates[i], &error));
        assert_int_equal(error.code, CQT_ERROR_ARGUMENT);
        assert_false(cqt_estimate_a4(&source, rates[i], &(double){0}, NULL));
    }
    cqt_tracker *tracker = start_tracker(audio);
    cqt_pitch pitch;
    assert_false(cqt_track(NULL, &source, 0, 1, 1, &pitch, NULL));
    assert_false(cqt_track(tracker, NULL, 0, 1, 1, &pitch, NULL));
    assert_false(cqt_track(tracker, &source, 0, 1, 1, NULL, NULL));
    assert_false(cqt_tuner_read(tracker, &(cqt_source){.samples = 1}, 0, &pitch, NULL));
    source.samples = INT64_MAX;
    assert_false(cqt_tuner_read(tracker, &source, INT64_MAX, &pitch, NULL));
    assert_null(cqt_segmenter_create(0, 440, NULL));
    assert_null(cqt_segmenter_create(0.01, NAN, NULL));
    cqt_tracker_destroy(tracker);
    free(audio.samples);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_tone_at_any_rate_is_within_half_a_cent),
        cmocka_unit_test(a_pitch_does_not_depend_on_what_else_is_asked),
        cmocka_unit_test(a_growing_source_settles_to_what_the_file_gives),
        cmocka_unit_test(bad_samples_count_as_zero),
        cmocka_unit_test(outside_the_audio_and_in_scraps_of_it_nothing_is_pitched),
        cmocka_unit_test(a_failed_read_is_reported_and_forgotten),
        cmocka_unit_test(bad_parameters_are_errors),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
