/* The side panel's page: the target, the notes worst first, attempts, drone and metronome. */
#include "app/viewer/ui/page.h"
#include "app/practice/wording.h"
#include "app/viewer/practice/practice_view.h"
#include "render/parts/practice.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_PARTS = 64, LIST_ROWS = 6, ATTEMPT_ROWS = 4, ROW_POINTS = 24, ATTEMPT_POINTS = 38 };
enum { DRONE_LOW_NOTE = 48, DRONE_COLUMNS = 6 };

static pixel_rect cut_points(ui_context *ui, pixel_rect *row, rect_side side, double points) {
    return rect_cut(row, side, ui_px(ui, points));
}

/** Column `index` of `count` equal ones. */
static pixel_rect column_of(ui_context *ui, pixel_rect row, int index, int count) {
    const int gap = ui_px(ui, 4), step = (row.width + gap) / count;
    return (pixel_rect){row.x + index * step, row.y, step - gap, row.height};
}

static void describe_parts(viewer *v, ui_context *ui, const song *music, size_t part) {
    short_string names[MOST_PARTS];
    const char *labels[MOST_PARTS];
    size_t count = 0;
    for (; count < music->part_count && count < MOST_PARTS; count++) {
        names[count] = string_of("%zu  %s", count + 1, music->parts[count].name);
        labels[count] = names[count].text;
    }
    if (ui_choice(ui, ui_labelled_row(ui, "Part"),
                  &(ui_choice_spec){"part", labels, .count = count}, &part)) {
        view_queue(&v->state, "choose-part",
                   (command_args){.text = string_of("%zu", part + 1).text});
    }
}

static bool is_enabled(const viewer *v, const char *name) {
    return command_is_enabled(command_named(name), v);
}

static void describe_source(viewer *v, ui_context *ui, size_t picked) {
    const project_track *track = roles_target(v->state.work);
    const short_string name = picked ? string_of("%zu picked note%s", picked, picked > 1 ? "s" : "")
                              : track ? track->name
                                      : string_of("Choose…");
    pixel_rect row = ui_labelled_row(ui, "Target");
    if (is_enabled(v, "clear-target")) {
        if (ui_button(
                ui, cut_points(ui, &row, SIDE_RIGHT, UI_ROW_POINTS),
                &(ui_button_spec){"clear-target", .icon = ICON_CLOSE, .kind = UI_BUTTON_FLAT})) {
            view_queue(&v->state, "clear-target", (command_args){0});
        }
        ui_tooltip(ui, "No target", NULL);
    }
    page_button(v, ui, row, "choose-target", name.text, UI_BUTTON_FRAMED);
    if (picked) {
        page_buttons(v, ui, (const char *[]){"use-notes", "Add more picked notes", NULL});
    } else if (!track && is_enabled(v, "use-melody")) {
        ui_paragraph(ui,
                     "What should be sung: a MIDI or karaoke file, another recording, or this one.",
                     ui_theme(ui)->dim_text);
        page_buttons(v, ui,
                     (const char *[]){"use-melody", "Use its melody", "use-notes",
                                      "Use picked notes", NULL});
    } else if (!track) {
        ui_paragraph(ui, "What should be sung: a MIDI or karaoke file, or a recording.",
                     ui_theme(ui)->dim_text);
    }
}

/** Any octave counts, so a tritone each way reaches every key. */
static void describe_key(viewer *v, ui_context *ui) {
    enum { REACH = 6, KEYS = 2 * REACH + 1 };
    const double shift = v->state.settings.shift_semitones;
    const short_string other = string_of("%+g semitones", shift);
    short_string names[KEYS];
    const char *labels[KEYS];
    size_t chosen = KEYS;
    for (int i = 0; i < KEYS; i++) {
        const int up = REACH - i;
        names[i] = up ? string_of("%d semitone%s %s", abs(up), abs(up) > 1 ? "s" : "",
                                  up > 0 ? "up" : "down")
                      : string_of("As it is");
        labels[i] = names[i].text;
        chosen = shift == up ? (size_t)i : chosen;
    }
    if (ui_choice(ui, ui_labelled_row(ui, "Key"),
                  &(ui_choice_spec){"key", labels, KEYS, chosen < KEYS ? NULL : other.text},
                  &chosen)) {
        page_set(v, SETTING_SHIFT, string_of("%d", REACH - (int)chosen).text);
    }
}

