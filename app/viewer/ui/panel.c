/* The side panel, with the settings, the tracks and the marks, and a mark's text in the picture. */
#include "app/viewer/ui/parts.h"

#include "render/painter.h"
#include "render/ticks.h"

#include <stdlib.h>
#include <string.h>

/** In points. */
enum { MARGIN = 12, TABS = 30, TIME_WIDTH = 64, RENAMING_WIDTH = 220 };

static pixel_rect cut_button(const interface_pass *pass, pixel_rect *row) {
    return rect_cut(row, SIDE_RIGHT, ui_px(pass->ui, UI_ROW_POINTS));
}

static void describe_settings(const interface_pass *pass) {
    const setting_change change =
        settings_rows(pass->ui, &pass->facts->settings, pass->state->sought);
    pass->state->sought = NULL;
    if (change.from_file) {
        send_request(pass, "choose-scale", (command_args){0});
    } else if (change.id != SETTING_COUNT) {
        send_setting(pass, change.id, change.text);
    }
}

static void track_button(const interface_pass *pass, pixel_rect rect, const interface_track *track,
                         ui_button_spec button, const char *tip) {
    if (ui_button(pass->ui, rect, &button)) {
        send_request(pass, button.name, (command_args){.track = track->id});
    }
    ui_tooltip(pass->ui, tip, NULL);
}

static void describe_offset(const interface_pass *pass, const interface_track *track) {
    static const double NUDGE_SECONDS = 0.05;
    ui_context *ui = pass->ui;
    pixel_rect row = ui_row(ui, UI_ROW_POINTS);
    ui_label(ui, rect_cut(&row, SIDE_LEFT, ui_px(ui, 56)), "Starts at",
             (ui_text_style){.color = ui_theme(ui)->dim_text});
    const pixel_rect drag = rect_cut(&row, SIDE_RIGHT, ui_px(ui, 44));
    rect_cut(&row, SIDE_RIGHT, ui_px(ui, 4));
    const pixel_rect later = rect_cut(&row, SIDE_RIGHT, ui_px(ui, 46));
    rect_cut(&row, SIDE_RIGHT, ui_px(ui, 4));
    const pixel_rect earlier = rect_cut(&row, SIDE_RIGHT, ui_px(ui, 54));
    rect_cut(&row, SIDE_RIGHT, ui_px(ui, 4));
    const short_string shown = string_of("%.3f", track->offset_seconds);
    const ui_edit edit = ui_text_field(
        ui, row, &(ui_field_spec){"offset", shown.text, .unit = "s", .is_value = true});
    double seconds = track->offset_seconds;
    if (edit.committed && strcmp(edit.text, shown.text) != 0) {
        short_string typed = string_of("%s", edit.text);
        char *comma = strchr(typed.text, ','), *end;
        if (comma) {
            *comma = '.';
        }
        const double number = strtod(typed.text, &end);
        seconds = end > typed.text && !end[strspn(end, " s")] ? number : seconds;
    }
    seconds -= ui_button(ui, earlier, &(ui_button_spec){.label = "Earlier"}) ? NUDGE_SECONDS : 0;
    seconds += ui_button(ui, later, &(ui_button_spec){.label = "Later"}) ? NUDGE_SECONDS : 0;
    track_button(pass, drag, track, (ui_button_spec){"drag-track", "Drag", .on = track->dragged},
                 "Move it by dragging the picture");
    if (seconds != track->offset_seconds) {
        send_request(pass, "move-track", (command_args){.track = track->id, .number = seconds});
    }
}

