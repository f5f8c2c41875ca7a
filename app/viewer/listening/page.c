/* The side panel's page on listening. */
#include "app/viewer/listening/listening.h"

#include <math.h>

static void set_text(viewer *v, setting_id id, const char *text) {
    view_queue(&v->state, "set", (command_args){.setting = id, .text = text});
}

static void set_number(viewer *v, setting_id id, double value) {
    set_text(v, id, string_of("%.6g", value).text);
}

static void switch_row(viewer *v, ui_context *ui, const char *label, setting_id id, bool on) {
    if (ui_check_box(ui, ui_row(ui, UI_ROW_POINTS), label, &on)) {
        set_text(v, id, on ? "yes" : "no");
    }
}

static void button(viewer *v, ui_context *ui, pixel_rect rect, const char *name,
                   const char *label) {
    const view_command *command = command_named(name);
    const ui_button_spec spec = {name, label, .on = command_is_on(command, v),
                                 .disabled = !command_is_enabled(command, v)};
    if (ui_button(ui, rect, &spec)) {
        view_queue(&v->state, name, (command_args){0});
    }
    char keys[COMMAND_KEYS_BYTES];
    command_describe_keys(command, keys);
    ui_tooltip(ui, command->help, keys);
}

static void button_pair(viewer *v, ui_context *ui, const char *left_name, const char *left_label,
                        const char *right_name, const char *right_label) {
    pixel_rect row = ui_row(ui, UI_ROW_POINTS);
    const int width = (row.width - ui_px(ui, UI_GAP_POINTS)) / 2;
    button(v, ui, rect_cut(&row, SIDE_LEFT, width), left_name, left_label);
    button(v, ui, rect_cut(&row, SIDE_RIGHT, width), right_name, right_label);
}

static void filter_rows(viewer *v, ui_context *ui) {
    ui_heading(ui, "What is heard");
    button_pair(v, ui, "keep-box", "Hear a box", "remove-box", "Silence a box");
    button_pair(v, ui, "invert-box", "Invert the box", "delete-box", "Delete the box");
    button_pair(v, ui, "bass-only", "Bass only", "no-bass", "No bass");
    button_pair(v, ui, "solo", "Solo notes", "mute-notes", "Mute notes");
    button(v, ui, ui_row(ui, UI_ROW_POINTS), "hear-everything", "Hear everything");
}

static const char *const CHANNEL_LABELS[] = {"All channels",    "Left channel",   "Right channel",
                                             "Side: no centre", "Upper sideband", "Lower sideband"};

short_string listening_channel_name(channel_choice channel) {
    return channel.kind == CHANNEL_NUMBERED ? string_of("Channel %u", channel.number)
                                            : string_of("%s", CHANNEL_LABELS[channel.kind]);
}

static void channel_row(viewer *v, ui_context *ui) {
    const short_string name = listening_channel_name(v->heard.channel);
    size_t chosen = v->heard.channel.kind;
    const ui_choice_spec choice = {"heard channel", CHANNEL_LABELS,
                                   sizeof CHANNEL_LABELS / sizeof *CHANNEL_LABELS, name.text};
    if (v->state.facts.format.channels > 1 &&
        ui_choice(ui, ui_labelled_row(ui, "Channel"), &choice, &chosen)) {
        set_text(v, SETTING_CHANNEL, settings_word(SETTING_CHANNEL, (int)chosen));
        set_text(v, SETTING_HEAR_CHANNEL, chosen == CHANNEL_MIX ? "no" : "yes");
    }
}

static void speed_rows(viewer *v, ui_context *ui) {
    const user_settings *settings = &v->state.settings;
    ui_heading(ui, "Speed");
    double speed = settings->speed, step = settings->speed_step;
    const short_string percent = string_of("%.3g%%", 100 * speed);
    const ui_slider_spec speeds = {"speed",
                                   settings->tape ? HEARING_MIN_TAPE_SPEED : HEARING_MIN_SPEED,
                                   HEARING_MAX_SPEED,
                                   0.01,
                                   true,
                                   percent.text};
    if (ui_slider(ui, ui_labelled_row(ui, "Speed"), &speeds, &speed)) {
        set_number(v, SETTING_SPEED, fmax(speed, speeds.least));
    }
    const short_string added = step > 0 ? string_of("+%.3g%%", 100 * step) : string_of("Off");
    if (ui_slider(ui, ui_labelled_row(ui, "Each round"),
                  &(ui_slider_spec){"step", 0, 0.2, 0.01, false, added.text}, &step)) {
        set_number(v, SETTING_SPEED_STEP, step);
    }
    ui_tooltip(ui, "Speeds up after each round of a loop, until 100%", NULL);
    switch_row(v, ui, "Tape: pitch follows speed", SETTING_TAPE, settings->tape);
}

static void pitch_rows(viewer *v, ui_context *ui) {
    enum { MOST = HEARING_MAX_SHIFT_SEMITONES };
    const user_settings *settings = &v->state.settings;
    ui_heading(ui, "Pitch");
    double semitones = round(settings->shift_semitones);
    double cents = round(100 * (settings->shift_semitones - semitones));
    const short_string whole = string_of("%+d", (int)semitones),
                       fine = string_of("%+d", (int)cents);
    bool changed =
        ui_slider(ui, ui_labelled_row(ui, "Semitones"),
                  &(ui_slider_spec){"semitones", -MOST, MOST, 1, false, whole.text}, &semitones);
    changed |= ui_slider(ui, ui_labelled_row(ui, "Cents"),
                         &(ui_slider_spec){"cents", -49, 49, 1, false, fine.text}, &cents);
    if (changed) {
        set_number(v, SETTING_SHIFT, clamp(semitones + cents / 100, -MOST, MOST));
    }
    switch_row(v, ui, "Note names follow", SETTING_NAMES_FOLLOW, settings->names_follow);
    button(v, ui, ui_row(ui, UI_ROW_POINTS), "as-recorded", "Speed and pitch as recorded");
}

void listening_page(viewer *v, ui_context *ui) {
    filter_rows(v, ui);
    channel_row(v, ui);
    speed_rows(v, ui);
    pitch_rows(v, ui);
}