static void describe_target(viewer *v, ui_context *ui) {
    static const char *const levels[] = {"Louder", "Even", "Softer", "Silent"};
    const project *work = v->state.work;
    const size_t picked = event_list_all(project_events(work, ROLE_TARGET_NOTES)).count;
    describe_source(v, ui, picked);
    size_t part, level = v->state.settings.own_part;
    const song *music = practice_song(v->practice->session, &part);
    const bool in_time = practice_sound(v->practice->session)->own != NULL;
    if (music) {
        describe_parts(v, ui, music, part);
    }
    if (in_time && (picked || music) &&
        ui_choice(ui, ui_labelled_row(ui, "My part"),
                  &(ui_choice_spec){"own-part", levels, .count = 4}, &level)) {
        page_set(v, SETTING_OWN_PART, settings_word(SETTING_OWN_PART, (int)level));
    }
    if (in_time) {
        describe_key(v, ui);
    }
    if (!is_enabled(v, "sing-again")) {
        return;
    }
    pixel_rect row = ui_row(ui, UI_ROW_POINTS);
    bool counts = v->state.settings.count_in;
    if (music && in_time &&
        ui_check_box(ui, rect_cut(&row, SIDE_LEFT, row.width * 36 / 100), "Count in", &counts)) {
        page_set(v, SETTING_COUNT_IN, counts ? "yes" : "no");
    }
    page_button(v, ui, row, "sing-again",
                project_find_role(work, ROLE_SINGING) ? "New attempt" : "Sing from the start",
                UI_BUTTON_PRIMARY);
}

static void describe_result(viewer *v, ui_context *ui, pixel_rect row, const cqt_result *result) {
    const user_settings *settings = &v->state.settings;
    const rgba_color color =
        verdict_color(result->verdict, result->cents, settings->theme == THEME_LIGHT);
    ui_box(ui, rect_inset(cut_points(ui, &row, SIDE_LEFT, 4), 0, ui_px(ui, 5)), 2, color);
    cut_points(ui, &row, SIDE_LEFT, 8);
    ui_label(ui, cut_points(ui, &row, SIDE_LEFT, 46),
             cqt_note_name(result->note, &settings->naming, CQT_UTF8).text,
             (ui_text_style){.bold = true});
    ui_label(ui, cut_points(ui, &row, SIDE_RIGHT, 50),
             label_time(fmax(0, result->sung.start_seconds), 0.1, true).text,
             (ui_text_style){.color = ui_theme(ui)->dim_text, .right = true});
    ui_label(ui, cut_points(ui, &row, SIDE_LEFT, 92), wording_verdict(result).text,
             (ui_text_style){0});
    ui_label(ui, row, wording_syllable(practice_assessment(v->practice->session), result).text,
             (ui_text_style){.color = ui_theme(ui)->dim_text});
}

static void describe_results(viewer *v, ui_context *ui) {
    const practice_session *session = v->practice->session;
    const assessment *judged = practice_assessment(session);
    const size_t count = judged->summary.notes;
    if (!roles_have_target(v->state.work)) {
        page_toggle(v, ui, "measure");
    }
    if (!count) {
        return;
    }
    if (practice_has_two_takes(v)) {
        ui_label(ui, ui_row(ui, ROW_POINTS), roles_singer(v->state.work)->name.text,
                 (ui_text_style){.color = ui_theme(ui)->dim_text});
    }
    ui_label(ui, ui_row(ui, UI_ROW_POINTS), wording_score(&judged->summary).text,
             (ui_text_style){20, .bold = true});
    ui_paragraph(ui,
                 wording_figures(&judged->summary, practice_temperament(session),
                                 &v->state.layout.naming, ", ")
                     .text,
                 ui_theme(ui)->dim_text);
    if (judged->late_seconds != 0) {
        ui_paragraph(ui,
                     string_of("Sung %.1f s %s", fabs(judged->late_seconds),
                               judged->late_seconds > 0 ? "late" : "early")
                         .text,
                     ui_theme(ui)->warning);
    }
    ui_list_spec list = {"notes", count, UI_NO_ROW, .row_points = ROW_POINTS};
    for (size_t i = 0; practice_loops_note(v) && i < count; i++) {
        list.selected =
            judged->ranked[i].sung.start_seconds == v->practice->looped_note.start_seconds
                ? i
                : list.selected;
    }
    const ui_row_range rows =
        ui_list_begin(ui, ui_row(ui, ROW_POINTS * fmin(LIST_ROWS, (double)count) + 4), &list);
    for (size_t row = rows.first; row < rows.end; row++) {
        describe_result(v, ui, ui_list_row(ui, row), &judged->ranked[row]);
    }
    const ui_list_action action = ui_list_end(ui);
    if (action.row != UI_NO_ROW) {
        view_queue(&v->state, "loop-note", (command_args){.number = (double)action.row + 1});
    }
    if (is_enabled(v, "sing-note")) {
        page_buttons(
            v, ui,
            (const char *[]){"sing-note", "Sing it again", "end-note-loop", "End the loop", NULL});
    } else if (practice_loops_note(v)) {
        page_buttons(v, ui, (const char *[]){"end-note-loop", "End the loop", NULL});
    } else {
        page_buttons(v, ui, (const char *[]){"export-page", "Page for the pupil…", NULL});
    }
}

