/* The widgets, driven by events and judged by their answers and their draw list. */
#include "drawn_text.h"
#include "support.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ROWS = 100000, OPEN = 1, RECENT = 2, QUIT = 3, UNDO = 4 };

/** A small application. */
typedef struct {
    ui_context *ui;
    ui_result result;
    char clipboard[2 * UI_TEXT_BYTES], name[UI_TEXT_BYTES], other[UI_TEXT_BYTES];
    char answer[UI_TEXT_BYTES];
    int presses, command, dialog_button, activations;
    bool checked, dialog;
    double level;
    size_t color, tab, row, rows_built;
} form;

static const pixel_rect NAME_BOX = {300, 50, 200, 28}, OTHER_BOX = {300, 90, 200, 28};
static const pixel_rect SLIDER_BOX = {300, 130, 114, 28}, LIST_BOX = {300, 200, 200, 140};

static void build_menus(form *f) {
    static const ui_menu_item RECENTS[] = {{"a.wav", .id = RECENT}};
    static const ui_menu_item FILES[] = {{"Open", "Ctrl+O", .id = OPEN},
                                         {"Save", .id = -1, .disabled = true},
                                         {"Recent", .items = RECENTS, .count = 1},
                                         {"Quit", .id = QUIT, .starts_group = true}};
    static const ui_menu_item EDITS[] = {{"Undo", .id = UNDO}};
    static const ui_menu_item MENUS[] = {{"File", .items = FILES, .count = 4},
                                         {"Edit", .items = EDITS, .count = 1}};
    const ui_menu_item *item = ui_menu_bar(f->ui, (pixel_rect){0, 0, 200, 28}, MENUS, 2);
    f->command = item ? item->id : f->command;
}

static void build_field(form *f, const char *name, pixel_rect rect, char *text) {
    const ui_edit edit = ui_text_field(f->ui, rect, &(ui_field_spec){name, .text = text});
    if (edit.committed) {
        memmove(text, edit.text, strlen(edit.text) + 1);
    }
}

static void build_list(form *f) {
    const ui_row_range rows =
        ui_list_begin(f->ui, LIST_BOX, &(ui_list_spec){"rows", ROWS, .selected = f->row});
    f->rows_built = rows.end - rows.first;
    for (size_t row = rows.first; row < rows.end; row++) {
        char label[32];
        snprintf(label, sizeof label, "Row %zu", row);
        ui_label(f->ui, ui_list_row(f->ui, row), label, (ui_text_style){0});
    }
    const ui_list_action action = ui_list_end(f->ui);
    f->row = action.row == UI_NO_ROW ? f->row : action.row;
    f->activations += action.activated;
}

static void build_dialog(form *f) {
    ui_dialog_begin(f->ui, "question", "A question", 300);
    ui_paragraph(f->ui,
                 "The file went to /home/singer/a-folder-with-a-very-long-name/another-folder/"
                 "and-yet-another-one/take.wav, which is far too long for one line.",
                 ui_theme(f->ui)->text);
    build_field(f, "answer", ui_row(f->ui, UI_ROW_POINTS), f->answer);
    const int button = ui_dialog_buttons(f->ui, (const char *[]){"Cancel", "OK"}, 2);
    f->dialog_button = button >= 0 ? button : f->dialog_button;
    f->dialog = !ui_dialog_end(f->ui) && button < 0;
}

static void build(form *f) {
    static const char *const COLORS[] = {"Red", "Green", "Blue"}, *const TABS[] = {"One", "Two"};
    ui_context *ui = f->ui;
    build_menus(f);
    ui_surface(ui, (pixel_rect){0, 30, 200, 200}, UI_SURFACE_FLAT);
    ui_panel_begin(ui, "panel", (pixel_rect){0, 30, 200, 200});
    f->presses += ui_button(ui, ui_row(ui, 28), &(ui_button_spec){.label = "Press"});
    ui_tooltip(ui, "A tip", "P");
    ui_check_box(ui, ui_row(ui, 28), "Check", &f->checked);
    ui_choice(ui, ui_row(ui, 28), &(ui_choice_spec){"color", COLORS, .count = 3}, &f->color);
    ui_row(ui, 300);
    ui_tabs(ui, ui_row(ui, 28), TABS, 2, &f->tab);
    ui_panel_end(ui);
    build_field(f, "name", NAME_BOX, f->name);
    build_field(f, "other", OTHER_BOX, f->other);
    ui_slider(ui, SLIDER_BOX, &(ui_slider_spec){"level", 0, 10, .step = 0.5}, &f->level);
    build_list(f);
    if (f->dialog) {
        build_dialog(f);
    }
}

