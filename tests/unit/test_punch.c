/* How singing is laid on the timeline when the devices' times jitter, slip and leap. */
#include "app/sound/capture/punch.h"
#include "tests/unit/support.h"

#include <math.h>

enum { RATE = 16000, SECONDS = 3, SAMPLES = SECONDS * RATE };

/** What was laid of a microphone whose samples tell their own time, in tens of seconds. */
typedef struct {
    float stereo[SAMPLES][2];
} laid_ramp;

static void sing(double (*position_at)(double seconds), laid_ramp *result) {
    take *microphone = take_create((audio_format){RATE, 2}, 0, NULL);
    for (int i = 0; i < SAMPLES; i++) {
        result->stereo[i][0] = result->stereo[i][1] = (float)i / RATE / 10;
    }
    assert_true(take_append(microphone, result->stereo[0], SAMPLES, NULL));
    punch_in punch = {.laid = take_create((audio_format){RATE, 2}, 0, NULL)};
    while (punch.next + PUNCH_PIECE_SAMPLES <= SAMPLES) {
        assert_true(punch_lay(&punch, microphone, position_at((double)punch.next / RATE), 1, NULL));
    }
    assert_true(take_read(punch.laid, 0, SAMPLES, result->stereo[0], NULL));
    punch_abandon(&punch);
    take_destroy(punch.laid);
    take_destroy(microphone);
}

static double sung_at(const laid_ramp *laid, double position_seconds) {
    return 10.0 * laid->stereo[lround(position_seconds * RATE)][0];
}

/** The greatest step in the microphone's time from one sample to the next, in samples. */
static double roughness(const laid_ramp *laid, double from_seconds, double to_seconds) {
    double worst = 0;
    for (long i = lround(from_seconds * RATE); i < lround(to_seconds * RATE); i++) {
        worst = fmax(worst, fabs(10.0 * RATE * (laid->stereo[i + 1][0] - laid->stereo[i][0])));
    }
    return worst;
}

static double jittery(double seconds) {
    if (seconds > 1 && seconds < 1.02) {
        return NAN;
    }
    return seconds - (seconds > 1.5 && seconds < 1.8 ? 0.03 : 0) + (seconds > 2 ? 0.01 : 0);
}

static void jitter_changes_no_sample(void **state) {
    (void)state;
    static laid_ramp laid;
    sing(jittery, &laid);
    assert_near(roughness(&laid, 0.02, 2.9), 1, 0.01);
    assert_near(sung_at(&laid, 2.9), 2.9, 1e-5);
}

static double starting_late(double seconds) {
    return seconds + (seconds < 0.08 ? 0.01 : 0);
}

static double starting_early(double seconds) {
    return seconds - (seconds < 0.08 ? 0 : 0.01);
}

static void a_run_that_began_on_a_wrong_time_is_moved_whole(void **state) {
    (void)state;
    static laid_ramp laid;
    sing(starting_late, &laid);
    assert_near(sung_at(&laid, 0.05), 0.05, 1e-4);
    assert_near(roughness(&laid, 0.02, 2.9), 1, 0.01);
    sing(starting_early, &laid);
    assert_near(sung_at(&laid, 0.05), 0.06, 1e-4);
    assert_near(roughness(&laid, 0.02, 2.9), 1, 0.01);
}

static double slipping(double seconds) {
    return seconds + (seconds > 1 && seconds < 2 ? 0.04 : 0);
}

static void a_lasting_slip_is_mended_with_no_hole_and_no_click(void **state) {
    (void)state;
    static laid_ramp laid;
    sing(slipping, &laid);
    assert_near(sung_at(&laid, 0.5), 0.5, 1e-4);
    assert_near(sung_at(&laid, 1.9), 1.86, 1e-4);
    assert_near(sung_at(&laid, 2.9), 2.9, 1e-4);
    assert_true(roughness(&laid, 0.02, 2.9) < 1.1 + 0.04 * RATE / PUNCH_PIECE_SAMPLES);
}

static double pausing_and_going_back(double seconds) {
    return seconds < 2 ? seconds : seconds < 2.4 ? NAN : seconds - 2;
}

static void a_passage_sung_again_is_replaced_and_a_pause_lays_nothing(void **state) {
    (void)state;
    static laid_ramp laid;
    sing(pausing_and_going_back, &laid);
    assert_near(sung_at(&laid, 0.3), 0.3, 1e-4);
    assert_near(sung_at(&laid, 0.5), 2.5, 1e-4);
    assert_near(sung_at(&laid, 1.9), 1.9, 1e-4);
    assert_near(sung_at(&laid, 2.05), 0, 0);
    /* Each join, of two seconds in the microphone, is spread over two milliseconds. */
    assert_true(fmax(roughness(&laid, 0, 0.9), roughness(&laid, 1.1, 2.9)) < 2.1 / 0.002);
}

static void a_change_of_speed_leaves_no_hole(void **state) {
    (void)state;
    static laid_ramp tone;
    for (int i = 0; i < SAMPLES; i++) {
        tone.stereo[i][0] = tone.stereo[i][1] = (float)sin(2 * M_PI * 500 * i / RATE);
    }
    take *microphone = take_create((audio_format){RATE, 2}, 0, NULL);
    assert_true(take_append(microphone, tone.stereo[0], SAMPLES, NULL));
    punch_in punch = {.laid = take_create((audio_format){RATE, 2}, 0, NULL)};
    const double speeds[] = {0.75, 0.5, 1};
    for (double position_seconds = 0; punch.next + PUNCH_PIECE_SAMPLES <= SAMPLES;) {
        const double speed = speeds[punch.next / RATE];
        assert_true(punch_lay(&punch, microphone, position_seconds, speed, NULL));
        position_seconds += speed * PUNCH_PIECE_SAMPLES / RATE;
    }
    assert_true(take_read(punch.laid, 0, SAMPLES, tone.stereo[0], NULL));
    for (int first = RATE / 10; first < 2 * RATE; first += RATE / 200) {
        float peak = 0;
        for (int i = first; i < first + RATE / 200; i++) {
            peak = fmaxf(peak, fabsf(tone.stereo[i][0]));
        }
        assert_true(peak > 0.2F);
    }
    punch_abandon(&punch);
    take_destroy(punch.laid);
    take_destroy(microphone);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(jitter_changes_no_sample),
        cmocka_unit_test(a_run_that_began_on_a_wrong_time_is_moved_whole),
        cmocka_unit_test(a_lasting_slip_is_mended_with_no_hole_and_no_click),
        cmocka_unit_test(a_change_of_speed_leaves_no_hole),
        cmocka_unit_test(a_passage_sung_again_is_replaced_and_a_pause_lays_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
