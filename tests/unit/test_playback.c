/* What playback sends to the device, and where it says the playhead is; and the demo signal. */
#include "app/formats/decoder.h"
#include "app/sound/capture/demo.h"
#include "app/sound/playback/heard_export.h"
#include "app/sound/playback/music_writer.h"
#include "app/sound/playback/tone_writer.h"
#include "app/sound/playback/transport.h"
#include "tests/unit/scratch.h"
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

static play_course course_of(take *audio, play_range range, double from, double speed) {
    return (play_course){
        .pass = 1, .audio = audio, .range = range, .from_seconds = from, .how.speed = speed};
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
    float *heard = listen(course_of(audio, WHOLE, 0, 1), 1.1), kept[RATE];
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
        float *heard = listen(course_of(audio, WHOLE, 0, 1), 2);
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
        float *heard = listen(course_of(audio, WHOLE, 0, 1), 0.2);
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
    float *heard = listen(course_of(audio, loop, 0.5, 1), 1);
    for (size_t i = RATE / 2; i < RATE; i++) {
        assert_near(heard[2 * i], heard[2 * (i - LOOP_SAMPLES)], 0);
        assert_near(heard[2 * i], heard[2 * (i - 1)], 0.02);
    }
    assert_true(amplitude(heard, LEFT, 200, 0.92, 0.98) > 0.4);
    free(heard);
    take_destroy(audio);
}

/** The time at the middle of the left channel's energy. */
static double centre_seconds(const float *stereo, double from, double to) {
    double energy = 0, moment = 0;
    for (size_t i = (size_t)(from * RATE); i < (size_t)(to * RATE); i++) {
        energy += stereo[2 * i] * stereo[2 * i];
        moment += stereo[2 * i] * stereo[2 * i] * (double)i / RATE;
    }
    return moment / energy;
}

static void any_speed_and_shift_keep_level_and_the_playhead_on_the_sound(void **state) {
    (void)state;
    take *audio = sines((audio_format){44100, 2}, (double[]){440, 660}, true);
    static const hearing cases[] = {
        {.speed = 0.75},
        {.speed = 0.2},
        {.speed = 2},
        {.speed = 1, .shift_semitones = 24},
        {.speed = 0.6, .shift_semitones = -24},
        {.speed = 0.5, .tape = true},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        const double speed = cases[i].speed, middle = 0.7 / speed, end = 1.4 / speed;
        const double ratio = hearing_pitch_ratio(&cases[i]);
        play_course course = course_of(audio, WHOLE, 0.8, speed);
        course.how = cases[i];
        float *heard = listen(course, end);
        const double from = middle - 0.2, to = middle + 0.2;
        assert_near(amplitude(heard, LEFT, 440 * ratio, from, to), 0.5, 0.02);
        assert_near(amplitude(heard, RIGHT, 660 * ratio, from, to), 0.5, 0.02);
        assert_near(centre_seconds(heard, 0, end) * speed, 0.7, 0.008);
        free(heard);
    }
    take_destroy(audio);
}

static void notes_and_clicks_follow_speed_shift_loop_and_count_in(void **state) {
    (void)state;
    take *audio = sines((audio_format){8000, 1}, (double[]){1000}, true);
    play_course course = course_of(audio, (play_range){1, 1.5, true}, 1, 0.5);
    course.how.shift_semitones = 12;
    course.take_muted = true;
    course.count_in = (play_count_in){2, 0.128};
    const timed_event notes[] = {{1.1, 1.2, 220, 220, 0, 0, NULL}, {1.6, 2, 300, 300, 0, 0, NULL}};
    course.parts[PART_NOTES] = (player_part){event_list_of(notes, 2, NULL), SYNTH_ORGAN, 1};
    const timed_event beat = {.start_seconds = 1.4, .end_seconds = 1.4};
    course.parts[PART_METRONOME] = (player_part){event_list_of(&beat, 1, NULL), SYNTH_CLICK, 1};
    float *heard = listen(course, 2.6);
    assert_near(centre_seconds(heard, 0, 0.2), 0.006, 0.003);
    assert_near(centre_seconds(heard, 0.2, 0.6), 0.262, 0.003);
    for (int round = 0; round < 2; round++) {
        const double start = 0.512 + round;
        assert_near(amplitude(heard, LEFT, 440, start + 0.24, start + 0.38), 0.16, 0.005);
        assert_near(centre_seconds(heard, start, start + 0.7), start + 0.32, 0.01);
        assert_near(centre_seconds(heard, start + 0.7, start + 1), start + 0.806, 0.003);
        assert_near(amplitude(heard, LEFT, 2000, start, start + 0.2), 0, 1e-6);
    }
    free(heard);
    course_release(&course);
}