/** Returns whether the widgets consumed the event. */
static bool run(form *f, const input_event *event) {
    do {
        ui_begin(f->ui, &(ui_screen){800, 600, 1, THEME_DARK}, event);
        build(f);
        f->result = ui_end(f->ui);
        event = NULL;
    } while (f->result.again);
    return f->result.consumed;
}

static bool key(form *f, const char *chord) {
    return run(f, &(input_event){INPUT_KEY, chord, .ctrl = strstr(chord, "Ctrl+") != NULL,
                                 .shift = strstr(chord, "Shift+") != NULL});
}

static void keys(form *f, const char *chord, int times) {
    for (int i = 0; i < times; i++) {
        assert_true(key(f, chord));
    }
}

static bool type(form *f, const char *text) {
    return run(f, &(input_event){INPUT_KEY, "", .typed = text});
}

static bool move(form *f, double x, double y) {
    return run(f, &(input_event){INPUT_POINTER_MOVE, .x = x, .y = y});
}

static bool button(form *f, input_kind kind, int clicks) {
    return run(f, &(input_event){kind, .clicks = clicks});
}

static bool click(form *f, double x, double y) {
    move(f, x, y);
    const bool consumed = button(f, INPUT_PRESS, 1);
    assert_int_equal(button(f, INPUT_RELEASE, 1), consumed);
    return consumed;
}

static const draw_item *find(const form *f, const char *text) {
    return find_drawn_text(f->ui, text);
}

static void point_at(form *f, const char *text) {
    const draw_item *item = find(f, text);
    assert_non_null(item);
    move(f, item->rect.x + 3, item->rect.y + item->rect.height / 2.0);
}

static void click_on(form *f, const char *text) {
    point_at(f, text);
    assert_true(button(f, INPUT_PRESS, 1));
    assert_true(button(f, INPUT_RELEASE, 1));
}

static const char *read_clipboard(void *context) {
    return ((form *)context)->clipboard;
}

static void write_clipboard(void *context, const char *text) {
    snprintf(((form *)context)->clipboard, UI_TEXT_BYTES, "%s", text);
}

static int open_form(void **state) {
    form *f = *state = calloc(1, sizeof *f);
    if (!f || !(f->ui = ui_create((ui_clipboard){read_clipboard, write_clipboard, f}, NULL))) {
        return 1;
    }
    f->row = UI_NO_ROW;
    f->dialog_button = -1;
    run(f, NULL);
    return 0;
}

static int close_form(void **state) {
    ui_destroy(((form *)*state)->ui);
    free(*state);
    return 0;
}

static void a_click_is_a_press_and_a_release_on_one_widget(void **state) {
    form *f = *state;
    point_at(f, "Press");
    assert_non_null(find(f, "A tip"));
    button(f, INPUT_PRESS, 1);
    assert_true(move(f, 700, 500));
    assert_true(button(f, INPUT_RELEASE, 1));
    assert_int_equal(f->presses, 0);
    click_on(f, "Press");
    assert_int_equal(f->presses, 1);
    assert_false(key(f, "Space")); /* The mouse leaves the keys their meaning. */
}

static void a_drag_that_starts_on_the_picture_stays_with_it(void **state) {
    form *f = *state;
    assert_false(move(f, 700, 500));
    assert_false(button(f, INPUT_PRESS, 1));
    point_at(f, "Press");
    assert_false(f->result.consumed);
    assert_false(button(f, INPUT_RELEASE, 1));
    assert_int_equal(f->presses, 0);
    assert_true(click(f, 100, 200)); /* The panel's background. */
}

static void nothing_changes_at_rest(void **state) {
    form *f = *state;
    click(f, 310, 60);
    run(f, NULL);
    assert_false(f->result.changed);
    move(f, 700, 500);
    move(f, 710, 500);
    assert_false(f->result.changed);
    type(f, "a");
    assert_true(f->result.changed);
}

