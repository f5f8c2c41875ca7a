/* The side panel's page on listening. */
#include "app/viewer/ui/page.h"
#include "app/viewer/listening/listening.h"

#include <math.h>

static void set_number(viewer *v, setting_id id, double value) {
    page_set(v, id, string_of("%.6g", value).text);
}

static void filter_rows(viewer *v, ui_context *ui) {
    page_buttons(v, ui,
                 (const char *[]){"keep-box", "Hear a box", "remove-box", "Silence a box", NULL});
    page_buttons(
        v, ui,
        (const char *[]){"invert-box", "Invert the box", "delete-box", "Delete the box", NULL});
    page_buttons(v, ui, (const char *[]){"bass-only", "Bass only", "no-bass", "No bass", NULL});
    page_buttons(v, ui, (const char *[]){"solo", "Solo notes", "mute-notes", "Mute notes", NULL});
    page_buttons(
        v, ui, (const char *[]){"sustain", "Sustain", "hear-everything", "Hear everything", NULL});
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
        view_queue(&v->state, "hear-all-channels",
                   (command_args){.text = settings_word(SETTING_CHANNEL, (int)chosen)});
    }
}

static void speed_rows(viewer *v, ui_context *ui) {
    const user_settings *settings = &v->state.settings;
    ui_heading(ui, "Speed and pitch");
    double speed = settings->speed, step = settings->speed_step;
    const short_string percent = string_of("%.3g%%", 100 * speed);
    const double slowest = settings->tape ? HEARING_MIN_TAPE_SPEED : HEARING_MIN_SPEED;
    const ui_slider_spec speeds = {"speed", slowest, HEARING_MAX_SPEED, 0.01, true, percent.text};
    if (ui_slider(ui, ui_labelled_row(ui, "Speed"), &speeds, &speed)) {
        set_number(v, SETTING_SPEED, fmax(speed, slowest));
    }
    const short_string added = step > 0 ? string_of("+%.3g%%", 100 * step) : string_of("Off");
    if (ui_slider(ui, ui_labelled_row(ui, "Each round"),
                  &(ui_slider_spec){"step", 0, 0.2, 0.01, false, added.text}, &step)) {
        set_number(v, SETTING_SPEED_STEP, step);
    }
    ui_tooltip(ui, "Speeds up after each round of a loop, until 100%", NULL);
    page_toggle(v, ui, "tape");
}

static void pitch_rows(viewer *v, ui_context *ui) {
    enum { MOST = HEARING_MAX_SHIFT_SEMITONES };
    const user_settings *settings = &v->state.settings;
    double semitones = round(settings->shift_semitones);
    double cents = round(100 * (settings->shift_semitones - semitones));
    const short_string whole = string_of(semitones == 0 ? "%d" : "%+d", (int)semitones),
                       fine = string_of(cents == 0 ? "%d" : "%+d", (int)cents);
    bool changed =
        ui_slider(ui, ui_labelled_row(ui, "Semitones"),
                  &(ui_slider_spec){"semitones", -MOST, MOST, 1, false, whole.text}, &semitones);
    changed |= ui_slider(ui, ui_labelled_row(ui, "Cents"),
                         &(ui_slider_spec){"cents", -49, 49, 1, false, fine.text}, &cents);
    if (changed) {
        set_number(v, SETTING_SHIFT, clamp(semitones + cents / 100, -MOST, MOST));
    }
    page_toggle(v, ui, "names-follow");
    page_buttons(v, ui, (const char *[]){"as-recorded", "Speed and pitch as recorded", NULL});
}

void listening_page(viewer *v, ui_context *ui) {
    filter_rows(v, ui);
    channel_row(v, ui);
    speed_rows(v, ui);
    pitch_rows(v, ui);
    ui_paragraph(ui,
                 "To solo or mute, first click notes of the piano roll, or select a stretch of the "
                 "pitch trace. Hold the button still on the picture to sustain that moment.",
                 ui_theme(ui)->dim_text);
}
