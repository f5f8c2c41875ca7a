/* The worker and the tile cache together, on takes that grow, change and go away. */
#include "tests/unit/support.h"

#include "app/analysis/backlog.h"
#include "app/analysis/key_lights.h"
#include "app/picture/offscreen.h"
#include "app/platform/clock.h"

#include <math.h>
#include <stdlib.h>

enum { RATE = 16000, WIDTH = 300, HEIGHT = 120, PICTURE_BYTES = 4 * WIDTH * HEIGHT, A4 = 69 };

typedef struct {
    user_settings settings;
    offscreen *screen;
    take *takes[SCENE_LAYERS];
    analysis_request request;
    double head_seconds;
} rig;

static take *new_take(void) {
    take *audio = take_create((audio_format){RATE, 1}, 0, NULL);
    assert_non_null(audio);
    return audio;
}

static int set_up(void **state) {
    rig *test = calloc(1, sizeof *test);
    assert_non_null(test);
    test->settings = settings_default(COMMAND_VIEW);
    test->settings.colormap = COLORMAP_GRAY;
    test->settings.bare = true;
    test->screen = offscreen_open(&(drawing_options){.device.backend = CQT_BACKEND_CPU}, NULL);
    assert_non_null(test->screen);
    test->takes[0] = new_take();
    *state = test;
    return 0;
}

static int tear_down(void **state) {
    rig *test = *state;
    offscreen_close(test->screen);
    take_destroy(test->takes[0]);
    take_destroy(test->takes[1]);
    free(test);
    return 0;
}

/** Writes a sine of amplitude 0.5 from `start_seconds`, over what is there or after it. */
static void write_tone(take *audio, double hz, double start_seconds, double seconds) {
    const int64_t first = llround(start_seconds * RATE);
    const size_t count = (size_t)llround(seconds * RATE);
    float *samples = malloc(count * sizeof *samples);
    assert_non_null(samples);
    for (size_t i = 0; i < count; i++) {
        samples[i] = (float)(0.5 * sin(2 * M_PI * hz * (double)(first + (int64_t)i) / RATE));
    }
    assert_true(take_overwrite(audio, first, samples, count, NULL));
    free(samples);
}

/** One frame of the first four seconds, with the spectrum at the end of the main take. */
static render_scene update(rig *test) {
    analysis *an = test->screen->analysis;
    assert_true(analysis_configure(an, &test->settings, test->takes, NULL));
    render_scene scene = analysis_describe(an);
    scene.width = WIDTH;
    scene.height = HEIGHT;
    scene.scale = 1;
    scene.view.span_seconds = 4;
    scene.layers[1].head_seconds = test->head_seconds;
    scene.spectrum = (scene_spectrum){.shown = true,
                                      .time_seconds = (double)scene.layers[0].samples / RATE,
                                      .span_seconds = 0.02};
    scene.pointer = (scene_pointer){.shown = true, .x = WIDTH / 8.0};
    const scene_layout layout = layout_scene(&scene);
    scene.pointer.y = layout_hz_position(&layout, 440);
    assert_true(analysis_update(an, &scene, &test->request, NULL));
    return scene;
}

/** Updates as a window does, only when there is news, until nothing is left to do. */
static render_scene settle(rig *test) {
    const double deadline_seconds = clock_seconds() + 120;
    render_scene scene = update(test);
    for (analysis_status status; (status = analysis_check(test->screen->analysis)).busy;) {
        assert_true(clock_seconds() < deadline_seconds);
        if (status.news) {
            scene = update(test);
        }
        clock_sleep(0.001);
    }
    return scene;
}

static void capture(rig *test, uint8_t rgba[PICTURE_BYTES]) {
    render_scene scene = settle(test);
    scene.pointer.shown = false;
    assert_true(renderer_capture(test->screen->renderer, analysis_tiles(test->screen->analysis),
                                 &scene, NULL, rgba, 4 * (size_t)WIDTH, NULL));
}