/** Plays `blocks` through the device's callback, with the writers served before each. */
static void play_blocks(output_queue *queue, music_writer *music, tone_writer *tone,
                        const tone_set *tones, const play_course *course, size_t blocks,
                        float *stereo) {
    for (size_t b = 0; b < blocks; b++) {
        for (bool more = music; more;) {
            assert_true(music_writer_serve(music, course, RATE, &more, NULL));
        }
        assert_true(!tone || tone_writer_serve(tone, tones, course, 1, RATE, NULL));
        output_queue_send(queue, (callback_facts){.format = {RATE, 2}}, stereo + b * BLOCK_FLOATS);
    }
}

/** Fails on a step larger than the test's sines take. */
static void assert_no_click(const float *stereo, size_t blocks) {
    for (size_t i = 2; i < blocks * BLOCK_FLOATS; i++) {
        assert_near(stereo[i], stereo[i - 2], 0.02);
    }
}

enum { STAGE_BLOCKS = 25, STAGE_FLOATS = STAGE_BLOCKS * BLOCK_FLOATS };
static const double STAGE_SECONDS = (double)STAGE_BLOCKS * BLOCK_SAMPLES / RATE;

static void a_change_replaces_queued_sound_at_once_with_no_click_or_gap(void **state) {
    (void)state;
    output_queue queue = {0};
    assert_true(output_queue_init(&queue));
    music_writer music = {.writer.track = &queue.music};
    take *audio = sines((audio_format){RATE, 2}, (double[]){100, 200}, false);
    play_course course = course_of(audio, WHOLE, 0, 1);
    float *heard = malloc(sizeof(float[3 * STAGE_FLOATS]));
    play_blocks(&queue, &music, NULL, NULL, &course, STAGE_BLOCKS, heard);
    course.how.lists[HEARING_REMOVE] =
        event_list_of(&(timed_event){0, 9, 150, 900, 0, 0, NULL}, 1, NULL);
    course.revision++;
    play_blocks(&queue, &music, NULL, NULL, &course, STAGE_BLOCKS, heard + STAGE_FLOATS);
    course.how.speed = 0.3;
    course.revision++;
    play_blocks(&queue, &music, NULL, NULL, &course, STAGE_BLOCKS, heard + 2 * STAGE_FLOATS);

    assert_no_click(heard, 3 * STAGE_BLOCKS);
    assert_near(amplitude(heard, RIGHT, 200, STAGE_SECONDS - 0.04, STAGE_SECONDS), 0.5, 0.01);
    assert_near(amplitude(heard, RIGHT, 200, STAGE_SECONDS + 0.011, STAGE_SECONDS + 0.05), 0, 1e-3);
    for (size_t i = STAGE_FLOATS - BLOCK_FLOATS; i < 2 * STAGE_FLOATS; i += 2) {
        assert_near(heard[i], 0.5 * sin(M_PI * 100 * (double)i / RATE), 1e-3);
    }
    assert_near(amplitude(heard, LEFT, 100, 2 * STAGE_SECONDS + 0.011, 2 * STAGE_SECONDS + 0.05),
                0.5, 0.1);
    free(heard);
    music_writer_clear(&music);
    course_release(&course);
    output_queue_destroy(&queue);
}

