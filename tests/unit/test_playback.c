/* What playback sends to the device, and where it says the playhead is; and the demo signal. */
#include "app/sound/capture/demo.h"
#include "app/sound/playback/playback_reader.h"
#include "app/sound/playback/transport.h"
#include "tests/unit/support.h"

#include <complex.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { RATE = 48000, LEFT = 0, RIGHT = 1 };

static const play_range WHOLE = {0, INFINITY, false};

/** Appends a second in which channel c has a sine of amplitude 0.5 at `hz[c]`. */
static void append_sines(take *audio, audio_format format, const double *hz) {
    float *samples = malloc(sizeof(float) * format.sample_rate * format.channels);
    for (size_t i = 0; i < format.sample_rate; i++) {
        for (size_t c = 0; c < format.channels; c++) {
            samples[i * format.channels + c] =
                (float)(0.5 * sin(2 * M_PI * hz[c] * (double)i / format.sample_rate));
        }
    }
    assert_true(take_append(audio, samples, format.sample_rate, NULL));
    free(samples);
}

/** A finished take: a second of sines, between two of silence if `framed`. */
static take *sines(audio_format format, const double *hz, bool framed) {
    take *audio = take_create(format, 0, NULL);
    assert_true(!framed || take_append_gap(audio, format.sample_rate, NULL));
    append_sines(audio, format, hz);
    assert_true(!framed || take_append_gap(audio, format.sample_rate, NULL));
    take_finish(audio);
    return audio;
}

/** At least the first `seconds` that a course plays, at RATE. Free it. */
static float *listen(play_course course, double seconds) {
    const size_t blocks = (size_t)(seconds * RATE) / BLOCK_SAMPLES + 1;
    float *stereo = malloc(blocks * sizeof(float[BLOCK_FLOATS]));
    playback_reader *run = playback_reader_create(&course, RATE, NULL);
    for (size_t b = 0; b < blocks; b++) {
        output_block block;
        assert_int_equal(playback_reader_fill(run, &block, NULL), READER_FILLED);
        memcpy(stereo + b * BLOCK_FLOATS, block.stereo, sizeof block.stereo);
    }
    playback_reader_destroy(run);
    return stereo;
}

/** The amplitude at `hz` in a Hann window. */
static double amplitude(const float *stereo, int channel, double hz, double from, double to) {
    const long first = lround(from * RATE), count = lround((to - from) * RATE);
    double complex sum = 0;
    for (long i = 0; i < count; i++) {
        sum += stereo[2 * (first + i) + channel] * (1 - cos(2 * M_PI * (double)i / (double)count)) *
               cexp(2 * M_PI * I * hz * (double)i / RATE);
    }
    return 2 * cabs(sum) / (double)count;
}

static void the_take_is_played_sample_for_sample(void **state) {
    (void)state;
    take *audio = sines((audio_format){RATE, 2}, (double[]){440, 1000}, false);
    float *heard = listen((play_course){1, audio, WHOLE, 0, 1}, 1.1), kept[RATE];
    assert_true(take_read(audio, 0, RATE / 2, kept, NULL));
    assert_memory_equal(heard, kept, sizeof kept);
    assert_near(amplitude(heard, LEFT, 440, 1, 1.1), 0, 0);
    free(heard);
    take_destroy(audio);
}

static void any_rate_plays_at_its_pitch_and_mono_on_both_sides(void **state) {
    (void)state;
    static const unsigned rates[] = {100, 8000, 44100, 768000};
    for (size_t i = 0; i < sizeof rates / sizeof *rates; i++) {
        take *audio = sines((audio_format){rates[i], 1}, (double[]){20}, true);
        float *heard = listen((play_course){1, audio, WHOLE, 0, 1}, 2);
        assert_near(amplitude(heard, LEFT, 20, 1.2, 1.8), 0.5, 0.01);
        assert_near(amplitude(heard, RIGHT, 20, 1.2, 1.8), 0.5, 0.01);
        free(heard);
        take_destroy(audio);
    }
}

