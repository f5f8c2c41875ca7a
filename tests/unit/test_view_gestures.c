/* The pointer's gestures on the view state alone, and a storm of random events. */
#include "tests/unit/support.h"
#include "tests/unit/view_rig.h"

#include "app/project/inputs.h"
#include "app/viewer/navigate.h"

#include <math.h>

typedef struct {
    double x, y;
} point;

static point within(pixel_rect rect, double across, double down) {
    assert_false(rect_is_empty(rect));
    return (point){rect.x + across * rect.width, rect.y + down * rect.height};
}

static point in_area(const view_state *state, area_kind area, double across, double down) {
    return within(state->layout.areas[area], across, down);
}

static view_effects move(view_state *state, point to) {
    return rig_send(state, (input_event){INPUT_POINTER_MOVE, .x = to.x, .y = to.y});
}

static view_effects drag(view_state *state, point from, point to, bool shift) {
    view_effects effects = move(state, from);
    effects |= rig_send(state, (input_event){INPUT_PRESS, .shift = shift});
    effects |= move(state, to);
    return effects | rig_send(state, (input_event){.kind = INPUT_RELEASE});
}

static view_effects click(view_state *state, point at) {
    return drag(state, at, (point){at.x + 1, at.y}, false);
}

static void wheel(view_state *state, point at, double notches, bool ctrl) {
    move(state, at);
    rig_send(state, (input_event){INPUT_WHEEL, .wheel = notches, .ctrl = ctrl});
}

static double time_at(const view_state *state, point at) {
    return layout_time_at(&state->layout, at.x, at.y);
}

static double hz_at(const view_state *state, point at) {
    return layout_hz_at(&state->layout, at.x, at.y);
}

static void zooming_and_panning_keep_hold_of_the_point(void **unused) {
    (void)unused;
    for (layout_kind layout = 0; layout < LAYOUT_COUNT; layout++) {
        view_state state = rig_open(SOURCE_FILE, 60);
        state.settings.layout = layout;
        rig_key(&state, "PgDn");
        const point at = in_area(&state, AREA_WATERFALL, 0.3, 0.6), to = {at.x + 70, at.y - 40};
        const double time_seconds = time_at(&state, at), hz = hz_at(&state, at);
        wheel(&state, at, 3, false);
        assert_true(state.view.span_seconds < 6 && !state.pitch_zoomed);
        wheel(&state, at, 3, true);
        assert_true(state.pitch_zoomed);
        assert_near(time_at(&state, at), time_seconds, 1e-9);
        assert_near(hz_at(&state, at), hz, 1e-6);
        assert_int_equal(drag(&state, at, to, false), 0);
        assert_near(time_at(&state, to), time_seconds, 1e-9);
        assert_near(hz_at(&state, to), hz, 1e-6);
    }
}

static void the_wheel_works_on_the_scale_under_it(void **unused) {
    (void)unused;
    view_state state = rig_open(SOURCE_FILE, 60);
    wheel(&state, in_area(&state, AREA_KEYBOARD, 0.5, 0.5), 1, false);
    assert_true(state.pitch_zoomed);
    const double floor_db = state.settings.floor_db;
    wheel(&state, in_area(&state, AREA_LEVEL_AXIS, 0.5, 0.5), 1, false);
    assert_near(state.settings.floor_db, floor_db + 5, 0);
    rig_send(&state, (input_event){INPUT_WHEEL, .wheel_sideways = -2});
    assert_near(state.view.start_seconds, 1, 1e-9);
    assert_near(state.view.span_seconds, 10, 0);
}

static void a_live_view_stops_only_when_pulled_back(void **unused) {
    (void)unused;
    view_state state = rig_open(SOURCE_LIVE, 100);
    const point at = in_area(&state, AREA_WATERFALL, 0.5, 0.5);
    click(&state, at);
    wheel(&state, at, 2, false);
    drag(&state, at, (point){at.x + 100, at.y - 9}, false);
    drag(&state, at, (point){at.x, at.y + 100}, false);
    assert_true(state.following);
    assert_near(navigate_end_seconds(&state), 100, 1e-9);
    drag(&state, at, (point){at.x, at.y - 100}, false);
    assert_false(state.following);
    assert_true(navigate_end_seconds(&state) < 99.5);
}