static void describe_track(const interface_pass *pass, const interface_track *track) {
    ui_context *ui = pass->ui;
    const color_theme *theme = ui_theme(ui);
    ui_scope(ui, track->id);
    pixel_rect row = ui_row(ui, 36);
    pixel_rect buttons =
        rect_inset(rect_cut(&row, SIDE_RIGHT, ui_px(ui, 3 * UI_ROW_POINTS + 4)), 0, ui_px(ui, 4));
    const pixel_rect remove = cut_button(pass, &buttons), hear = cut_button(pass, &buttons);
    ui_box(ui, rect_inset(rect_cut(&row, SIDE_LEFT, ui_px(ui, 4)), 0, ui_px(ui, 2)), 2,
           track->color.alpha && track->shown ? track->color : theme->rule);
    rect_cut(&row, SIDE_LEFT, ui_px(ui, 4));
    rect_cut(&row, SIDE_RIGHT, ui_px(ui, 4));
    if (pass->facts->track_count > 1) {
        track_button(pass, row, track,
                     (ui_button_spec){"next-track", .kind = UI_BUTTON_FLAT, .on = track->chosen},
                     "Choose it for the Tracks menu");
    }
    row = rect_inset(row, ui_px(ui, 6), ui_px(ui, 2));
    ui_label(ui, rect_cut(&row, SIDE_TOP, row.height / 2), track->name,
             (ui_text_style){.bold = true});
    ui_label(ui, row, track->detail,
             (ui_text_style){11, .color = track->missing ? theme->danger : theme->dim_text});
    track_button(pass, rect_cut(&buttons, SIDE_LEFT, remove.width), track,
                 (ui_button_spec){"show-track", .icon = track->shown ? ICON_EYE : ICON_EYE_CLOSED,
                                  .kind = UI_BUTTON_FLAT, .on = track->shown},
                 track->shown ? "Hide" : "Show");
    track_button(pass, hear, track,
                 (ui_button_spec){"hear-track", .icon = track->heard ? ICON_SPEAKER : ICON_MUTED,
                                  .kind = UI_BUTTON_FLAT, .on = track->heard},
                 track->heard ? "Mute" : "Hear");
    if (track != pass->facts->tracks) {
        track_button(pass, remove, track,
                     (ui_button_spec){"remove-track", .icon = ICON_CLOSE, .kind = UI_BUTTON_FLAT},
                     "Remove from the project");
    }
    if (track->missing) {
        track_button(pass, ui_row(ui, UI_ROW_POINTS), track,
                     (ui_button_spec){"find-track", .label = "Find the file…"}, NULL);
    } else if (track != pass->facts->tracks) {
        describe_offset(pass, track);
    }
    ui_box(ui, ui_row(ui, 1), 0, theme->rule);
}

/** Buttons of equal width, for pairs of a command and its label. */
static void button_row(const interface_pass *pass, pixel_rect row, const char *const (*buttons)[2],
                       size_t count) {
    const int gap = ui_px(pass->ui, UI_GAP_POINTS), width = (row.width + gap) / (int)count - gap;
    for (size_t i = 0; i < count; i++) {
        command_button(pass, rect_cut(&row, SIDE_LEFT, width), buttons[i][0],
                       (ui_button_spec){.label = buttons[i][1]});
        rect_cut(&row, SIDE_LEFT, gap);
    }
}

static void describe_tracks(const interface_pass *pass) {
    static const char *const BUTTONS[][2] = {{"add-track", "Add a track…"},
                                             {"sing-along", "Sing along"}};
    for (size_t i = 0; i < pass->facts->track_count; i++) {
        describe_track(pass, &pass->facts->tracks[i]);
    }
    ui_scope(pass->ui, 0);
    button_row(pass, ui_row(pass->ui, UI_ROW_POINTS), BUTTONS, COUNT(BUTTONS));
}

static void describe_mark_text(const interface_pass *pass, pixel_rect rect, const char *name,
                               ui_edit *edit) {
    const timed_event *mark = pass->facts->chosen_mark;
    *edit = ui_text_field(pass->ui, rect,
                          &(ui_field_spec){name, mark->text, .placeholder = "Text of the mark"});
    if (edit->committed && strcmp(edit->text, mark->text) != 0) {
        send_request(pass, "set-mark-text", (command_args){.text = edit->text, .event = mark});
    }
}

static void describe_mark_row(const interface_pass *pass, pixel_rect row, const timed_event *mark) {
    ui_context *ui = pass->ui;
    const ui_text_style dim = {.color = ui_theme(ui)->dim_text};
    ui_label(ui, rect_cut(&row, SIDE_LEFT, ui_px(ui, TIME_WIDTH)),
             label_time(mark->start_seconds, 0.1, true).text, dim);
    if (mark->end_seconds > mark->start_seconds) {
        const number_label length = label_time(mark->end_seconds - mark->start_seconds, 0.1, false);
        ui_label(ui, rect_cut(&row, SIDE_RIGHT, ui_text_width(ui, length.text, dim) + ui_px(ui, 8)),
                 length.text, (ui_text_style){.color = dim.color, .right = true});
    }
    ui_label(ui, row, mark->text, (ui_text_style){0});
}

static ui_list_action describe_mark_list(const interface_pass *pass, pixel_rect rect) {
    const interface_facts *facts = pass->facts;
    const size_t chosen =
        facts->chosen_mark ? (size_t)(facts->chosen_mark - facts->marks.events) : UI_NO_ROW;
    const ui_row_range rows = ui_list_begin(
        pass->ui, rect, &(ui_list_spec){"marks", facts->marks.count, .selected = chosen});
    for (size_t row = rows.first; row < rows.end; row++) {
        describe_mark_row(pass, ui_list_row(pass->ui, row), &facts->marks.events[row]);
    }
    return ui_list_end(pass->ui);
}