static void a_dragged_box_leaves_no_tick_at_any_speed(void **state) {
    (void)state;
    enum { MOVES = 12, BLOCKS_A_MOVE = 3, MOVE_FLOATS = BLOCKS_A_MOVE * BLOCK_FLOATS };
    take *audio = sines((audio_format){RATE, 2}, (double[]){100, 200}, false);
    float *heard = malloc(sizeof(float[MOVES * MOVE_FLOATS]));
    for (int slowness = 1; slowness <= 5; slowness += 4) {
        output_queue queue = {0};
        assert_true(output_queue_init(&queue));
        music_writer music = {.writer.track = &queue.music};
        play_course course = course_of(audio, WHOLE, 0.3, 1.0 / slowness);
        for (size_t move = 0; move < MOVES; move++, course.revision++) {
            course.how.lists[HEARING_KEEP] =
                event_list_of(&(timed_event){0, 9, 0, move % 2 ? 150 : 300, 0, 0, NULL}, 1, NULL);
            play_blocks(&queue, &music, NULL, NULL, &course, BLOCKS_A_MOVE,
                        heard + move * MOVE_FLOATS);
            hearing_release(&course.how);
        }
        /* The third difference of these sines is under 1e-5; a corner in a fade makes 1e-3. */
        for (const float *x = heard + MOVE_FLOATS; x < heard + MOVES * MOVE_FLOATS; x++) {
            assert_near(x[0] - 3 * x[-2] + 3 * x[-4] - x[-6], 0, 2e-4);
        }
        course.revision--;
        course.how.lists[HEARING_KEEP] = NULL;
        assert_int_equal(music.draft, slowness > 1);
        play_blocks(&queue, &music, NULL, NULL, &course, (size_t)MOVES * BLOCKS_A_MOVE, heard);
        assert_false(music.draft);
        music_writer_clear(&music);
        output_queue_destroy(&queue);
    }
    free(heard);
    take_destroy(audio);
}

static void an_export_has_the_notes_that_are_heard(void **state) {
    (void)state;
    take *audio = sines((audio_format){RATE, 1}, (double[]){1000}, false);
    play_course course = course_of(audio, (play_range){0, 0.1, true}, 0, 0.5);
    course.parts[PART_NOTES] = (player_part){
        event_list_of(&(timed_event){0.4, 0.6, 220, 220, 0, 0, NULL}, 1, NULL), SYNTH_ORGAN, 1};
    output *out = output_open("heard.wav", OUTPUT_REPLACE, NULL);
    heard_export *job = heard_export_create(&course, (sample_range){RATE / 4, 3 * RATE / 4}, out,
                                            false, true, NULL);
    export_state step;
    while ((step = heard_export_step(job, NULL)) == EXPORT_GOING) {
    }
    assert_true(step == EXPORT_DONE && output_commit(out, NULL));
    heard_export_destroy(job);
    output_close(out);
    course_release(&course);

    decoder *dec = decoder_open("heard.wav", &(decoder_options){0}, NULL);
    float *heard = malloc(sizeof(float[2 * RATE]));
    size_t count = 0;
    for (decoded_audio piece; decoder_read(dec, &piece, NULL) && piece.count > 0;
         count += piece.count) {
        assert_true(count + piece.count <= RATE);
        memcpy(heard + 2 * count, piece.samples, 2 * piece.count * sizeof *heard);
    }
    assert_int_equal(count, RATE);
    assert_near(amplitude(heard, LEFT, 220, 0.4, 0.6), 0.16, 0.005);
    assert_near(amplitude(heard, LEFT, 1000, 0, 0.29), 0.3, 0.01);
    free(heard);
    decoder_close(dec);
}

static void a_drone_and_a_sustained_moment_hold_until_they_are_ended(void **state) {
    (void)state;
    output_queue queue = {0};
    assert_true(output_queue_init(&queue));
    tone_writer tone = {.writer.track = &queue.tone};
    play_course course =
        course_of(sines((audio_format){44100, 2}, (double[]){61.7, 93}, true), WHOLE, 0, 1);
    course.how.shift_semitones = 12;
    tone_set tones = {.revision = 1, .sustaining = true, .sustained_seconds = 1.5};
    float *heard = malloc(sizeof(float[10 * STAGE_FLOATS]));
    play_blocks(&queue, NULL, &tone, &tones, &course, 8 * STAGE_BLOCKS, heard);
    tones = (tone_set){.revision = 2, .drone_hz = {50}, .drone_count = 1};
    play_blocks(&queue, NULL, &tone, &tones, &course, STAGE_BLOCKS, heard + 8 * STAGE_FLOATS);
    tones = (tone_set){.revision = 3};
    play_blocks(&queue, NULL, &tone, &tones, &course, STAGE_BLOCKS, heard + 9 * STAGE_FLOATS);

    assert_no_click(heard, 10 * STAGE_BLOCKS);
    assert_near(amplitude(heard, LEFT, 123.4, 0, 2), 0.5, 0.02);
    assert_near(amplitude(heard, RIGHT, 186, 0, 2), 0.5, 0.02);
    assert_near(amplitude(heard, RIGHT, 123.4, 0, 2), 0, 0.001);
    assert_near(amplitude(heard, LEFT, 100, 8.1 * STAGE_SECONDS, 9 * STAGE_SECONDS), 0.14, 0.005);
    assert_near(amplitude(heard, LEFT, 100, 9.1 * STAGE_SECONDS, 10 * STAGE_SECONDS), 0, 0);
    free(heard);
    tone_writer_clear(&tone);
    course_release(&course);
    output_queue_destroy(&queue);
}