static void a_click_seeks_and_a_selection_loops(void **unused) {
    (void)unused;
    view_state state = rig_open(SOURCE_FILE, 60);
    const point early = in_area(&state, AREA_WATERFALL, 0.2, 0.5);
    const point late = in_area(&state, AREA_WATERFALL, 0.9, 0.5);
    assert_true(click(&state, late) & EFFECT_SEEK);
    assert_near(state.facts.playhead_seconds, 9, 0.02);
    assert_int_equal(drag(&state, late, early, true), EFFECT_RANGE | EFFECT_SEEK);
    assert_near(state.selection.start_seconds, 2, 0.02);
    assert_near(state.selection.end_seconds, 9, 0.02);
    click(&state, in_area(&state, AREA_WATERFALL, 0.5, 0.5));
    assert_true(view_has_selection(&state));
    assert_true(click(&state, in_area(&state, AREA_WATERFALL, 0.1, 0.5)) & EFFECT_RANGE);
    assert_false(view_has_selection(&state));
    drag(&state, in_area(&state, AREA_TIME_AXIS, 0.1, 0.5), late, false);
    assert_true(view_has_selection(&state));
}

static void the_select_button_serves_for_one_drag(void **unused) {
    (void)unused;
    view_state state = rig_open(SOURCE_FILE, 60);
    const point from = in_area(&state, AREA_WATERFALL, 0.2, 0.3);
    const point to = in_area(&state, AREA_WATERFALL, 0.4, 0.6);
    rig_run(&state, "select-box", (command_args){0});
    drag(&state, from, to, false);
    assert_near(state.selection.end_seconds, 4, 0.02);
    assert_near(state.selection.low_hz, hz_at(&state, to), 1e-6);
    rig_run(&state, "deselect", (command_args){0});
    drag(&state, to, from, false);
    assert_false(view_has_selection(&state));
    assert_near(state.view.start_seconds, 2, 0.02);
}

static void the_overview_goes_anywhere(void **unused) {
    (void)unused;
    view_state state = rig_open(SOURCE_FILE, 3600);
    assert_true(click(&state, in_area(&state, AREA_OVERVIEW, 0.75, 0.5)) & EFFECT_SEEK);
    assert_near(state.facts.playhead_seconds, 2700, 6);
    assert_true(navigate_shows(&state, state.facts.playhead_seconds));
}

static void keys_of_the_keyboard_sound_once_each(void **unused) {
    (void)unused;
    view_state state = rig_open(SOURCE_LIVE, 5);
    point key = in_area(&state, AREA_KEYBOARD, 0, 0.3);
    key.x = layout_hz_position(&state.layout, 440);
    move(&state, key);
    assert_int_equal(rig_send(&state, (input_event){.kind = INPUT_PRESS}), EFFECT_STRIKE);
    assert_int_equal(state.drag.note, 69);
    assert_int_equal(move(&state, (point){key.x + 1, key.y}), 0);
    key.x = layout_hz_position(&state.layout, 880);
    assert_int_equal(move(&state, key), EFFECT_STRIKE);
    assert_int_equal(state.drag.note, 81);
}

static void drops_and_closing_become_commands(void **unused) {
    (void)unused;
    view_state state = rig_open(SOURCE_LIVE, 5);
    rig_send(&state, (input_event){INPUT_DROP, .text = "a.wav"});
    assert_string_equal(rig_last_command(), "drop");
    rig_send(&state, (input_event){.kind = INPUT_CLOSE});
    assert_string_equal(rig_last_command(), "quit");
}

static event_span marks_of(const view_state *state) {
    return event_list_all(project_events(state->work, ROLE_MARKS));
}

static point place_of(const view_state *state, double seconds, double hz) {
    const double time = layout_time_position(&state->layout, seconds),
                 pitch = layout_hz_position(&state->layout, hz);
    return state->layout.kind == LAYOUT_ACROSS ? (point){time, pitch} : (point){pitch, time};
}

