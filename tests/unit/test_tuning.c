/** The live tuner, and the estimate of a recording's tuning. */
#include "tests/unit/tones.h"

#include <math.h>
#include <stdlib.h>

enum { RATE = 16000 };

/** The needle's worst error in cents from `from_seconds` on, while the audio arrives live. */
static double worst_needle_cents(recording audio, double from_seconds, double hz) {
    cqt_tracker *tracker = start_tracker(audio);
    cqt_source source = recording_source(&audio);
    source.growing = true;
    double worst = 0;
    for (source.samples = llround(from_seconds * RATE); source.samples < (int64_t)audio.count;
         source.samples += RATE / 60) {
        cqt_pitch reading;
        cqt_error error;
        assert_works(cqt_tuner_read(tracker, &source, source.samples, &reading, &error), error);
        worst = fmax(worst, fabs(1200 * log2(reading.hz / hz)));
    }
    cqt_tracker_destroy(tracker);
    free(audio.samples);
    return worst;
}

static void the_tuner_settles_within_150_ms(void **state) {
    (void)state;
    const double cents_before[] = {NAN, -1200, -700, -100, -20, 5, 200, 500, 1200};
    for (int note = 45; note <= 96; note += 17) {
        const double hz = cqt_note_to_hz(note, 440);
        for (size_t i = 0; i < sizeof cents_before / sizeof *cents_before; i++) {
            const double change = 0.5 + 0.003 * (double)i;
            recording audio = make_recording(RATE, 1);
            if (!isnan(cents_before[i])) {
                add_tone(audio, (tone){hz * exp2(cents_before[i] / 1200), .to_seconds = change});
            }
            add_tone(audio, (tone){hz, change, .to_seconds = 1});
            add_hiss(audio, 40);
            assert_near(worst_needle_cents(audio, change + 0.15, hz), 0, 1);
        }
    }
}

static void the_needle_is_calm_in_noise_and_vibrato(void **state) {
    (void)state;
    for (int note = 45; note <= 81; note += 12) {
        const double hz = cqt_note_to_hz(note, 440);
        recording noisy = make_recording(RATE, 2), swaying = make_recording(RATE, 2);
        add_tone(noisy, (tone){hz, .to_seconds = 2});
        add_hiss(noisy, 10);
        assert_near(worst_needle_cents(noisy, 0.5, hz), 0, 2);
        add_tone(swaying, (tone){hz, .to_seconds = 2, .vibrato_cents = 50});
        assert_near(worst_needle_cents(swaying, 0.5, hz), 0, 3);
    }
}

static void a_step_in_vibrato_is_followed_within_150_ms(void **state) {
    (void)state;
    for (int step = -2; step <= 2; step += 4) {
        for (int phase = 0; phase < 5; phase++) {
            const double change = 0.5 + 0.037 * phase;
            recording audio = make_recording(RATE, 1.2);
            add_tone(audio, (tone){cqt_note_to_hz(57 + step, 440), 0, change, .vibrato_cents = 40});
            add_tone(audio, (tone){220, change, 1.2, .vibrato_cents = 40});
            assert_near(worst_needle_cents(audio, change + 0.15, 220), 0, 35);
        }
    }
}

static void in_a_file_the_tuner_names_a_new_note_at_once(void **state) {
    (void)state;
    for (int step = -2; step <= 2; step++) {
        recording audio = make_recording(RATE, 1);
        const double hz = cqt_note_to_hz(57 + step, 440);
        add_tone(audio, (tone){220, .to_seconds = 0.5, .vibrato_cents = 20});
        add_tone(audio, (tone){hz, 0.5, 0.7, .vibrato_cents = 20});
        cqt_tracker *tracker = start_tracker(audio);
        const cqt_source source = recording_source(&audio);
        for (int ms = 400; ms < 680; ms += ms == 480 ? 50 : 10) {
            cqt_pitch reading;
            assert_true(cqt_tuner_read(tracker, &source, RATE * ms / 1000, &reading, NULL));
            assert_int_equal(cqt_nearest_note(reading.hz, 440).number, ms < 500 ? 57 : 57 + step);
        }
        cqt_tracker_destroy(tracker);
        free(audio.samples);
    }
}

static void the_tuner_lets_go_after_the_note(void **state) {
    (void)state;
    recording audio = make_recording(RATE, 1);
    add_tone(audio, (tone){220, .to_seconds = 0.5});
    cqt_tracker *tracker = start_tracker(audio);
    const cqt_source source = recording_source(&audio);
    cqt_pitch held, gone;
    assert_true(cqt_tuner_read(tracker, &source, RATE * 55 / 100, &held, NULL));
    assert_true(cqt_tuner_read(tracker, &source, RATE * 65 / 100, &gone, NULL));
    assert_near(held.hz, 220, 0.2);
    assert_true(gone.hz == 0);
    cqt_tracker_destroy(tracker);
    free(audio.samples);
}

static double estimated_a4_hz(recording audio) {
    const cqt_source source = recording_source(&audio);
    double a4_hz = NAN;
    cqt_error error;
    assert_works(cqt_estimate_a4(&source, audio.sample_rate, &a4_hz, &error), error);
    free(audio.samples);
    return a4_hz;
}

static void chords_and_vibrato_give_their_tuning(void **state) {
    (void)state;
    const int chords[4][4] = {
        {48, 60, 64, 67}, {45, 60, 64, 69}, {41, 57, 65, 72}, {43, 62, 65, 71}};
    for (int cents = -45; cents <= 45; cents += 18) {
        const double a4_hz = 440 * exp2(cents / 1200.0);
        recording together = make_recording(RATE, 4), alone = make_recording(RATE, 4);
        for (int bar = 0; bar < 4; bar++) {
            for (int voice = 0; voice < 4; voice++) {
                add_tone(together, (tone){cqt_note_to_hz(chords[bar][voice], a4_hz), bar,
                                          .to_seconds = bar + 1});
            }
            add_tone(alone, (tone){cqt_note_to_hz(chords[bar][3], a4_hz), bar, bar + 1,
                                   .vibrato_cents = 60});
        }
        add_hiss(together, 10);
        assert_near(1200 * log2(estimated_a4_hz(together) / a4_hz), 0, 1.5);
        assert_near(1200 * log2(estimated_a4_hz(alone) / a4_hz), 0, 3);
    }
}

static void silence_and_noise_have_no_tuning(void **state) {
    (void)state;
    assert_true(estimated_a4_hz(make_recording(RATE, 0)) == 0);
    assert_true(estimated_a4_hz(make_recording(RATE, 2)) == 0);
    for (int tenths = 5; tenths < 100; tenths *= 2) {
        recording audio = make_recording(RATE, tenths / 10.0);
        add_hiss(audio, 0);
        assert_true(estimated_a4_hz(audio) == 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_tuner_settles_within_150_ms),
        cmocka_unit_test(the_needle_is_calm_in_noise_and_vibrato),
        cmocka_unit_test(a_step_in_vibrato_is_followed_within_150_ms),
        cmocka_unit_test(in_a_file_the_tuner_names_a_new_note_at_once),
        cmocka_unit_test(the_tuner_lets_go_after_the_note),
        cmocka_unit_test(chords_and_vibrato_give_their_tuning),
        cmocka_unit_test(silence_and_noise_have_no_tuning),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
