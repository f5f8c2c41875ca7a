/* Every key of the viewer, on the view state alone. */
#include "tests/unit/support.h"
#include "tests/unit/view_rig.h"

#include "app/viewer/chrome.h"
#include "app/viewer/navigate.h"
#include "app/viewer/preferences.h"
#include "app/viewer/ui/interface.h"

#include <math.h>
#include <string.h>

static void press(view_state *state, const char *key, int times) {
    while (times-- > 0) {
        rig_key(state, key);
    }
}

static void names_and_keys_are_unique(void **unused) {
    (void)unused;
    for (size_t i = 0; i < command_count(); i++) {
        const view_command *command = command_at(i);
        assert_ptr_equal(command_named(command->name), command);
        const char *keys[] = {command->reverse_key, command->keys[0], command->keys[1],
                              command->keys[2]};
        for (int k = 0; k <= COMMAND_MAX_KEYS; k++) {
            int step = 0;
            if (keys[k]) {
                assert_string_equal(command_for_key(keys[k], &step)->name, command->name);
                assert_int_equal(step, k == 0 ? -1 : 1);
            }
        }
    }
}

static void the_menus_have_room_for_every_command(void **unused) {
    (void)unused;
    size_t rows = PREFERENCES_MAX_RECENT;
    for (size_t i = 0; i < command_count(); i++) {
        rows += command_at(i)->reverse_key ? 2 : 1;
    }
    assert_in_range(rows, 1, INTERFACE_MAX_COMMANDS);
}

static void space_freezes_while_the_take_grows(void **unused) {
    (void)unused;
    view_state state = rig_open(SOURCE_LIVE, 2);
    rig_wait(&state, 1);
    assert_near(navigate_end_seconds(&state), 3, 1e-9);
    rig_key(&state, "Space");
    rig_wait(&state, 100);
    assert_false(view_is_moving(&state));
    assert_near(navigate_end_seconds(&state), 3, 1e-9);
    rig_key(&state, "Space");
    assert_true(view_is_moving(&state));
    assert_near(navigate_end_seconds(&state), 103, 1e-9);
}

static void a_live_take_is_rewound_heard_and_left(void **unused) {
    (void)unused;
    view_state state = rig_open(SOURCE_LIVE, 100);
    press(&state, "PgUp", 2);
    assert_false(state.following);
    assert_near(state.view.start_seconds, 72, 1e-9);
    assert_int_equal(rig_key(&state, "Enter"), EFFECT_RANGE | EFFECT_SEEK | EFFECT_PLAY);
    assert_near(state.facts.playhead_seconds, 72, 1e-9);
    assert_near(state.stop_seconds, 100, 0);
    assert_int_equal(rig_key(&state, "Space"), EFFECT_PAUSE);
    assert_int_equal(rig_key(&state, "Space"), EFFECT_PLAY);
    assert_true(rig_key(&state, "N") & EFFECT_PAUSE);
    assert_true(state.following && !state.has_playhead);
    rig_key(&state, "Home");
    assert_near(state.view.start_seconds, 0, 0);
    rig_key(&state, "End");
    assert_true(state.following);
}

static void a_frozen_view_gives_way_when_its_audio_is_dropped(void **unused) {
    (void)unused;
    view_state state = rig_open(SOURCE_LIVE, 20);
    rig_key(&state, "Space");
    view_facts facts = state.facts;
    facts.time = (scene_interval){500, 600};
    view_observe(&state, &facts);
    assert_true(navigate_end_seconds(&state) >= 500);
}

static void a_file_flows_under_its_playhead(void **unused) {
    (void)unused;
    view_state state = rig_open(SOURCE_FILE, 60);
    for (int i = 0; i < 200; i++) {
        rig_wait(&state, 0.1);
    }
    assert_near(state.view.start_seconds, 15, 1e-6);
    press(&state, "PgDn", 3);
    rig_wait(&state, 0.1);
    assert_near(state.view.start_seconds, 42, 1e-6);
    rig_key(&state, "N");
    assert_true(navigate_shows(&state, state.facts.playhead_seconds));

    assert_int_equal(rig_key(&state, "Space"), EFFECT_PAUSE);
    assert_true(rig_key(&state, "End") & EFFECT_SEEK);
    assert_near(navigate_end_seconds(&state), 60, 1e-9);
    assert_true(rig_key(&state, "Space") & EFFECT_PLAY);
    assert_near(state.facts.playhead_seconds, 0, 0);
    assert_near(state.view.start_seconds, 0, 0);
}