static void describe_marks(const interface_pass *pass, pixel_rect rect) {
    static const char *const FILES[][2] = {
        {"mark", "Add"}, {"import-marks", "Import…"}, {"export-marks", "Export…"}};
    static const char *const EDITS[][2] = {{"loop-mark", "Loop"}, {"delete-mark", "Delete"}};
    ui_context *ui = pass->ui;
    const int height = ui_px(ui, UI_ROW_POINTS), gap = ui_px(ui, UI_GAP_POINTS),
              margin = ui_px(ui, MARGIN);
    ui_scope(ui, SCOPE_MARKS);
    rect = rect_inset(rect, margin, gap);
    button_row(pass, rect_cut(&rect, SIDE_TOP, height), FILES, COUNT(FILES));
    rect_cut(&rect, SIDE_TOP, gap);
    if (pass->facts->marks.count == 0) {
        ui_panel_begin(ui, "no marks", rect_inset(rect, -margin, 0));
        ui_paragraph(ui,
                     "A mark names a moment, a passage or a box. Add one at the playhead, or first "
                     "click Select and drag over the picture.",
                     ui_theme(ui)->dim_text);
        ui_panel_end(ui);
        return;
    }
    rect_cut(&rect, SIDE_BOTTOM, gap);
    pixel_rect editor = rect_cut(&rect, SIDE_BOTTOM, 2 * (height + gap));
    const ui_list_action action = describe_mark_list(pass, rect);
    const timed_event *picked =
        action.row == UI_NO_ROW ? NULL : &pass->facts->marks.events[action.row];
    if (action.activated && picked == pass->facts->chosen_mark) {
        ui_focus_next(ui);
    }
    rect_cut(&editor, SIDE_TOP, gap);
    if (pass->facts->chosen_mark) {
        ui_edit edit;
        describe_mark_text(pass, rect_cut(&editor, SIDE_TOP, height), "text in the panel", &edit);
        button_row(pass, rect_cut(&editor, SIDE_BOTTOM, height), EDITS, COUNT(EDITS));
    }
    if (picked) { /* After the field has given its text to the mark that was chosen. */
        send_request(pass, action.deleted ? "delete-mark" : "choose-mark",
                     (command_args){.event = picked});
    }
}

void describe_panel(const interface_pass *pass, pixel_rect rect) {
    static const char *const LABELS[TAB_COUNT] = {"Settings", "Tracks", "Marks"};
    ui_context *ui = pass->ui;
    const int margin = ui_px(ui, MARGIN);
    const bool beside = interface_margins_of(pass->state, &pass->facts->screen,
                                             pass->facts->settings.settings->bare)
                            .right > 0;
    ui_surface(ui, rect, beside ? UI_SURFACE_CLEAR : UI_SURFACE_FLAT);
    ui_box(ui, rect_cut(&rect, SIDE_LEFT, ui_px(ui, 1)), 0, ui_theme(ui)->rule);
    rect_cut(&rect, SIDE_TOP, margin);
    ui_tabs(ui, rect_inset(rect_cut(&rect, SIDE_TOP, ui_px(ui, TABS)), margin, 0), LABELS,
            TAB_COUNT, &pass->state->tab);
    rect_cut(&rect, SIDE_TOP, ui_px(ui, UI_GAP_POINTS));
    const interface_facts *facts = pass->facts;
    size_t page = pass->state->tab - TAB_COUNT;
    if (facts->page_count > 0) {
        if (ui_tabs(ui, rect_inset(rect_cut(&rect, SIDE_TOP, ui_px(ui, TABS)), margin, 0),
                    facts->page_names, facts->page_count, &page)) {
            pass->state->tab = TAB_COUNT + page;
        }
        rect_cut(&rect, SIDE_TOP, ui_px(ui, UI_GAP_POINTS));
    }
    if (pass->state->tab == TAB_MARKS) {
        describe_marks(pass, rect);
        return;
    }
    ui_panel_begin(
        ui, page < facts->page_count ? facts->page_names[page] : LABELS[pass->state->tab], rect);
    if (page < facts->page_count) {
        facts->describe_page(facts->owner, page, ui);
    } else if (pass->state->tab == TAB_TRACKS) {
        describe_tracks(pass);
    } else {
        describe_settings(pass);
    }
    ui_panel_end(ui);
}

void describe_renaming(const interface_pass *pass) {
    const interface_facts *facts = pass->facts;
    if (pass->state->renaming == RENAMING_NONE || !facts->chosen_mark) {
        pass->state->renaming = RENAMING_NONE;
        return;
    }
    if (pass->state->renaming == RENAMING_STARTS) {
        ui_focus_next(pass->ui);
    }
    const pixel_rect rect = {facts->chosen_mark_rect.x, facts->chosen_mark_rect.y,
                             ui_px(pass->ui, RENAMING_WIDTH), ui_px(pass->ui, UI_ROW_POINTS)};
    ui_edit edit;
    describe_mark_text(pass, keep_inside(rect, facts->waterfall), "text in place", &edit);
    pass->state->renaming = edit.editing ? RENAMING : RENAMING_NONE;
}
