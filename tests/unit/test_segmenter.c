#include "tests/unit/engines.h"

#include <math.h>

enum { MOST_NOTES = 16 };

/** A performance: its note, with fractions, at each time. NaN is a rest. */
typedef double performance(double seconds, float *amplitude);

/** `expected` lists note, start and end, and is checked at several hops. */
static void check_notes(performance *play, double seconds, const double (*expected)[3],
                        size_t count) {
    const double steps_seconds[] = {0.0001, 256.0 / 44100, 0.02};
    for (size_t trial = 0; trial < 3; trial++) {
        const double step = steps_seconds[trial];
        cqt_segmenter *segmenter = cqt_segmenter_create(step, 415, NULL);
        cqt_note_event notes[MOST_NOTES + 1];
        size_t found = 0;
        for (int i = 0; i * step < seconds && found < MOST_NOTES; i++) {
            cqt_pitch pitch = {.amplitude = 0.5F};
            const double note = play(i * step, &pitch.amplitude);
            pitch.hz = isnan(note) ? 0 : (float)cqt_note_to_hz(note, 415);
            found += cqt_segmenter_push(segmenter, pitch, &notes[found]);
        }
        while (found < MOST_NOTES && cqt_segmenter_finish(segmenter, &notes[found])) {
            found++;
        }
        cqt_segmenter_destroy(segmenter);
        assert_int_equal(found, count);
        for (size_t i = 0; i < count; i++) {
            assert_int_equal(notes[i].note, expected[i][0]);
            assert_near(notes[i].start_seconds, expected[i][1], 0.06);
            assert_near(notes[i].end_seconds, expected[i][2], 0.06);
            assert_near(notes[i].amplitude, 0.5, 0.1);
        }
    }
}

static double sing(double seconds, float *amplitude) {
    const double sway = sin(2 * M_PI * 5.5 * seconds);
    *amplitude *= (float)(0.75 + 0.25 * sway);
    if (seconds < 0.2 || (seconds > 2.2 && seconds < 2.3)) {
        return NAN;
    }
    return (seconds < 1.2 ? 60 : 62) + 0.8 * sway - 2 * exp((0.2 - seconds) / 0.03);
}

static void vibrato_tremolo_and_a_scoop_stay_in_their_note(void **state) {
    (void)state;
    check_notes(sing, 3, (const double[][3]){{60, 0.2, 1.2}, {62, 1.2, 2.2}, {62, 2.3, 3}}, 3);
}

static double sing_opera(double seconds, float *amplitude) {
    *amplitude = 0.45F;
    const double sway = sin(2 * M_PI * (4.5 + 0.4 * seconds) * seconds);
    return (seconds < 1 ? 69 : seconds < 2 ? 70 : 67) + (1 + seconds / 5) * sway;
}

static void vibrato_wider_than_a_semitone_is_its_centre(void **state) {
    (void)state;
    check_notes(sing_opera, 3, (const double[][3]){{69, 0, 1}, {70, 1, 2}, {67, 2, 3}}, 3);
}

static double trill(double seconds, float *amplitude) {
    *amplitude = 0.45F;
    return 70 + (int)(seconds / 0.08) % 2;
}

static void a_quick_trill_keeps_its_notes(void **state) {
    (void)state;
    const double notes[][3] = {{70, 0, 0.08}, {71, 0.08, 0.16}, {70, 0.16, 0.24}, {71, 0.24, 0.32}};
    check_notes(trill, 0.319, notes, 4);
}

static double strike(double seconds, float *amplitude) {
    *amplitude *= (float)exp(-4 * fmod(seconds, 0.4));
    return 48.3;
}

static void a_note_struck_again_is_a_new_one(void **state) {
    (void)state;
    check_notes(strike, 1.19, (const double[][3]){{48, 0, 0.4}, {48, 0.4, 0.8}, {48, 0.8, 1.2}}, 3);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(vibrato_tremolo_and_a_scoop_stay_in_their_note),
        cmocka_unit_test(vibrato_wider_than_a_semitone_is_its_centre),
        cmocka_unit_test(a_quick_trill_keeps_its_notes),
        cmocka_unit_test(a_note_struck_again_is_a_new_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