static void an_excerpt_fills_the_view_and_ends_playback(void **unused) {
    (void)unused;
    view_state state = rig_open(SOURCE_FILE, 60);
    view_begin(&state,
               &(view_facts){.kind = SOURCE_FILE,
                             .format = state.facts.format,
                             .time = {0, 60},
                             .low_hz = 50,
                             .high_hz = 5000},
               (scene_interval){20, 23});
    for (int i = 0; i < 40; i++) {
        rig_wait(&state, 0.1);
    }
    assert_false(state.facts.playing);
    assert_near(state.facts.playhead_seconds, 23, 0);
    assert_near(state.view.start_seconds, 20, 1e-9);
    assert_near(state.view.span_seconds, 3, 0);
    rig_key(&state, "Space");
    assert_true(state.facts.playing && isinf(state.stop_seconds));
}

static void a_pipe_rests_while_idle_and_is_shown_whole_once_it_ends(void **unused) {
    (void)unused;
    view_state state = rig_open(SOURCE_LIVE, 42);
    view_facts facts = state.facts;
    facts.clock_seconds += 1;
    view_observe(&state, &facts);
    assert_true(state.following && !view_is_moving(&state));
    facts.kind = SOURCE_FILE;
    view_observe(&state, &facts);
    assert_false(view_is_moving(&state));
    assert_near(state.view.span_seconds, 42, 0);
}

static void the_view_loops_at_three_speeds(void **unused) {
    (void)unused;
    view_state state = rig_open(SOURCE_FILE, 60);
    assert_int_equal(rig_key(&state, "L"), EFFECT_RANGE | EFFECT_SEEK | EFFECT_PLAY);
    assert_near(state.selection.end_seconds, 10, 0);
    for (int i = 0; i < 150; i++) {
        rig_wait(&state, 0.1);
        assert_near(state.view.start_seconds, 0, 0);
    }
    static const double speeds[] = {0.75, 0.5, 1};
    for (int i = 0; i < 3; i++) {
        rig_key(&state, "X");
        assert_near(state.settings.speed, speeds[i], 0);
    }
    assert_int_equal(rig_key(&state, "L"), EFFECT_RANGE);
    assert_false(view_has_selection(&state));
}

static void zoom_runs_from_an_hour_to_a_frame_and_fits_again(void **unused) {
    (void)unused;
    view_state state = rig_open(SOURCE_FILE, 3600);
    press(&state, "+", 60);
    press(&state, "Ctrl+Up", 60);
    assert_true(state.view.span_seconds * 44100 <= state.settings.hop_samples);
    assert_near(12 * log2(state.view.high_hz / state.view.low_hz), 1, 1e-9);
    rig_key(&state, "F");
    assert_near(state.view.span_seconds, 3600, 0);
    assert_near(state.view.low_hz, 27.5, 0);
    press(&state, "-", 3);
    press(&state, "Ctrl+Down", 3);
    assert_near(state.view.span_seconds, 3600, 0);
    assert_near(state.view.high_hz, 14080, 0);
}

static void arrows_follow_the_layout(void **unused) {
    (void)unused;
    view_state state = rig_open(SOURCE_FILE, 60);
    rig_key(&state, "Ctrl+Up");
    const scene_view before = state.view;
    rig_key(&state, "Right");
    assert_true(state.view.start_seconds > before.start_seconds &&
                state.view.low_hz == before.low_hz);
    rig_key(&state, "Up");
    assert_true(state.view.low_hz > before.low_hz);
    rig_key(&state, "V");
    assert_int_equal(state.settings.layout, LAYOUT_DOWN);
    rig_key(&state, "Left");
    assert_near(state.view.low_hz, before.low_hz, 1e-9);
    rig_key(&state, "Down");
    assert_near(state.view.start_seconds, before.start_seconds, 1e-9);
}