static void assert_shows_what_a_fresh_start_does(rig *test) {
    uint8_t kept[PICTURE_BYTES], fresh[PICTURE_BYTES];
    capture(test, kept);
    assert_true(analysis_configure(test->screen->analysis, &test->settings,
                                   (take *[SCENE_LAYERS]){0}, NULL));
    capture(test, fresh);
    uint8_t brightest = 0;
    for (size_t i = 0; i < PICTURE_BYTES; i += 4) {
        assert_near(kept[i], fresh[i], 1);
        brightest = fresh[i] > brightest ? fresh[i] : brightest;
    }
    assert_true(brightest > 200);
}

static void a_live_picture_settles_to_that_of_the_file(void **state) {
    rig *test = *state;
    uint64_t seed = 1;
    for (int piece = 0; piece < 70; piece++) {
        write_tone(test->takes[0], random_between(&seed, 50, 5000), piece * 0.05, 0.05);
        test->request.wait_seconds = piece % 3 ? 0 : 0.01;
        update(test);
    }
    take_finish(test->takes[0]);
    assert_shows_what_a_fresh_start_does(test);
}

static void overwritten_audio_is_painted_and_tracked_again(void **state) {
    rig *test = *state;
    test->settings.pitch_trace = true;
    write_tone(test->takes[0], 440, 0, 4);
    settle(test);
    write_tone(test->takes[0], 660, 1, 2);
    const scene_layer layer = settle(test).layers[0];
    assert_near(layer.trace[layer.trace_count / 2].hz, 660, 1);
    test->settings.pitch_trace = false;
    assert_shows_what_a_fresh_start_does(test);
}

static void readouts_follow_the_sound_and_then_rest(void **state) {
    rig *test = *state;
    test->settings.chroma = test->settings.tuner = test->settings.auto_level = true;
    write_tone(test->takes[0], 440, 0, 2);
    const render_scene scene = settle(test);
    assert_near(scene.tuner.hz, 440, 0.2);
    assert_near(scene.pointer.level_db, -6, 0.2);
    assert_near(scene.ceiling_db, -4.5, 1.5);
    for (int note = 0; note < SCENE_NOTES; note++) {
        assert_near(scene.key_lights[note], note == A4, 0.01);
    }
    assert_near(scene.chroma.levels[cqt_pitch_class(A4)], 1, 0.01);

    test->request = (analysis_request){.wait_seconds = 60, .complete = true};
    update(test);
    const analysis_status status = analysis_check(test->screen->analysis);
    assert_false(status.news || status.busy);
    assert_int_equal(status.samples_shown, 2 * RATE);
}

static void the_tuner_measures_a_second_take_against_the_first(void **state) {
    rig *test = *state;
    test->takes[1] = new_take();
    write_tone(test->takes[0], 440, 0, 1);
    write_tone(test->takes[0], 330, 1, 1);
    write_tone(test->takes[1], 223, 0, 1);
    write_tone(test->takes[1], 237, 0.8, 0.2); /* An earlier attempt, not yet sung over. */
    test->head_seconds = 0.8;
    render_scene scene = settle(test);
    assert_near(scene.tuner.hz, 223, 0.2);
    assert_near(scene.tuner.reference_hz, 440, 0.2);
    assert_int_equal(scene.second_note, A4 - 12);
    assert_near(scene.key_lights[A4 - 12], 0, 0.01);

    test->head_seconds = 0;
    assert_near(settle(test).tuner.hz, 0, 0); /* The second take ended a second ago. */

    write_tone(test->takes[1], 223, 1, 1);
    test->head_seconds = 1.8;
    scene = settle(test);
    assert_near(scene.tuner.hz, 223, 0.2);
    assert_true(scene.tuner.reference_hz > 0);
}