static void the_metronome_keeps_its_beat_through_other_changes(void **state) {
    (void)state;
    output_queue queue = {0};
    assert_true(output_queue_init(&queue));
    tone_writer tone = {.writer.track = &queue.tone};
    const play_course course = course_of(NULL, WHOLE, 0, 1);
    float *heard = malloc(sizeof(float[4 * STAGE_FLOATS]));
    for (size_t stage = 0; stage < 4; stage++) {
        const tone_set tones = {.revision = stage + 1, .beats_per_minute = 200, .beats_per_bar = 3};
        play_blocks(&queue, NULL, &tone, &tones, &course, STAGE_BLOCKS,
                    heard + stage * STAGE_FLOATS);
    }
    for (int beat = 0; beat < 4; beat++) {
        const double start = 0.05 + 0.3 * beat;
        assert_near(centre_seconds(heard, start - 0.04, start + 0.1), start + 0.006, 0.001);
        assert_int_equal(amplitude(heard, LEFT, 1760, start, start + 0.02) > 0.1, beat % 3 == 0);
    }
    free(heard);
    output_queue_destroy(&queue);
}

static void playback_waits_for_a_growing_take(void **state) {
    (void)state;
    take *audio = take_create((audio_format){RATE, 1}, 0, NULL);
    const play_course course = course_of(audio, WHOLE, 0, 1);
    playback_reader *run = playback_reader_create(&course, RATE, NULL);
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
    *deck = (transport){.course.how.speed = 1, .set_speed = 1, .pace = pace};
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
    transport_set_hearing(deck, &(hearing){.speed = 0.5}, 101);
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

static void a_loop_waits_for_its_count_in_and_speeds_up_each_round(void **state) {
    (void)state;
    transport *deck = start_playing(PACE_CLOCK, 100);
    transport_set_hearing(deck, &(hearing){.speed = 0.5}, 100);
    transport_set_speed_step(deck, 0.3, 100);
    transport_set_range(deck, (play_range){1, 2, true}, 100);
    transport_count_in(deck, (play_count_in){2, 0.25}, 100);
    double speeds[8];
    for (int tick = 0; tick < 800; tick++) {
        const double now = 100 + tick / 100.0;
        transport_advance(deck, now);
        speeds[tick / 100] = deck->course.how.speed;
        assert_true(tick > 250 ||
                    fabs(transport_playhead(deck, now) - 1 - fmax(0, now - 101) / 2) < 1e-9);
    }
    assert_near(speeds[2], 0.5, 0);
    assert_near(speeds[3], 0.8, 1e-9);
    assert_near(speeds[7], 1, 0);
    transport_set_speed_step(deck, 0, 108);
    assert_near(deck->course.how.speed, 0.5, 0);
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
        cmocka_unit_test(any_speed_and_shift_keep_level_and_the_playhead_on_the_sound),
        cmocka_unit_test(notes_and_clicks_follow_speed_shift_loop_and_count_in),
        cmocka_unit_test(a_change_replaces_queued_sound_at_once_with_no_click_or_gap),
        cmocka_unit_test(a_dragged_box_leaves_no_tick_at_any_speed),
        scratch_test(an_export_has_the_notes_that_are_heard),
        cmocka_unit_test(a_drone_and_a_sustained_moment_hold_until_they_are_ended),
        cmocka_unit_test(a_loop_waits_for_its_count_in_and_speeds_up_each_round),
        cmocka_unit_test(the_metronome_keeps_its_beat_through_other_changes),
        cmocka_unit_test(playback_waits_for_a_growing_take),
        cmocka_unit_test(with_no_device_the_playhead_follows_the_clock),
        cmocka_unit_test(with_a_device_the_playhead_is_what_is_heard),
        cmocka_unit_test(the_demo_is_eight_sines_and_then_music_in_pieces_of_any_size),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