static void the_keyboard_reaches_every_widget(void **state) {
    form *f = *state;
    const char *const script[] = {"Tab",   "Space", "Tab",   "Space", "Tab", "Enter", "Down",
                                  "Enter", "Tab",   "Right", "Tab",   "Tab", "Tab",   "Right",
                                  "Right", "Left",  "Tab",   "End",   "Up",  "Enter"};
    assert_null(find(f, "Two"));
    for (size_t i = 0; i < sizeof script / sizeof *script; i++) {
        assert_true(key(f, script[i]));
    }
    assert_true(f->presses == 1 && f->checked && f->color == 1 && f->tab == 1);
    assert_near(f->level, 0.5, 0);
    assert_true(f->row == ROWS - 2 && f->activations == 1);
    assert_non_null(find(f, "Two"));
    keys(f, "Tab", 1);
    keys(f, "Enter", 1);
    assert_int_equal(f->presses, 2);
    keys(f, "Shift+Tab", 2);
    keys(f, "End", 1);
    assert_near(f->level, 10, 0);
    keys(f, "Esc", 1);
    assert_false(key(f, "Esc"));
}

static void menus_work_by_mouse(void **state) {
    form *f = *state;
    click_on(f, "File");
    assert_non_null(find(f, "Ctrl+O"));
    click_on(f, "Save");
    assert_int_equal(f->command, 0);
    point_at(f, "Recent");
    click_on(f, "a.wav");
    assert_int_equal(f->command, RECENT);
    assert_null(find(f, "Open"));
    click_on(f, "File");
    point_at(f, "Edit");
    assert_true(find(f, "Undo") && !find(f, "Open"));
    assert_true(click(f, 700, 500));
    assert_null(find(f, "Undo"));
    click_on(f, "Edit");
    click_on(f, "Edit");
    assert_null(find(f, "Undo"));
    assert_true(f->command == RECENT && f->presses == 0);
}

static void menus_work_by_keys(void **state) {
    form *f = *state;
    keys(f, "F10", 1);
    keys(f, "Down", 1);
    keys(f, "Right", 1);
    keys(f, "Enter", 1);
    assert_int_equal(f->command, RECENT);
    keys(f, "Alt+E", 1);
    keys(f, "Left", 1);
    assert_true(type(f, "q"));
    keys(f, "Enter", 1);
    assert_int_equal(f->command, QUIT);
    assert_false(type(f, "q"));
}

static void a_slider_follows_a_drag_beyond_its_ends(void **state) {
    form *f = *state;
    move(f, 307 + 31, 140);
    button(f, INPUT_PRESS, 1);
    assert_near(f->level, 3, 0);
    move(f, 790, 10);
    button(f, INPUT_RELEASE, 1);
    move(f, 310, 140);
    assert_near(f->level, 10, 0);
}

static void a_long_list_builds_only_the_rows_in_view(void **state) {
    form *f = *state;
    click(f, 320, 200 + 2.5 * UI_ROW_POINTS);
    assert_true(f->row == 2 && f->activations == 0);
    button(f, INPUT_PRESS, 2);
    button(f, INPUT_RELEASE, 2);
    assert_int_equal(f->activations, 1);
    assert_true(run(f, &(input_event){INPUT_WHEEL, .wheel = -5}));
    assert_true(find(f, "Row 10") && !find(f, "Row 9"));
    click(f, 496, 336);
    assert_non_null(find(f, "Row 99999"));
    f->row = 50000;
    run(f, NULL);
    assert_non_null(find(f, "Row 50000"));
    assert_in_range(f->rows_built, 5, 6);
}

static void a_field_commits_when_it_is_left_and_not_on_escape(void **state) {
    form *f = *state;
    click(f, 310, 60);
    assert_true(type(f, "q"));
    click(f, 310, 100);
    type(f, "b");
    click(f, 310, 60);
    assert_string_equal(f->name, "q");
    assert_string_equal(f->other, "b");
    type(f, "lost");
    keys(f, "Esc", 1);
    assert_string_equal(f->name, "q");
    assert_false(type(f, "q"));
    click(f, 490, 60);
    type(f, "r");
    assert_false(click(f, 700, 500));
    assert_string_equal(f->name, "qr");
}

static void a_field_selects_and_uses_the_clipboard(void **state) {
    form *f = *state;
    click(f, 310, 60);
    type(f, "first fifth");
    keys(f, "Ctrl+Shift+Left", 1);
    keys(f, "Ctrl+X", 1);
    assert_string_equal(f->clipboard, "fifth");
    keys(f, "Home", 1);
    keys(f, "Right", 1);
    keys(f, "Ctrl+V", 1);
    assert_non_null(find(f, "ffifthirst "));
    keys(f, "Ctrl+Z", 1);
    move(f, 312, 60);
    button(f, INPUT_PRESS, 2);
    button(f, INPUT_RELEASE, 2);
    strcpy(f->clipboard, "one\r\ntwo\xff\n");
    keys(f, "Ctrl+V", 1);
    keys(f, "Enter", 1);
    assert_string_equal(f->name, "one two ");
}