static void lost_and_dropped_audio_is_marked_beyond_the_view(void **state) {
    rig *test = *state;
    static const float second[RATE];
    take_destroy(test->takes[0]);
    take *audio = test->takes[0] = take_create((audio_format){RATE, 1}, 3, NULL);
    for (int i = 0; i < 3; i++) {
        assert_true(take_append_gap(audio, 2 * (int64_t)RATE, NULL));
        assert_true(take_append(audio, second, RATE, NULL));
    }
    assert_true(take_append_gap(audio, RATE, NULL));
    const scene_layer layer = settle(test).layers[0];
    assert_near(layer.kept_from_seconds, 7, 1e-9);
    assert_int_equal(layer.gap_count, 2);
    assert_near(layer.gaps[0].start_seconds, 7, 1e-9);
    assert_near(layer.gaps[1].start_seconds, 9, 1e-9);
}

static void an_automatic_tuning_is_applied_once(void **state) {
    rig *test = *state;
    test->settings.a4_auto = true;
    write_tone(test->takes[0], 432, 0, 5);
    assert_near(settle(test).naming.a4_hz, 432, 0.5);
    assert_near(settle(test).naming.a4_hz, 432, 0.5);
    assert_true(analysis_check(test->screen->analysis).tuned);
}

static void refused_settings_change_nothing(void **state) {
    rig *test = *state;
    write_tone(test->takes[0], 440, 0, 1);
    const unsigned revision = settle(test).layers[0].revision;
    user_settings wrong = test->settings;
    wrong.fmax = (frequency){.hz = RATE};
    wrong.origin[SETTING_FMAX] = ORIGIN_FLAG;
    cqt_error error;
    assert_false(analysis_configure(test->screen->analysis, &wrong, test->takes, &error));
    assert_int_equal(error.code, CQT_ERROR_RANGE);
    assert_int_equal(settle(test).layers[0].revision, revision);
}

static void takes_and_settings_can_change_in_mid_work(void **state) {
    rig *test = *state;
    uint64_t seed = 2;
    test->settings.pitch_trace = true;
    for (int round = 0; round < 20; round++) {
        take *old = test->takes[0];
        test->takes[0] = new_take();
        write_tone(test->takes[0], random_between(&seed, 100, 4000), 0, 4);
        update(test);
        take_destroy(old);
        clock_sleep(random_between(&seed, 0, 0.004));
        test->settings.gamma_hz = random_between(&seed, 0, 20);
        update(test);
    }
    test->settings.pitch_trace = false;
    assert_shows_what_a_fresh_start_does(test);
}

static void overtones_light_their_keys_less_than_notes(void **state) {
    (void)state;
    const cqt_params params = {.fmin_hz = 440, .bins = 96, .bins_per_octave = 24};
    const float magnitudes[96] = {[0] = 0.1F, [14] = 0.1F, [24] = 0.3F, [56] = 0.2F};
    const sounding_notes sounding = notes_find(magnitudes, &params, 440);
    render_scene scene = {.floor_db = -80};
    notes_light(&sounding, (cqt_pitch){0}, &scene);
    assert_near(scene.key_lights[A4], 1, 0.01);
    assert_near(scene.key_lights[A4 + 7], 1, 0.01);
    assert_near(scene.key_lights[A4 + 12], 0.3, 0.1);
    assert_near(scene.chroma.levels[cqt_pitch_class(A4 + 28)], 0.3, 0.1);

    scene.floor_db = -38;
    notes_light(&sounding, (cqt_pitch){0}, &scene);
    assert_near(scene.key_lights[A4], 0, 0.01);

    notes_light(&sounding, (cqt_pitch){.hz = 880}, &scene);
    assert_near(scene.key_lights[A4 + 12], 1, 0.01);
}