static void switches_flip_once_however_long_the_key_is_held(void **unused) {
    (void)unused;
    view_state state = rig_open(SOURCE_LIVE, 5);
    const user_settings *settings = &state.settings;
    const struct {
        const char *key;
        const bool *on;
    } switches[] = {{"S", &settings->sharpen},     {"T", &settings->tuner},
                    {"P", &settings->pitch_trace}, {"O", &settings->chroma},
                    {"H", &state.harmonics},       {"K", &settings->peak_hold},
                    {"A", &settings->auto_level},  {"F11", &settings->fullscreen}};
    for (size_t i = 0; i < sizeof switches / sizeof *switches; i++) {
        const bool before = *switches[i].on;
        rig_key(&state, switches[i].key);
        rig_send(&state, (input_event){INPUT_KEY, switches[i].key, .repeated = true});
        assert_true(*switches[i].on != before);
    }
}

static void analysis_settings_step_and_stop(void **unused) {
    (void)unused;
    view_state state = rig_open(SOURCE_LIVE, 5);
    const user_settings *settings = &state.settings;
    state.settings.bins = 97;
    rig_key(&state, "B");
    assert_int_equal(settings->bins_per_octave, 72);
    assert_int_equal(settings->bins, 145);
    press(&state, "Shift+B", 20);
    assert_int_equal(settings->bins_per_octave, 12);
    press(&state, "Shift+G", 20);
    assert_near(settings->gamma_hz, 0, 0);
    rig_key(&state, "G");
    assert_near(settings->gamma_hz, 1, 0);
    const unsigned own_bins = settings->bins;
    press(&state, "R", 2);
    assert_true(settings->fmax.note == 108 && settings->bins == 0);
    press(&state, "R", 3);
    assert_int_equal(settings->bins, own_bins);
    rig_key(&state, "Y");
    assert_int_equal(settings->preset, PRESET_VOICE);
    assert_string_equal(state.message.text, "Preset: voice");
    rig_wait(&state, 10);
    assert_string_equal(state.message.text, "");
}

static void channels_are_those_that_the_audio_has(void **unused) {
    (void)unused;
    view_state state = rig_open(SOURCE_FILE, 5);
    state.facts.format.channels = 3;
    static const channel_choice order[] = {{CHANNEL_LEFT, 0},
                                           {CHANNEL_RIGHT, 0},
                                           {CHANNEL_SIDE, 0},
                                           {CHANNEL_NUMBERED, 3},
                                           {CHANNEL_MIX, 0}};
    for (int i = 0; i < 5; i++) {
        rig_key(&state, "M");
        assert_memory_equal(&state.settings.channel, &order[i], sizeof *order);
    }
    state.facts.format.channels = 1;
    rig_key(&state, "M");
    assert_int_equal(state.settings.channel.kind, CHANNEL_MIX);
}

static void levels_start_from_the_automatic_ones_and_never_cross(void **unused) {
    (void)unused;
    view_state state = rig_open(SOURCE_LIVE, 5);
    rig_key(&state, "A");
    rig_key(&state, "[");
    assert_false(state.settings.auto_level);
    assert_near(state.settings.floor_db, -83, 0);
    rig_key(&state, "}");
    assert_near(state.settings.ceiling_db, -7, 0);
    press(&state, "]", 50);
    press(&state, "{", 50);
    assert_true(state.settings.ceiling_db - state.settings.floor_db >= 10);
}

static void looks_and_names_go_round(void **unused) {
    (void)unused;
    view_state state = rig_open(SOURCE_LIVE, 5);
    rig_key(&state, "Shift+C");
    assert_int_equal(state.settings.colormap, COLORMAP_COUNT - 1);
    state.facts.layered = true;
    rig_key(&state, "C");
    assert_int_equal(state.settings.colormap, COLORMAP_COUNT - 1);
    assert_non_null(strstr(state.message.text, "a colour each"));
    rig_key(&state, "D");
    assert_int_equal(state.settings.theme, THEME_LIGHT);
    press(&state, "J", 3);
    rig_key(&state, "Z");
    assert_string_equal(cqt_class_name(61, &state.settings.naming, CQT_ASCII).text, "Mib");
}