static void a_field_keeps_characters_whole_in_any_script(void **state) {
    form *f = *state;
    click(f, 310, 60);
    type(f, "e\u0301日本");
    keys(f, "Backspace", 1);
    keys(f, "Home", 1);
    keys(f, "Delete", 1);
    keys(f, "Enter", 1);
    assert_string_equal(f->name, "日");

    click(f, 310, 100);
    type(f, "אבג");
    click(f, 490, 100); /* Hebrew starts at the right. */
    keys(f, "Shift+Left", 1);
    keys(f, "Ctrl+C", 1);
    assert_string_equal(f->clipboard, "א");

    for (size_t i = 0; i < UI_TEXT_BYTES; i += 2) {
        memcpy(f->clipboard + i, "é", sizeof "é");
    }
    keys(f, "Ctrl+A", 1);
    keys(f, "Ctrl+V", 1);
    keys(f, "Enter", 1);
    assert_int_equal(strlen(f->other), UI_TEXT_BYTES - 2);
}

static void a_dialog_is_modal_and_has_the_first_key(void **state) {
    form *f = *state;
    f->dialog = true;
    assert_true(type(f, "x"));
    click_on(f, "Press");
    assert_true(key(f, "F10") && !find(f, "Open") && f->presses == 0);
    assert_null(find_cut_text(f->ui, 1));
    keys(f, "Enter", 1);
    assert_true(!f->dialog && f->dialog_button == 1);
    assert_string_equal(f->answer, "x");
    f->dialog = true;
    keys(f, "Esc", 1);
    assert_false(f->dialog || key(f, "Q"));
}

static void any_events_leave_the_widgets_settled(void **state) {
    static const char *const KEYS[] = {
        "Tab", "Shift+Tab", "Enter",  "Esc",    "Left",   "Shift+Right", "Up",  "Down",
        "F10", "Backspace", "Delete", "Ctrl+Z", "Ctrl+X", "Ctrl+V",      "End", "Space"};
    static const char *const TYPED[] = {"a", "ב", "\u0301", " ", "ل"};
    form *f = *state;
    uint64_t seed = 7;
    for (int i = 0; i < 4000; i++) {
        const double dice = random_unit(&seed);
        if (dice < 0.3) {
            key(f, KEYS[(int)random_between(&seed, 0, 16)]);
        } else if (dice < 0.5) {
            type(f, TYPED[(int)random_between(&seed, 0, 5)]);
        } else if (dice < 0.7) {
            move(f, random_between(&seed, 0, 520), random_between(&seed, 0, 350));
        } else if (dice < 0.995) {
            run(f, &(input_event){(input_kind)random_between(&seed, INPUT_PRESS, INPUT_WHEEL + 1),
                                  .wheel = random_between(&seed, -3, 3), .clicks = 1 + i % 3});
        } else {
            f->dialog = true;
        }
        run(f, NULL);
        run(f, NULL);
        assert_false(f->result.changed);
        assert_int_not_equal(f->command, -1);
    }
}

#define FORM_TEST(name) cmocka_unit_test_setup_teardown(name, open_form, close_form)

int main(void) {
    const struct CMUnitTest tests[] = {
        FORM_TEST(a_click_is_a_press_and_a_release_on_one_widget),
        FORM_TEST(a_drag_that_starts_on_the_picture_stays_with_it),
        FORM_TEST(nothing_changes_at_rest),
        FORM_TEST(the_keyboard_reaches_every_widget),
        FORM_TEST(menus_work_by_mouse),
        FORM_TEST(menus_work_by_keys),
        FORM_TEST(a_slider_follows_a_drag_beyond_its_ends),
        FORM_TEST(a_long_list_builds_only_the_rows_in_view),
        FORM_TEST(a_field_commits_when_it_is_left_and_not_on_escape),
        FORM_TEST(a_field_selects_and_uses_the_clipboard),
        FORM_TEST(a_field_keeps_characters_whole_in_any_script),
        FORM_TEST(a_dialog_is_modal_and_has_the_first_key),
        FORM_TEST(any_events_leave_the_widgets_settled),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