static void every_channel_of_many_is_heard(void **state) {
    (void)state;
    double hz[AUDIO_MAX_CHANNELS];
    for (size_t c = 0; c < AUDIO_MAX_CHANNELS; c++) {
        hz[c] = 200 + 100 * (double)c;
    }
    static const unsigned counts[] = {3, 4, 5, 6, 7, 8, 9, 24, AUDIO_MAX_CHANNELS};
    for (size_t i = 0; i < sizeof counts / sizeof *counts; i++) {
        take *audio = sines((audio_format){16000, counts[i]}, hz, false);
        float *heard = listen((play_course){1, audio, WHOLE, 0, 1}, 0.2);
        for (size_t c = 0; c < counts[i]; c++) {
            assert_true(amplitude(heard, LEFT, hz[c], 0.1, 0.2) +
                            amplitude(heard, RIGHT, hz[c], 0.1, 0.2) >
                        0.01);
        }
        assert_near(amplitude(heard, RIGHT, hz[0], 0.1, 0.2), 0, 0.001);
        free(heard);
        take_destroy(audio);
    }
}

static void a_loop_keeps_its_length_and_does_not_click(void **state) {
    (void)state;
    enum { LOOP_SAMPLES = 4860 }; /* 20.25 periods, so its ends do not meet. */
    take *audio = sines((audio_format){RATE, 1}, (double[]){200}, false);
    const play_range loop = {0.5, 0.5 + (double)LOOP_SAMPLES / RATE, true};
    float *heard = listen((play_course){1, audio, loop, 0.5, 1}, 1);
    for (size_t i = RATE / 2; i < RATE; i++) {
        assert_near(heard[2 * i], heard[2 * (i - LOOP_SAMPLES)], 0);
        assert_near(heard[2 * i], heard[2 * (i - 1)], 0.02);
    }
    assert_true(amplitude(heard, LEFT, 200, 0.92, 0.98) > 0.4);
    free(heard);
    take_destroy(audio);
}

static void slow_playback_keeps_pitch_level_and_time(void **state) {
    (void)state;
    take *audio = sines((audio_format){44100, 2}, (double[]){440, 660}, true);
    static const double speeds[] = {0.75, 0.5};
    for (size_t s = 0; s < 2; s++) {
        const double speed = speeds[s], middle = 0.7 / speed, end = 1.4 / speed;
        float *heard = listen((play_course){1, audio, WHOLE, 0.8, speed}, end);
        assert_near(amplitude(heard, LEFT, 440, middle - 0.4, middle + 0.4), 0.5, 0.03);
        assert_near(amplitude(heard, RIGHT, 660, middle - 0.4, middle + 0.4), 0.5, 0.03);
        double energy = 0, moment = 0;
        for (size_t i = 0; i < (size_t)(end * RATE); i++) {
            energy += heard[2 * i] * heard[2 * i];
            moment += heard[2 * i] * heard[2 * i] * (double)i / RATE;
        }
        assert_near(moment / energy * speed, 0.7, 0.015);
        free(heard);
    }
    take_destroy(audio);
}

static void playback_waits_for_a_growing_take(void **state) {
    (void)state;
    take *audio = take_create((audio_format){RATE, 1}, 0, NULL);
    playback_reader *run =
        playback_reader_create(&(play_course){1, audio, WHOLE, 0, 1}, RATE, NULL);
    output_block block;
    size_t played = 0;
    for (size_t seconds = 1; seconds <= 2; seconds++) {
        append_sines(audio, (audio_format){RATE, 1}, (double[]){100});
        for (; playback_reader_fill(run, &block, NULL) == READER_FILLED; played += BLOCK_SAMPLES) {
            assert_near(block.mark.position_seconds, (double)played / RATE, 1e-9);
            assert_near(block.stereo[0], 0.5 * sin(2 * M_PI * 100 * (double)played / RATE), 1e-6);
        }
        assert_int_equal(played, seconds * RATE / BLOCK_SAMPLES * BLOCK_SAMPLES);
    }
    playback_reader_destroy(run);
    take_destroy(audio);
}

static transport *start_playing(transport_pace pace, double now) {
    transport *deck = calloc(1, sizeof *deck);
    *deck = (transport){.course.speed = 1, .pace = pace};
    transport_set_take(deck, sines((audio_format){8000, 1}, (double[]){440}, true), now);
    transport_set_playing(deck, true, now);
    return deck;
}