static void keys_that_need_files_or_devices_queue_their_commands(void **unused) {
    (void)unused;
    static const char *const cases[][2] = {{"I", "input"},
                                           {"E", "demo"},
                                           {"W", "save-wav"},
                                           {"Ctrl+S", "save-wav"},
                                           {"Shift+W", "save-flac"},
                                           {"F12", "save-picture"},
                                           {"Ctrl+C", "copy-command"},
                                           {"Q", "quit"},
                                           {"Ctrl+Shift+S", "save-project"},
                                           {"Ctrl+Shift+F7", ""}};
    view_state state = rig_open(SOURCE_LIVE, 5);
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        rig_key(&state, cases[i][0]);
        assert_string_equal(rig_last_command(), cases[i][1]);
    }
}

static void escape_leaves_one_thing_at_a_time(void **unused) {
    (void)unused;
    view_state state = rig_open(SOURCE_FILE, 60);
    rig_key(&state, "F11");
    rig_key(&state, "L");
    assert_int_equal(rig_key(&state, "Esc"), EFFECT_RANGE);
    assert_true(state.settings.fullscreen && !view_has_selection(&state));
    rig_key(&state, "Esc");
    assert_false(state.settings.fullscreen);
}

static void the_ranges_reach_all_of_the_rate_and_come_back_to_the_first(void **unused) {
    (void)unused;
    view_state state = rig_open(SOURCE_FILE, 5);
    state.facts.format.sample_rate = 256000;
    settings_set(&state.settings, SETTING_FMIN, "20000", ORIGIN_FLAG, NULL);
    press(&state, "R", 5);
    cqt_plan *plan = settings_plan(&state.settings, 256000, NULL);
    assert_true(cqt_plan_params(plan)->fmin_hz < 30 && cqt_plan_params(plan)->fmax_hz > 120000);
    cqt_plan_destroy(plan);
    rig_key(&state, "R");
    assert_near(state.settings.fmin.hz, 20000, 0);
}

static void a_setting_takes_only_what_its_flag_would(void **unused) {
    (void)unused;
    view_state state = rig_open(SOURCE_FILE, 5);
    rig_run(&state, "set", (command_args){.setting = SETTING_A4, .text = "442"});
    rig_run(&state, "set", (command_args){.setting = SETTING_A4, .text = "4"});
    assert_near(state.settings.naming.a4_hz, 442, 0);
    assert_true(state.message.is_error);
    rig_run(&state, "set", (command_args){.setting = SETTING_FLOOR, .text = "50"});
    assert_near(state.settings.floor_db, -75, 0);
    rig_key(&state, "Ctrl+2");
    assert_true(state.settings.pitch_trace && state.settings.workspace == WORKSPACE_SING);
    rig_key(&state, "Ctrl+1");
    assert_true(!state.settings.pitch_trace && state.settings.bins_per_octave == 48);
}

static void the_status_line_tells_of_trouble_first(void **unused) {
    (void)unused;
    view_state state = rig_open(SOURCE_LIVE, 5);
    chrome_status status = {
        .name = {"Mic"},
        .has_input = true,
        .input = {.device.sentence = "the input was lost", .samples_dropped = 22050},
        .compute_device = "CPU",
        .frames_per_second = 59.7,
        .loaded = 1,
        .painted = 1,
        .exported = 1};
    chrome_text text;
    chrome_write_text(&text, &state, &status);
    assert_non_null(strstr(text.left, "Input: Mic  ·  It is silent"));
    status.input.peak = 0.001F;
    chrome_write_text(&text, &state, &status);
    assert_string_equal(text.left, "0.50 s lost  ·  Input: Mic  ·  44.1 kHz");
    assert_string_equal(text.right.text, "");
    state.diagnostics = true;
    chrome_write_text(&text, &state, &status);
    assert_string_equal(text.right.text, "CPU  ·  copied  ·  60 fps");
    assert_string_equal(text.toast.text, "The input was lost");
    state.facts.format = (audio_format){0};
    chrome_write_text(&text, &state, &status);
    assert_string_equal(
        text.banner,
        "The input was lost. Connect a microphone, or drop a sound file on this window.");
}

static void assert_status(const view_state *state, chrome_status status, const char *start) {
    status.exported = 1;
    chrome_text text;
    chrome_write_text(&text, state, &status);
    assert_string_equal(text.left, string_of("%s  ·  0:00 / 0:05  ·  44.1 kHz", start).text);
}