static void describe_attempt(ui_context *ui, pixel_rect row, practice_attempt attempt) {
    const ui_text_style dim = {11, .color = ui_theme(ui)->dim_text};
    const char *what = strstr(attempt.name, ATTEMPT_SEPARATOR);
    const int when_bytes = (int)(what ? (size_t)(what - attempt.name) : strlen(attempt.name));
    row = rect_inset(row, 0, ui_px(ui, 2));
    pixel_rect top = rect_cut(&row, SIDE_TOP, row.height / 2);
    ui_label(ui, cut_points(ui, &top, SIDE_RIGHT, 44),
             string_of("%.0f%%", 100 * attempt.share_in_tune).text,
             (ui_text_style){.bold = true, .right = true});
    ui_progress_bar(ui, cut_points(ui, &top, SIDE_RIGHT, 90), attempt.share_in_tune);
    ui_label(ui, top, string_of("%zu.  %.*s", attempt.number, when_bytes, attempt.name).text,
             (ui_text_style){0});
    ui_label(ui, cut_points(ui, &row, SIDE_RIGHT, 60),
             string_of("%.0f¢ off", attempt.mean_error_cents).text,
             (ui_text_style){11, .color = dim.color, .right = true});
    ui_label(ui, row, what ? what + strlen(ATTEMPT_SEPARATOR) : "", dim);
}

static void describe_attempts(viewer *v, ui_context *ui) {
    const event_span kept = event_list_all(project_events(v->state.work, ROLE_ATTEMPTS));
    if (!kept.count) {
        return;
    }
    ui_heading(ui, "Attempts");
    ui_list_spec list = {"attempts", kept.count, UI_NO_ROW, .row_points = ATTEMPT_POINTS};
    const project_track *singer = roles_singer(v->state.work);
    for (size_t i = 0; singer && i < kept.count; i++) {
        list.selected =
            practice_attempt_track(v->state.work, i) == singer ? kept.count - 1 - i : list.selected;
    }
    const ui_row_range rows = ui_list_begin(
        ui, ui_row(ui, ATTEMPT_POINTS * fmin(ATTEMPT_ROWS, (double)kept.count) + 4), &list);
    for (size_t i = rows.first; i < rows.end; i++) {
        describe_attempt(ui, ui_list_row(ui, i), attempt_of(&kept.events[kept.count - 1 - i]));
    }
    const size_t row = ui_list_end(ui).row;
    if (row != UI_NO_ROW) {
        view_queue(&v->state, "show-attempt",
                   (command_args){.number = (double)(kept.count - 1 - row)});
    }
}

static void describe_aids(viewer *v, ui_context *ui) {
    const user_settings *settings = &v->state.settings;
    ui_heading(ui, "Drone and metronome");
    for (int first = DRONE_LOW_NOTE; first < DRONE_LOW_NOTE + CQT_PITCH_CLASSES;
         first += DRONE_COLUMNS) {
        const pixel_rect row = ui_row(ui, ROW_POINTS);
        for (int note = first; note < first + DRONE_COLUMNS; note++) {
            const cqt_name name = cqt_class_name(note, &settings->naming, CQT_UTF8);
            if (ui_button(ui, column_of(ui, row, note - first, DRONE_COLUMNS),
                          &(ui_button_spec){.label = name.text, .on = v->practice->drone[note]})) {
                view_queue(&v->state, "drone-note", (command_args){.number = note});
            }
        }
    }
    page_buttons(v, ui,
                 (const char *[]){"drone", practice_has_drone(v) ? "End the drone" : "Drone",
                                  "metronome", "Metronome", NULL});
    double tempo = settings->metronome_tempo;
    const short_string shown = string_of("%.0f", tempo);
    const value_spec *spec = &setting_table[SETTING_METRONOME_TEMPO];
    if (!practice_sound(v->practice->session)->beats &&
        ui_slider(ui, ui_labelled_row(ui, "Tempo"),
                  &(ui_slider_spec){"tempo", spec->least, spec->most, 1, true, shown.text},
                  &tempo)) {
        page_set(v, SETTING_METRONOME_TEMPO, string_of("%.0f", tempo).text);
    }
}

void practice_page(viewer *v, ui_context *ui) {
    describe_target(v, ui);
    if (practice_has_two_takes(v)) {
        page_buttons(v, ui,
                     (const char *[]){"align-takes", "Align the takes", "switch-take",
                                      "Hear the other", NULL});
    }
    describe_results(v, ui);
    describe_attempts(v, ui);
    describe_aids(v, ui);
}