static void a_box_is_selected_marked_resized_moved_and_undone(void **unused) {
    (void)unused;
    for (layout_kind layout = 0; layout < LAYOUT_COUNT; layout++) {
        view_state state = rig_open(SOURCE_FILE, 60);
        state.settings.layout = layout;
        rig_key(&state, "Space");
        move(&state, place_of(&state, 2, 220));
        rig_send(&state, (input_event){INPUT_PRESS, .ctrl = true});
        move(&state, place_of(&state, 4, 880));
        rig_send(&state, (input_event){.kind = INPUT_RELEASE});
        drag(&state, place_of(&state, 4, 440), place_of(&state, 5, 440), false);
        assert_near(state.selection.end_seconds, 5, 1e-6);
        rig_key(&state, "U");
        rig_key(&state, "Esc");

        drag(&state, place_of(&state, 3, 880), place_of(&state, 3, 1760), false);
        assert_near(marks_of(&state).events[0].high_hz, 1760, 1e-3);
        const pixel_rect label = layout_event_label(&state.layout, marks_of(&state).events, 14);
        const point from = within(label, 0.5, 0.5), origin = place_of(&state, 0, 440),
                    later = place_of(&state, 1, 440);
        drag(&state, from, (point){from.x + later.x - origin.x, from.y + later.y - origin.y},
             false);
        assert_near(marks_of(&state).events[0].start_seconds, 3, 1e-6);
        assert_near(marks_of(&state).events[0].end_seconds, 6, 1e-6);
        assert_near(marks_of(&state).events[0].low_hz, 220, 1e-3);

        rig_key(&state, "Delete");
        assert_int_equal(marks_of(&state).count, 0);
        for (int i = 0; i < 3; i++) {
            rig_key(&state, "Ctrl+Z");
        }
        assert_near(marks_of(&state).events[0].high_hz, 880, 1e-3);
        rig_key(&state, "Ctrl+Y");
        assert_near(marks_of(&state).events[0].high_hz, 1760, 1e-3);
    }
}

static void marks_are_stepped_through_named_and_looped(void **unused) {
    (void)unused;
    view_state state = rig_open(SOURCE_FILE, 60);
    for (int i = 0; i < 3; i++) {
        rig_wait(&state, 15);
        rig_key(&state, "U");
    }
    rig_key(&state, "Space");
    rig_key(&state, "Home");
    static const struct {
        const char *key;
        double seconds;
    } steps[] = {{".", 15}, {".", 30}, {".", 45}, {".", 45}, {",", 30}};
    for (size_t i = 0; i < sizeof steps / sizeof *steps; i++) {
        rig_key(&state, steps[i].key);
        assert_near(state.facts.playhead_seconds, steps[i].seconds, 0);
        assert_true(navigate_shows(&state, steps[i].seconds));
    }
    rig_run(&state, "set-mark-text", (command_args){.text = "שלום 你好"});
    assert_string_equal(marks_of(&state).events[1].text, "שלום 你好");
    assert_true(rig_key(&state, "Shift+L") & EFFECT_PLAY);
    assert_true(state.selection.start_seconds == 30 && state.selection.end_seconds == 45);
}

static void dragging_a_track_is_one_edit(void **unused) {
    (void)unused;
    view_state state = rig_open(SOURCE_FILE, 60);
    inputs_add_file(state.work, ROLE_FILE, "a.wav", (decoder_options){0}, NULL);
    inputs_add_file(state.work, ROLE_FILE, "b.wav", (decoder_options){0}, NULL);
    move(&state, place_of(&state, 2, 440));
    rig_send(&state, (input_event){INPUT_PRESS, .ctrl = true, .shift = true});
    move(&state, place_of(&state, 3, 440));
    move(&state, place_of(&state, 4.5, 440));
    rig_send(&state, (input_event){.kind = INPUT_RELEASE});
    assert_near(project_audio(state.work, 1)->offset_seconds, 2.5, 1e-6);
    rig_key(&state, "Ctrl+Z");
    assert_near(project_audio(state.work, 1)->offset_seconds, 0, 0);
}

static size_t pick(uint64_t *seed, size_t count) {
    return (size_t)(random_unit(seed) * (double)count);
}

static input_event random_event(uint64_t *seed, pixel_size size) {
    static const input_kind kinds[] = {INPUT_KEY,          INPUT_KEY,   INPUT_POINTER_MOVE,
                                       INPUT_POINTER_MOVE, INPUT_PRESS, INPUT_RELEASE,
                                       INPUT_RELEASE,      INPUT_WHEEL, INPUT_POINTER_LEAVE};
    input_event event = {.kind = kinds[pick(seed, sizeof kinds / sizeof *kinds)]};
    const view_command *command = command_at(pick(seed, command_count()));
    event.text = command->reverse_key && pick(seed, 2) ? command->reverse_key : command->keys[0];
    event.text = event.text ? event.text : "";
    const double reach = pick(seed, 20) ? 1.1 : 40; /* A drag can go far outside the window. */
    event.x = size.width * random_between(seed, 1 - reach, reach);
    event.y = size.height * random_between(seed, 1 - reach, reach);
    event.wheel = random_between(seed, -12, 14);
    event.wheel_sideways = random_between(seed, -3, 3);
    event.ctrl = !pick(seed, 3);
    event.shift = !pick(seed, 4);
    event.secondary = !pick(seed, 6);
    return event;
}