static void a_clear_pitch_lights_one_key_but_spares_a_chord(void **state) {
    (void)state;
    const cqt_params params = {.fmin_hz = 440, .bins = 96, .bins_per_octave = 24};
    /* The fundamental is still too broad to be a peak. */
    const float onset[96] = {0.025F,        0.02F,         0.021F,       [24] = 0.1F,
                             [26] = 0.013F, [32] = 0.006F, [38] = 0.08F, [56] = 0.04F};
    const sounding_notes trumpet = notes_find(onset, &params, 440);
    render_scene scene = {.floor_db = -80};
    notes_light(&trumpet, (cqt_pitch){.hz = 440, .confidence = 0.9F}, &scene);
    for (int note = 0; note < SCENE_NOTES; note++) {
        assert_near(scene.key_lights[note], note == A4, 0.01);
        assert_near(scene.chroma.levels[cqt_pitch_class(note)], (note - A4) % 12 == 0, 0.01);
    }

    const float chord[96] = {[0] = 0.1F, [8] = 0.1F, [14] = 0.1F};
    const sounding_notes triad = notes_find(chord, &params, 440);
    notes_light(&triad, (cqt_pitch){.hz = 110, .confidence = 0.9F}, &scene);
    assert_near(scene.key_lights[A4 + 4], 1, 0.01);
    assert_near(scene.key_lights[A4 - 24], 0, 0);
}

static void a_note_with_no_fundamental_lights_its_own_key(void **state) {
    (void)state;
    const cqt_params params = {.fmin_hz = 440, .bins = 96, .bins_per_octave = 24};
    float magnitudes[96] = {0};
    for (int harmonic = 2; harmonic <= 9; harmonic++) {
        magnitudes[lround(24 * log2(harmonic))] = 0.2F / (float)harmonic;
    }
    const sounding_notes cello = notes_find(magnitudes, &params, 440);
    render_scene scene = {.floor_db = -80};
    notes_light(&cello, (cqt_pitch){.hz = 440, .confidence = 0.9F}, &scene);
    for (int note = 0; note < SCENE_NOTES; note++) {
        assert_near(scene.key_lights[note], note == A4, 0.01);
    }
}

static void only_what_is_still_true_is_struck_off_the_backlog(void **state) {
    (void)state;
    const tile_want want = {.use = TILE_WATERFALL, .grid.samples_per_column = 10, .columns = 100};
    const tile_delivery painted = {.want = want, .samples = 1000, .settled_columns = 80};
    scene_layer layers[SCENE_LAYERS] = {{.samples = 1005, .growing = true}};
    backlog queue = {.wants = {want, want}, .count = 2};
    queue.wants[1].revision++;
    backlog_strike(&queue, &painted, layers);
    assert_int_equal(queue.wants[0].first_column, 80);
    assert_int_equal(queue.wants[0].columns, 20);

    layers[0].samples = painted.samples;
    backlog_strike(&queue, &painted, layers);
    assert_int_equal(queue.count, 1);
    assert_int_equal(queue.wants[0].columns, 100);
}

#define RIGGED(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)

int main(void) {
    headless_silence_drivers();
    const struct CMUnitTest tests[] = {
        RIGGED(a_live_picture_settles_to_that_of_the_file),
        RIGGED(overwritten_audio_is_painted_and_tracked_again),
        RIGGED(readouts_follow_the_sound_and_then_rest),
        RIGGED(the_tuner_measures_a_second_take_against_the_first),
        RIGGED(lost_and_dropped_audio_is_marked_beyond_the_view),
        RIGGED(an_automatic_tuning_is_applied_once),
        RIGGED(refused_settings_change_nothing),
        RIGGED(takes_and_settings_can_change_in_mid_work),
        cmocka_unit_test(overtones_light_their_keys_less_than_notes),
        cmocka_unit_test(a_note_with_no_fundamental_lights_its_own_key),
        cmocka_unit_test(a_clear_pitch_lights_one_key_but_spares_a_chord),
        cmocka_unit_test(only_what_is_still_true_is_struck_off_the_backlog),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