static void the_status_line_keeps_progress_and_unseen_settings(void **unused) {
    (void)unused;
    view_state state = rig_open(SOURCE_FILE, 5);
    assert_status(&state, (chrome_status){.loaded = 0.5, .painted = 0.5}, "Loading 25%");
    assert_status(&state, (chrome_status){.loaded = 1, .painted = 0.5}, "Drawing 50%");
    assert_status(&state, (chrome_status){.compiling = true}, "Compiling OpenCL kernels");
    const chrome_status done = {.loaded = 1, .painted = 1};
    rig_key(&state, "Z");
    rig_key(&state, "M");
    assert_status(&state, done, "in B♭  ·  left");
    state.settings.naming.transpose_semitones = -3;
    state.settings.channel = (channel_choice){CHANNEL_NUMBERED, 3};
    assert_status(&state, done, "transposed -3  ·  channel 3");
}

static void the_meter_is_hidden_at_rest_unless_it_clips(void **unused) {
    (void)unused;
    view_state state = rig_open(SOURCE_LIVE, 5);
    chrome_status status = {.has_input = true};
    render_scene scene = {0};
    view_chrome chrome;
    chrome_add(&scene, &chrome, &state, &status);
    assert_true(scene.meter.shown);
    rig_key(&state, "Space");
    chrome_add(&scene, &chrome, &state, &status);
    assert_false(scene.meter.shown);
    status.input.clipping = true;
    chrome_add(&scene, &chrome, &state, &status);
    assert_true(scene.meter.shown);
}

static void enter_plays_the_singing_and_space_sings_again(void **unused) {
    (void)unused;
    view_state state = rig_open(SOURCE_FILE, 60);
    state.facts.sings = true;
    rig_wait(&state, 3);
    rig_key(&state, "Space");
    assert_int_equal(rig_key(&state, "Enter"), 0);
    state.facts.sung_seconds = 3;
    assert_true(rig_key(&state, "Enter") & EFFECT_REVIEW);
    assert_true(state.reviewing && state.facts.playing && state.facts.playhead_seconds == 0);
    assert_int_equal(rig_key(&state, "Space"), EFFECT_PAUSE);
    assert_true(rig_key(&state, "Space") & EFFECT_REVIEW);
    assert_true(!state.reviewing && state.facts.playing);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(names_and_keys_are_unique),
        cmocka_unit_test(the_menus_have_room_for_every_command),
        cmocka_unit_test(space_freezes_while_the_take_grows),
        cmocka_unit_test(a_live_take_is_rewound_heard_and_left),
        cmocka_unit_test(a_frozen_view_gives_way_when_its_audio_is_dropped),
        cmocka_unit_test(a_file_flows_under_its_playhead),
        cmocka_unit_test(an_excerpt_fills_the_view_and_ends_playback),
        cmocka_unit_test(a_pipe_rests_while_idle_and_is_shown_whole_once_it_ends),
        cmocka_unit_test(the_view_loops_at_three_speeds),
        cmocka_unit_test(zoom_runs_from_an_hour_to_a_frame_and_fits_again),
        cmocka_unit_test(arrows_follow_the_layout),
        cmocka_unit_test(switches_flip_once_however_long_the_key_is_held),
        cmocka_unit_test(analysis_settings_step_and_stop),
        cmocka_unit_test(channels_are_those_that_the_audio_has),
        cmocka_unit_test(levels_start_from_the_automatic_ones_and_never_cross),
        cmocka_unit_test(looks_and_names_go_round),
        cmocka_unit_test(keys_that_need_files_or_devices_queue_their_commands),
        cmocka_unit_test(the_ranges_reach_all_of_the_rate_and_come_back_to_the_first),
        cmocka_unit_test(a_setting_takes_only_what_its_flag_would),
        cmocka_unit_test(escape_leaves_one_thing_at_a_time),
        cmocka_unit_test(the_status_line_tells_of_trouble_first),
        cmocka_unit_test(the_status_line_keeps_progress_and_unseen_settings),
        cmocka_unit_test(the_meter_is_hidden_at_rest_unless_it_clips),
        cmocka_unit_test(enter_plays_the_singing_and_space_sings_again),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
