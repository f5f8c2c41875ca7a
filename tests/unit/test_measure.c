#include "tests/unit/fuzz.h"
#include "tests/unit/support.h"

#include <math.h>
#include <stdlib.h>
#include <tonefall/measure.h>

enum { NOTES = 40, MOST_STEPS = 16000 };

#define STEP_SECONDS 0.005

typedef struct {
    double start, seconds, note, drift, vibrato_hz, vibrato_cents, scoop, scoop_seconds;
} made_note;

static void add_note(cqt_pitch *pitches, made_note note) {
    for (size_t i = 0; (double)i * STEP_SECONDS < note.seconds; i++) {
        const double time = (double)i * STEP_SECONDS;
        double cents = note.drift * (time - note.seconds / 2) +
                       note.vibrato_cents * sin(2 * M_PI * note.vibrato_hz * time + note.note * 99);
        cents -= note.scoop * (fmax(0, 1 - time / (note.scoop_seconds + 1e-9)) +
                               exp((time - note.seconds) / 0.02));
        pitches[(size_t)(note.start / STEP_SECONDS) + i] =
            (cqt_pitch){(float)cqt_note_to_hz(note.note + cents / 100, 0), 0.98F, 0.1F};
    }
}

static void measures_any_note_whole_and_without_its_scoop(void **state) {
    (void)state;
    uint64_t seed = 1;
    for (int i = 0; i < 300; i++) {
        const made_note note = {0.2,
                                random_between(&seed, 0.6, i % 3 ? 0.8 : 2.5),
                                random_between(&seed, 60, 61),
                                i % 5 ? 0 : random_between(&seed, -20, 20),
                                random_between(&seed, 4.5, 7.5),
                                i % 4 ? random_between(&seed, 15, 100) : 0,
                                i % 2 ? random_between(&seed, 50, 200) : 0,
                                random_between(&seed, 0.04, 0.13)};
        cqt_pitch pitches[600] = {0};
        add_note(pitches, note);
        cqt_measurements found;
        assert_true(
            cqt_measure_notes((cqt_contour){pitches, 600, 0, STEP_SECONDS}, 0, &found, NULL));
        assert_int_equal(found.count, 1);
        assert_near(100 * cqt_hz_to_note(found.notes->hz, 0), 100 * note.note, 2);
        assert_near(found.notes->drift_cents_per_second, note.drift, 5);
        assert_near(found.notes->vibrato_hz, note.vibrato_cents > 0 ? note.vibrato_hz : 0, 0.1);
        assert_near(found.notes->vibrato_cents, note.vibrato_cents, 0.1 * note.vibrato_cents);
        assert_near(found.notes->db, -20, 0.01);
        cqt_measurements_release(&found);
    }
}

/** Sings a random tune with mistakes, and returns how many verdicts are not the expected ones. */
static size_t misjudged(uint64_t seed, cqt_timing timing, double late_seconds) {
    static const int steps[] = {-4, -2, -2, -1, 0, 0, 1, 2, 2, 3, 5, -5};
    cqt_pitch *pitches = calloc(MOST_STEPS, sizeof *pitches);
    cqt_target targets[NOTES];
    cqt_verdict expected[NOTES];
    const bool own = timing == CQT_OWN_TIME;
    double tempo = own ? random_between(&seed, 0.65, 1.5) : 1, time = 1;
    double sung_time = own ? random_between(&seed, 0, 5) : 1.06;
    for (int i = 0, note = 60; i < NOTES; i++) {
        const double seconds = 0.3 * (double)(1 + random_index(&seed, 3));
        note += steps[random_index(&seed, sizeof steps / sizeof *steps)];
        targets[i] = (cqt_target){time, time + seconds, note, cqt_note_to_hz(note, 0)};
        expected[i] =
            random_unit(&seed) < 0.7 ? CQT_GOOD : (cqt_verdict)(1 + random_index(&seed, 4));
        const double errors[] = {random_between(&seed, -0.2, 0.2), -0.6, 0.4, i % 2 ? 2 : -3};
        const double taken = seconds * tempo * (own ? random_between(&seed, 0.9, 1.1) : 1);
        if (expected[i] != CQT_MISSED) {
            add_note(pitches, (made_note){sung_time, taken - 0.07, note - 12 + errors[expected[i]],
                                          .scoop = 0});
        }
        time += seconds;
        sung_time += taken;
        tempo *= own ? random_between(&seed, 0.98, 1.02) : 1;
    }
    for (size_t i = 0; i < NOTES; i++) {
        targets[i].start_seconds -= late_seconds;
        targets[i].end_seconds -= late_seconds;
    }
    cqt_comparison comparison = {
        {pitches, MOST_STEPS, 0, STEP_SECONDS}, {0}, targets, NOTES, timing, 25};
    cqt_result results[NOTES];
    assert_true(cqt_measure_notes(comparison.contour, 0, &comparison.sung, NULL));
    assert_true(cqt_compare(&comparison, results, NULL));
    size_t wrong = 0;
    for (size_t i = 0; i < NOTES; i++) {
        wrong += results[i].verdict != expected[i];
        assert_true(i == 0 || results[i].sung.start_seconds >= results[i - 1].sung.start_seconds);
        const double sung = cqt_sung_seconds(targets, results, NOTES, targets[i].start_seconds);
        assert_near(sung, results[i].sung.start_seconds, 1e-9);
    }
    cqt_measurements_release(&comparison.sung);
    free(pitches);
    return wrong;
}

static void finds_the_mistakes_at_any_tempo(void **state) {
    (void)state;
    size_t own = 0, along = 0;
    for (uint64_t seed = 1; seed <= 25; seed++) {
        own += misjudged(seed, CQT_OWN_TIME, 0);
        along += misjudged(seed, CQT_TARGET_TIME, 0) +
                 misjudged(seed, CQT_TARGET_TIME, 0.02 * (double)seed);
    }
    assert_int_equal(along, 0);
    assert_in_range(own, 0, 4); /* Of 1000: neighbouring mistakes can be read in two ways. */
}

static void sums_up_a_singer_who_sinks_past_a_semitone(void **state) {
    (void)state;
    cqt_result results[NOTES];
    for (int i = 0; i < NOTES; i++) {
        const double hz = cqt_note_to_hz(60 + i % 5 - 0.8 * i / (NOTES - 1), 0);
        results[i] = cqt_judge((cqt_measurement){i, i + 1, .hz = hz}, NULL, 0, 25);
    }
    const cqt_summary summary = cqt_summarize(results, NOTES, false);
    assert_near(summary.drift_cents, -80, 0.01);
    assert_int_equal(summary.verdicts[CQT_GOOD], 16);
    assert_near(summary.share_in_tune, 0.4, 1e-9);
    assert_near(summary.highest_hz, results[4].sung.hz, 0);
}

static void one_bad_note_is_no_drift(void **state) {
    (void)state;
    const double errors[] = {0, 0, -40, 0, 0, 100, 0, 0};
    cqt_result results[8];
    for (int i = 0; i < 8; i++) {
        results[i] = (cqt_result){.sung = {i, i + 1, .hz = 440},
                                  .cents = errors[i],
                                  .verdict = cqt_verdict_of(errors[i], 25)};
    }
    assert_near(cqt_summarize(results, 8, true).drift_cents, 0, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(measures_any_note_whole_and_without_its_scoop),
        cmocka_unit_test(finds_the_mistakes_at_any_tempo),
        cmocka_unit_test(sums_up_a_singer_who_sinks_past_a_semitone),
        cmocka_unit_test(one_bad_note_is_no_drift),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
