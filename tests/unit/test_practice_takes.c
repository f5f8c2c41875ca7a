/* The listener on takes that grow and are sung over, the strobe, and laying two takes together. */
#include "app/practice/listener.h"
#include "app/practice/strobe.h"
#include "app/practice/warp.h"
#include "tests/unit/support.h"
#include "tests/unit/tones.h"

#include <math.h>
#include <stdlib.h>

enum { RATE = 16000, NOTES = 4, PIECE_SAMPLES = RATE / 10 };

static const double tune[NOTES] = {60, 64, 62, 67};

static recording sing(const double *notes, double start_seconds, double note_seconds) {
    const recording audio = make_recording(RATE, start_seconds + NOTES * note_seconds + 0.5);
    for (int i = 0; i < NOTES; i++) {
        const double start = start_seconds + i * note_seconds;
        if (notes[i] > 0) {
            add_tone(audio, (tone){cqt_note_to_hz(notes[i], 0), start,
                                   .to_seconds = start + 0.85 * note_seconds});
        }
    }
    return audio;
}

static take *take_of(recording audio) {
    take *made = take_create((audio_format){.sample_rate = RATE, .channels = 1}, 0, NULL);
    assert_true(take_append(made, audio.samples, audio.count, NULL));
    take_finish(made);
    free(audio.samples);
    return made;
}

/** Sings over `laid` from its start, up to `end_seconds`. */
static const assessment *sing_over(listener *ear, take *laid, const double *notes,
                                   double end_seconds) {
    const recording audio = sing(notes, 0.5, 0.6);
    for (size_t at = 0; (double)at < end_seconds * RATE; at += PIECE_SAMPLES) {
        assert_true(take_overwrite(laid, (int64_t)at, audio.samples + at, PIECE_SAMPLES, NULL));
        listener_follow(ear,
                        &(listener_subject){.audio.audio = laid,
                                            .head_seconds = (double)(at + PIECE_SAMPLES) / RATE});
        assert_true(listener_wait(ear, 60, NULL));
    }
    free(audio.samples);
    return listener_read(ear);
}

static void verdicts_come_while_singing_and_a_new_attempt_replaces_them(void **state) {
    (void)state;
    cqt_target targets[NOTES];
    for (int i = 0; i < NOTES; i++) {
        targets[i] =
            (cqt_target){0.5 + 0.6 * i, 1.1 + 0.6 * i, (int)tune[i], cqt_note_to_hz(tune[i], 0)};
    }
    listener *ear = listener_create(NULL, NULL, NULL);
    assert_true(listener_set_rules(
        ear, &(assessment_rules){NULL, 0, 25, targets, NOTES, .timing = CQT_TARGET_TIME}, NULL));
    take *laid = take_create((audio_format){.sample_rate = RATE, .channels = 1}, 0, NULL);

    const assessment *judged = sing_over(ear, laid, (double[]){48, 51.4, 0, 59}, 1.45);
    assert_int_equal(judged->summary.notes, 2);
    assert_int_equal(judged->ranked[0].verdict, CQT_FLAT);
    assert_near(judged->ranked[0].cents, -60, 2);
    assert_near(judged->targets[3].note.hz, cqt_note_to_hz(55, 0), 1e-6);
    assert_false(judged->targets[3].missed);

    judged = sing_over(ear, laid, (double[]){48, 52, 0, 59}, 3.2);
    const cqt_verdict worst_first[] = {CQT_WRONG, CQT_MISSED, CQT_GOOD, CQT_GOOD};
    for (size_t i = 0; i < NOTES; i++) {
        assert_int_equal(judged->ranked[i].verdict, worst_first[i]);
    }
    assert_int_equal(judged->bar_count, 3);
    assert_int_equal(assessment_target_at(judged, 1.8, 0)->note, 62);
    listener_destroy(ear);
    take_destroy(laid);
}

static void the_strobe_shows_a_tenth_of_a_cent(void **state) {
    (void)state;
    for (int tenths = -1; tenths <= 1; tenths++) {
        const double hz = 220 * exp2(tenths / 12000.0);
        recording audio = make_recording(RATE, 2.5);
        add_tone(audio, (tone){hz, 0, 2.5, .lowest_harmonic = tenths < 0 ? 2 : 1});
        add_hiss(audio, 30);
        const cqt_source source = recording_source(&audio);
        strobe_state strobe = {0};
        for (int frame = 0; frame <= 60; frame++) {
            assert_true(strobe_read(&strobe, &source, RATE, 0.2 + frame / 30.0, 220.1, 220, NULL));
        }
        assert_near(strobe.shown.cents, tenths / 10.0, 0.02);
        assert_near(remainder(strobe.shown.phases[3], 1), 8 * 2 * (hz - 220), 0.03);
        free(audio.samples);
    }
}

static void a_slower_and_later_take_is_laid_over_the_first(void **state) {
    (void)state;
    take *first = take_of(sing(tune, 0.3, 0.5));
    take *second = take_of(sing((double[]){60, 63.6, 62, 67}, 1.7, 0.75));
    take_channel laid = {.audio =
                             take_align((take_channel){.audio = first},
                                        (take_channel){.audio = second}, (progress_hook){0}, NULL)};
    const cqt_source source = take_source(&laid);
    performance sung;
    assert_true(performance_measure(&(performance_request){&source, RATE, .end_seconds = INFINITY},
                                    &sung, NULL));
    assert_int_equal(sung.notes.count, NOTES);
    for (size_t i = 0; i < NOTES; i++) {
        assert_near(sung.notes.notes[i].start_seconds, 0.3 + 0.5 * (double)i, 0.06);
    }
    assert_near(cqt_hz_to_note(sung.notes.notes[1].hz, 0), 63.6, 0.03);
    performance_release(&sung);
    take_destroy(laid.audio);
    take_destroy(first);
    take_destroy(second);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(verdicts_come_while_singing_and_a_new_attempt_replaces_them),
        cmocka_unit_test(the_strobe_shows_a_tenth_of_a_cent),
        cmocka_unit_test(a_slower_and_later_take_is_laid_over_the_first),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
