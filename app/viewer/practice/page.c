/* The side panel's page: the target, the score, the notes worst first, attempts, drone, metronome.
 */
#include "app/practice/wording.h"
#include "app/viewer/practice/practice_view.h"
#include "render/parts/practice.h"

#include <math.h>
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

static void command_button(viewer *v, ui_context *ui, pixel_rect rect, const char *name,
                           const char *label, ui_button_kind kind) {
    const view_command *command = command_named(name);
    const ui_button_spec button = {name, label, .kind = kind, .on = command_is_on(command, v),
                                   .disabled = !command_is_enabled(command, v)};
    if (ui_button(ui, rect, &button)) {
        view_queue(&v->state, name, (command_args){0});
    }
    ui_tooltip(ui, command->help, command->keys[0]);
}

static void button_pair(viewer *v, ui_context *ui, const char *left, const char *left_label,
                        const char *right, const char *right_label) {
    const pixel_rect row = ui_row(ui, UI_ROW_POINTS);
    command_button(v, ui, column_of(ui, row, 0, 2), left, left_label, UI_BUTTON_FRAMED);
    command_button(v, ui, column_of(ui, row, 1, 2), right, right_label, UI_BUTTON_FRAMED);
}

static void set(viewer *v, setting_id id, const char *text) {
    view_queue(&v->state, "set", (command_args){.setting = id, .text = text});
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

static void describe_target(viewer *v, ui_context *ui) {
    static const char *const levels[] = {"Louder", "Even", "Softer", "Silent"};
    const project *work = v->state.work;
    const project_track *track = roles_target(work);
    const size_t picked = event_list_all(project_events(work, ROLE_TARGET_NOTES)).count;
    const short_string name = picked  ? string_of("%zu picked notes", picked)
                              : track ? track->name
                                      : string_of("Choose…");
    command_button(v, ui, ui_labelled_row(ui, "Target"), "choose-target", name.text,
                   UI_BUTTON_FRAMED);
    size_t part;
    const song *music = practice_song(v->practice->session, &part);
    if (music) {
        describe_parts(v, ui, music, part);
    } else if (command_is_enabled(command_named("use-melody"), v)) {
        button_pair(v, ui, roles_have_target(work) ? "clear-target" : "use-melody",
                    roles_have_target(work) ? "No target" : "This melody", "use-notes",
                    "Picked notes");
    }
    size_t level = v->state.settings.own_part;
    if ((picked || (music && practice_sound(v->practice->session)->own)) &&
        ui_choice(ui, ui_labelled_row(ui, "My part"),
                  &(ui_choice_spec){"own-part", levels, .count = 4}, &level)) {
        set(v, SETTING_OWN_PART, settings_word(SETTING_OWN_PART, (int)level));
    }
    bool counts = v->state.settings.count_in;
    if (music && practice_sound(v->practice->session)->own &&
        ui_check_box(ui, ui_row(ui, ROW_POINTS), "Count in", &counts)) {
        set(v, SETTING_COUNT_IN, counts ? "yes" : "no");
    }
    if (command_is_enabled(command_named("sing-again"), v)) {
        const bool again = project_find_role(work, ROLE_SINGING) != NULL;
        command_button(v, ui, ui_row(ui, UI_ROW_POINTS), "sing-again",
                       again ? "New attempt" : "Sing along", UI_BUTTON_PRIMARY);
    }
}

static void describe_result(viewer *v, ui_context *ui, pixel_rect row, const cqt_result *result) {
    const user_settings *settings = &v->state.settings;
    const rgba_color color =
        verdict_color(result->verdict, result->cents, settings->theme == THEME_LIGHT);
    ui_box(ui, rect_inset(cut_points(ui, &row, SIDE_LEFT, 4), 0, ui_px(ui, 5)), 2, color);
    cut_points(ui, &row, SIDE_LEFT, 8);
    ui_label(ui, cut_points(ui, &row, SIDE_LEFT, 52),
             cqt_note_name(result->note, &settings->naming, CQT_UTF8).text,
             (ui_text_style){.bold = true});
    ui_label(ui, cut_points(ui, &row, SIDE_RIGHT, 56),
             label_time(fmax(0, result->sung.start_seconds), 0.1, true).text,
             (ui_text_style){.color = ui_theme(ui)->dim_text, .right = true});
    ui_label(ui, row, wording_verdict(result).text, (ui_text_style){0});
}

static void describe_results(viewer *v, ui_context *ui) {
    const practice_session *session = v->practice->session;
    const assessment *judged = practice_assessment(session);
    const size_t count = judged->summary.notes;
    bool bars = v->state.settings.bars;
    if (!roles_have_target(v->state.work) &&
        ui_check_box(ui, ui_row(ui, UI_ROW_POINTS), "Measure each note", &bars)) {
        view_queue(&v->state, "measure", (command_args){0});
    }
    if (!count) {
        return;
    }
    ui_label(ui, ui_row(ui, UI_ROW_POINTS), wording_score(&judged->summary).text,
             (ui_text_style){20, .bold = true});
    ui_paragraph(ui,
                 wording_figures(&judged->summary, practice_temperament(session),
                                 &v->state.layout.naming, ", ")
                     .text,
                 ui_theme(ui)->dim_text);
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
    command_button(v, ui, ui_row(ui, UI_ROW_POINTS), "export-page", "Page for the pupil…",
                   UI_BUTTON_FRAMED);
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
    ui_progress_bar(ui, cut_points(ui, &top, SIDE_RIGHT, 110), attempt.share_in_tune);
    ui_label(ui, top, string_of("%.*s", when_bytes, attempt.name).text, (ui_text_style){0});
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
    const ui_list_spec list = {"attempts", kept.count, UI_NO_ROW, .row_points = ATTEMPT_POINTS};
    const ui_row_range rows = ui_list_begin(
        ui, ui_row(ui, ATTEMPT_POINTS * fmin(ATTEMPT_ROWS, (double)kept.count) + 4), &list);
    for (size_t i = rows.first; i < rows.end; i++) {
        describe_attempt(ui, ui_list_row(ui, i), attempt_of(&kept.events[kept.count - 1 - i]));
    }
    ui_list_end(ui);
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
    button_pair(v, ui, "drone", practice_has_drone(v) ? "End the drone" : "Drone", "metronome",
                "Metronome");
    double tempo = settings->metronome_tempo;
    const short_string shown = string_of("%.0f", tempo);
    const value_spec *spec = &setting_table[SETTING_METRONOME_TEMPO];
    if (!practice_sound(v->practice->session)->beats &&
        ui_slider(ui, ui_labelled_row(ui, "Tempo"),
                  &(ui_slider_spec){"tempo", spec->least, spec->most, 1, true, shown.text},
                  &tempo)) {
        set(v, SETTING_METRONOME_TEMPO, string_of("%.0f", tempo).text);
    }
}

void practice_page(viewer *v, ui_context *ui) {
    describe_target(v, ui);
    if (practice_has_two_takes(v)) {
        button_pair(v, ui, "align-takes", "Align takes", "switch-take", "Switch take");
    }
    describe_results(v, ui);
    describe_attempts(v, ui);
    describe_aids(v, ui);
}
