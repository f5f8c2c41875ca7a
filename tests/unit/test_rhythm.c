#include "compute/rhythm/decode.h"
#include "tests/unit/support.h"

#include <tonefall/rhythm.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { RATE = 8000, SECONDS = 16, SAMPLES = RATE * SECONDS, MOST_BEATS = 64 };

static float audio[SAMPLES];

static bool read_audio(void *context, int64_t first, size_t count, float *out, cqt_error *error) {
    (void)context;
    (void)error;
    memcpy(out, audio + first, count * sizeof *out);
    return true;
}

static cqt_beats *find(int64_t samples) {
    cqt_beats *found =
        cqt_find_beats(&(cqt_source){.read = read_audio, .samples = samples}, RATE, NULL, 0, NULL);
    assert_non_null(found);
    return found;
}

/** A metronome whose tempo goes evenly from one value to another. It starts with a pick-up. */
static size_t click(double first_bpm, double last_bpm, unsigned per_bar, double level,
                    cqt_beat *beats) {
    memset(audio, 0, sizeof audio);
    size_t count = 0;
    double at = 0.5;
    while (at < SECONDS - 0.2) {
        const unsigned number = (unsigned)(count + per_bar - 1) % per_bar + 1;
        beats[count++] = (cqt_beat){at, number};
        for (int i = 0; i < RATE / 10; i++) {
            const double tone = sin(2 * M_PI * (number == 1 ? 1500 : 1000) * i / RATE);
            audio[lround(at * RATE) + i] =
                (float)(level * (number == 1 ? 1 : 0.4) * tone * exp(-80.0 * i / RATE));
        }
        at += 60 / (first_bpm + (last_bpm - first_bpm) * at / SECONDS);
    }
    return count;
}

static void assert_follows(double first_bpm, double last_bpm, unsigned per_bar, double level) {
    cqt_beat played[MOST_BEATS];
    const size_t count = click(first_bpm, last_bpm, per_bar, level, played);
    cqt_beats *found = find(SAMPLES);
    assert_int_equal(found->count, count);
    for (size_t i = 0; i < count; i++) {
        assert_near(found->beats[i].seconds, played[i].seconds, 0.025);
        assert_int_equal(found->beats[i].number, played[i].number);
    }
    assert_int_equal(cqt_beats_per_bar(*found), per_bar);
    if (first_bpm == last_bpm) {
        assert_near(cqt_beats_tempo(*found), first_bpm, 0.2);
    }
    cqt_beats_destroy(found);
}

static void test_bars_of_each_length_at_any_level(void **state) {
    (void)state;
    assert_follows(84, 84, 2, 0.9);
    assert_follows(137, 137, 3, 0.001);
    assert_follows(110, 110, 4, 0.1);
    assert_follows(140, 140, 6, 0.5);
}

static void test_a_changing_tempo_is_followed(void **state) {
    (void)state;
    assert_follows(90, 140, 4, 0.5);
}

static void test_silence_noise_and_a_held_tone_have_no_beats(void **state) {
    (void)state;
    uint64_t seed = 1;
    for (int kind = 0; kind < 4; kind++) {
        for (int i = 0; i < SAMPLES; i++) {
            audio[i] = (float)(kind == 0   ? 0
                               : kind == 1 ? random_between(&seed, -1, 1)
                                           : sin(0.3 * i));
        }
        cqt_beats *found = find(kind == 3 ? 0 : SAMPLES / 2);
        assert_int_equal(found->count, 0);
        assert_near(cqt_beats_tempo(*found), 0, 0);
        cqt_beats_destroy(found);
    }
    assert_null(cqt_find_beats(&(cqt_source){.read = read_audio}, NAN, NULL, 0, NULL));
}

static void test_the_shorter_side_of_a_half_beat_slip_is_ruled_out(void **state) {
    (void)state;
    enum { BEATS = 40, FRAMES = 25 * (BEATS + 1) };
    cqt_beat beats[BEATS];
    for (int slip = 0; slip < 2; slip++) {
        beat_odds odds[FRAMES] = {0};
        for (int i = 0; i < BEATS; i++) {
            beats[i].seconds = 0.5 * i + (slip && i >= 25 ? 0.24 : 0);
        }
        assert_int_equal(beat_rule_out_slips(odds, FRAMES, beats, BEATS), slip);
        for (int i = 0; i < BEATS; i++) {
            assert_int_equal(odds[lround(50 * beats[i].seconds)].beat < 0, slip && i >= 25);
        }
    }
}

static void test_positions_go_on_beyond_the_ends(void **state) {
    (void)state;
    const cqt_beats beats = {(cqt_beat[]){{1, 3}, {1.5, 1}, {2.5, 2}}, 3};
    const double pairs[][2] = {{0, -2}, {1, 0}, {1.25, 0.5}, {2, 1.5}, {2.5, 2}, {4.5, 4}};
    for (size_t i = 0; i < sizeof pairs / sizeof *pairs; i++) {
        assert_near(cqt_beats_position(beats, pairs[i][0]), pairs[i][1], 1e-12);
        assert_near(cqt_beats_seconds(beats, pairs[i][1]), pairs[i][0], 1e-12);
    }
    assert_near(cqt_beats_position((cqt_beats){0}, 3), 6, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_bars_of_each_length_at_any_level),
        cmocka_unit_test(test_a_changing_tempo_is_followed),
        cmocka_unit_test(test_silence_noise_and_a_held_tone_have_no_beats),
        cmocka_unit_test(test_the_shorter_side_of_a_half_beat_slip_is_ruled_out),
        cmocka_unit_test(test_positions_go_on_beyond_the_ends),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