static void check_view(const view_state *state) {
    const scene_view view = state->view;
    const view_facts *facts = &state->facts;
    const double slack_seconds = 1e-6;
    assert_true(isfinite(view.start_seconds) && isfinite(view.span_seconds) &&
                view.span_seconds > 0);
    assert_true(view.low_hz >= facts->low_hz && view.high_hz <= facts->high_hz);
    assert_true(view.high_hz / view.low_hz > 1.05);
    if (facts->kind == SOURCE_FILE) {
        assert_true(!state->following && state->has_playhead && view.start_seconds >= 0);
        assert_true(view.start_seconds == 0 ||
                    navigate_end_seconds(state) <= facts->time.end_seconds + slack_seconds);
    } else {
        assert_true(navigate_end_seconds(state) >= facts->time.start_seconds - slack_seconds);
        assert_true(navigate_end_seconds(state) <= facts->time.end_seconds + slack_seconds);
    }
    if (state->following) {
        assert_near(navigate_end_seconds(state), facts->time.end_seconds, slack_seconds);
        assert_false(state->has_playhead || facts->playing || view_has_selection(state));
    }
    assert_true(state->selection.start_seconds >= 0 &&
                state->selection.end_seconds <= facts->time.end_seconds);
    assert_true(facts->playhead_seconds >= 0 && facts->playhead_seconds <= facts->time.end_seconds);
}

static void check_settings(const view_state *state) {
    const user_settings *settings = &state->settings;
    assert_true(settings->floor_db >= CQT_SILENCE_DB && settings->floor_db < settings->ceiling_db);
    assert_in_range(settings->bins_per_octave, 1, CQT_MAX_BINS_PER_OCTAVE);
    assert_true(settings->colormap < COLORMAP_COUNT && settings->preset < PRESET_COUNT);
    assert_true(channel_check(settings->channel, state->facts.format.channels, NULL));
    assert_true(settings->speed >= 0.2 && settings->speed <= 2);
}

static void a_storm_of_events_leaves_a_sound_state(void **unused) {
    (void)unused;
    static const double lengths_seconds[] = {0.0001, 0.5, 30, 7200};
    for (uint64_t round = 0; round < 16; round++) {
        uint64_t seed = round;
        view_state state =
            rig_open(round % 2 ? SOURCE_FILE : SOURCE_LIVE, lengths_seconds[round / 2 % 4]);
        state.settings.bare = round >= 14;
        for (int i = 0; i < 3000; i++) {
            if (!pick(&seed, 100)) {
                state.settings.size.width = 1 + (int)pick(&seed, 2000);
                state.settings.size.height = 1 + (int)pick(&seed, 1200);
            }
            if (!pick(&seed, 4)) {
                rig_wait(&state, random_between(&seed, 0, 1.2));
            }
            rig_send(&state, random_event(&seed, state.settings.size));
            check_view(&state);
            check_settings(&state);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(zooming_and_panning_keep_hold_of_the_point),
        cmocka_unit_test(the_wheel_works_on_the_scale_under_it),
        cmocka_unit_test(a_live_view_stops_only_when_pulled_back),
        cmocka_unit_test(a_click_seeks_and_a_selection_loops),
        cmocka_unit_test(the_select_button_serves_for_one_drag),
        cmocka_unit_test(the_overview_goes_anywhere),
        cmocka_unit_test(keys_of_the_keyboard_sound_once_each),
        cmocka_unit_test(a_box_is_selected_marked_resized_moved_and_undone),
        cmocka_unit_test(marks_are_stepped_through_named_and_looped),
        cmocka_unit_test(dragging_a_track_is_one_edit),
        cmocka_unit_test(drops_and_closing_become_commands),
        cmocka_unit_test(a_storm_of_events_leaves_a_sound_state),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