static void destroy_deck(transport *deck) {
    take_destroy(deck->course.audio);
    free(deck);
}

static void with_no_device_the_playhead_follows_the_clock(void **state) {
    (void)state;
    transport *deck = start_playing(PACE_CLOCK, 100);
    assert_near(transport_playhead(deck, 100.5), 0.5, 1e-9);
    transport_set_speed(deck, 0.5, 101);
    assert_near(transport_playhead(deck, 102), 1.5, 1e-9);
    transport_set_playing(deck, false, 102);
    assert_near(transport_playhead(deck, 110), 1.5, 1e-9);
    assert_near(transport_heard_at(deck, 100.25), 0.25, 1e-9);
    assert_true(isnan(transport_heard_at(deck, 103)));

    transport_set_range(deck, (play_range){2, 2.5, true}, 110);
    transport_set_playing(deck, true, 110);
    assert_false(transport_advance(deck, 113.2));
    assert_near(transport_playhead(deck, 113.2), 2.1, 1e-9);

    transport_set_range(deck, WHOLE, 113.2);
    assert_true(transport_advance(deck, 120));
    assert_near(transport_playhead(deck, 121), 3, 0);
    transport_set_playing(deck, true, 130);
    assert_near(transport_playhead(deck, 131), 0.5, 1e-9);
    destroy_deck(deck);
}

static void with_a_device_the_playhead_is_what_is_heard(void **state) {
    (void)state;
    transport *deck = start_playing(PACE_DEVICE, 100);
    for (int i = 0; i < 10; i++) {
        history_add(&deck->history,
                    (play_mark){deck->course.pass, 0.1 * i, 1, 100.2 + 0.1 * i, 0.1});
    }
    assert_near(transport_playhead(deck, 100.1), 0, 0);
    assert_near(transport_playhead(deck, 100.75), 0.55, 1e-9);
    assert_near(transport_playhead(deck, 105), 1, 1e-9);

    /* What the device already holds will still be heard, so the pause comes after it. */
    transport_set_playing(deck, false, 101);
    assert_near(transport_playhead(deck, 101), 1, 1e-9);
    transport_set_playing(deck, true, 101);
    transport_seek(deck, 2, 101);
    assert_near(transport_playhead(deck, 101.1), 2, 0);
    assert_near(transport_heard_at(deck, 101.1), 0.9, 1e-9);
    destroy_deck(deck);
}

static void the_demo_is_eight_sines_and_then_music_in_pieces_of_any_size(void **state) {
    (void)state;
    enum { SAMPLES = 9 * RATE, PIECE = 777 };
    float *all = malloc(sizeof(float[2 * SAMPLES])), piece[2 * PIECE];
    demo_render(0, SAMPLES, all);
    for (int octave = 0; octave < 8; octave++) {
        assert_near(amplitude(all, LEFT, 55 << octave, 1, 2), 0.1, 0.001);
    }
    assert_true(amplitude(all, LEFT, 659.26, 6.5, 6.6) > 0.05); /* The tune's long E. */
    for (size_t first = 0; first + PIECE <= SAMPLES; first += PIECE) {
        demo_render((int64_t)first, PIECE, piece);
        for (size_t i = 0; i < 2 * (size_t)PIECE; i++) {
            assert_near(piece[i], all[2 * first + i], 1e-6);
            assert_near(piece[i], 0, 0.9);
        }
    }
    free(all);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_take_is_played_sample_for_sample),
        cmocka_unit_test(any_rate_plays_at_its_pitch_and_mono_on_both_sides),
        cmocka_unit_test(every_channel_of_many_is_heard),
        cmocka_unit_test(a_loop_keeps_its_length_and_does_not_click),
        cmocka_unit_test(slow_playback_keeps_pitch_level_and_time),
        cmocka_unit_test(playback_waits_for_a_growing_take),
        cmocka_unit_test(with_no_device_the_playhead_follows_the_clock),
        cmocka_unit_test(with_a_device_the_playhead_is_what_is_heard),
        cmocka_unit_test(the_demo_is_eight_sines_and_then_music_in_pieces_of_any_size),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
